"""Synthetic calls, noise and scenes, for training and for the demo data."""
