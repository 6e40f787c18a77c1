"""The encoders, and what every few-shot network offers."""
