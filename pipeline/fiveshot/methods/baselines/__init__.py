"""The challenge's two official baselines."""
