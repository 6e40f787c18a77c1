"""Training on simulated scenes."""
