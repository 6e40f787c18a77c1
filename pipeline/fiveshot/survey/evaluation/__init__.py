"""Scores a result against a person's own tables."""
