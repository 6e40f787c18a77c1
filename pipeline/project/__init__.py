"""What the stages share: where things are, and how they read `params.yaml`."""
