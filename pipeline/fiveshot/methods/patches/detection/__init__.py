"""Comparing windows with positive and negative examples."""
