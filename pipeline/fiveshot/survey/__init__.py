"""One set of shots applied to a recording or an archive, with everything that gets written."""
