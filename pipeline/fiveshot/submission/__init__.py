"""The challenge submission: building its package, and checking any package."""
