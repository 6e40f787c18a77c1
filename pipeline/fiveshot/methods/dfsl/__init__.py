"""Dynamic few-shot learning (Wu and Long 2022)."""
