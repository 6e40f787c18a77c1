"""Tells where the shots' bands hold nothing but noise, so that the network need not listen."""

from functools import reduce

import numpy as np
from scipy.ndimage import maximum_filter1d

from fiveshot.audio.samples import AudioArray
from fiveshot.core.arrays import Flags, Floats
from fiveshot.methods.adaptive.front_end.bands import BandSettings, Scale
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL
from fiveshot.methods.adaptive.front_end.levels import Levels

SMOOTHING_FRAMES, SMOOTHING_BANDS = 4, 3
# A band is watched if, this near it, the shots reach this share of their strongest rise.
NEARBY_BANDS, WATCHED_RISE = 7, 0.3
# This many frames are kept on each side of any sound.
MARGIN_FRAMES = 8
NOISE_FRAMES = 256
MOST_NOISE_SAMPLES = 2**18


def quiet_limits(
    peak_levels: Floats, scale: Scale, settings: BandSettings, spreads: float
) -> Floats:
    """For each band, the smoothed level that lies `spreads` deviations above white noise's."""
    rise = maximum_filter1d(peak_levels - NOISE_LEVEL, 2 * NEARBY_BANDS + 1)
    rate = max(1, round(2 * scale.ceiling_hz))
    length = round(NOISE_FRAMES * scale.frame_seconds * rate)
    if not SMOOTHING_FRAMES * 8 < length <= MOST_NOISE_SAMPLES:
        # Frames this long are so few that the network costs next to nothing.
        return np.zeros(settings.bands - SMOOTHING_BANDS + 1, np.float32)
    noise = Levels(
        AudioArray(np.random.default_rng(0).standard_normal(length), rate), scale, settings
    )
    smoothed = _smoothed(noise.read(0, noise.frames))
    # Steady bands, such as ignored ones, have no spread but for rounding.
    limits = smoothed.mean(axis=0) + spreads * (smoothed.std(axis=0) + 0.01)
    is_watched = rise >= min(WATCHED_RISE * rise.max(), rise.max())
    return np.where(is_watched[1:-1], limits, np.finfo(np.float32).max).astype(np.float32)


def is_worth_hearing(levels: Floats, limits: Floats) -> Flags:
    """Which frames of levels (frames, planes, bands) are near a sound. The two ends always are."""
    is_loud = np.ones(len(levels), bool)
    if len(levels) > SMOOTHING_FRAMES:
        is_loud[1 : 2 - SMOOTHING_FRAMES] = (_smoothed(levels) > limits).any(axis=1)
    is_near: Flags = maximum_filter1d(is_loud, 2 * MARGIN_FRAMES + 1)
    return is_near


def _smoothed(levels: Floats) -> Floats:
    """The mean of each whole box of frames and bands in the first plane."""
    frames, bands = len(levels) - SMOOTHING_FRAMES + 1, levels.shape[2] - SMOOTHING_BANDS + 1
    over_time = reduce(np.add, (levels[i : i + frames, 0] for i in range(SMOOTHING_FRAMES)))
    total: Floats = reduce(np.add, (over_time[:, i : i + bands] for i in range(SMOOTHING_BANDS)))
    return total / (SMOOTHING_FRAMES * SMOOTHING_BANDS)
