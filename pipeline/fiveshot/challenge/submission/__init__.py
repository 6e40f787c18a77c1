"""Building the submission package, and checking any package."""
