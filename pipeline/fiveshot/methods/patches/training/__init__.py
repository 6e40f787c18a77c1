"""The labelled events of a training set, and the episodes that are drawn from them."""
