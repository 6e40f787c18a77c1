"""Reading sound, and what recorders say of a file."""
