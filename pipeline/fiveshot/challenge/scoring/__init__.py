"""The official measure, with intervals and threshold sweeps."""
