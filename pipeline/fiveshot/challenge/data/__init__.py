"""The challenge's folders and annotation tables."""
