"""Learning a target from examples, and scanning for it."""
