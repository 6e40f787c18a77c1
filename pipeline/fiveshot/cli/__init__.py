"""The `fiveshot` command."""
