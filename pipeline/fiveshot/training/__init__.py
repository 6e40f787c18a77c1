"""Training loops; the only importer of Lightning."""
