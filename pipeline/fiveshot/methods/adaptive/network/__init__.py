"""The encoder, the head and the decoder, with the bundled weights."""
