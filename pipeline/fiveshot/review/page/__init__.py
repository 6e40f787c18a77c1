"""The local pages of `fiveshot review` and `fiveshot mark`."""
