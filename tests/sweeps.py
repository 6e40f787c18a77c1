"""Simple sounds with known times."""

import numpy as np


def sweeps(rate, seconds, count, period, hz=None, seed=0):
    """Rising sweeps in noise, one in every `period` call lengths."""
    rng, length = np.random.default_rng(seed), round(seconds * rate)
    time = np.arange(length) / length
    call = (
        np.sin(2 * np.pi * (hz or rate / 6) * seconds * (time + time**2 / 6))
        * np.sin(np.pi * time) ** 0.3
    )
    starts = np.round((np.arange(count) + 0.1 * rng.random(count)) * period * length).astype(int)
    samples = rng.normal(0, 0.1, round((count + 0.2) * period * length)).astype("f4")
    for start in starts:
        samples[start : start + length] += rng.uniform(0.2, 0.4) * call
    return samples, (starts[:, None] + [0, length]) / rate
