"""Mark five examples of a sound, get every other occurrence."""
