"""A test sound, and a way to save it."""

import librosa
import numpy as np
import soundfile

RATE = 44_100


def chirp_in_noise():
    noise = np.random.default_rng(0).normal(0, 0.05, 4 * RATE)
    return (noise + 0.3 * librosa.chirp(fmin=200, fmax=9000, sr=RATE, duration=4)).astype("f4")


def save(path, samples, rate=RATE, **options):
    with soundfile.SoundFile(path, "w", rate, np.atleast_2d(samples.T).shape[0], **options) as file:
        for block in np.array_split(samples, 16):
            file.write(block)
    return path
