"""Mel spectrograms, their store, and the patches cut from them."""
