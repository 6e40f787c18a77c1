"""Audio in, levels above the noise out."""
