"""What every other part builds on: intervals, settings, errors, safe writing, the model file."""
