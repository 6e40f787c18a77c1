"""Audio in, spectrogram frames out."""
