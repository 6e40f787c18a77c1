"""The one path: examples, a method, a target, scores, events."""
