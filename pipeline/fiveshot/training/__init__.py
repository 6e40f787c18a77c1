"""The Lightning loop that every method trains in."""
