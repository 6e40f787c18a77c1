"""What counts as a shot, in the challenge and in the field."""

SHORTEST_SHOT_SECONDS = 0.0002
LONGEST_SHOT_SECONDS = 600
# Tables round their times, so an event at the very end may seem to pass it.
END_TOLERANCE_SECONDS = 0.05
