"""From band power to levels above the noise: log(1 + power / floor)."""

import math

import numpy as np
from scipy.ndimage import grey_opening, uniform_filter1d

from fiveshot.core.arrays import Flags, Floats, Integers
from fiveshot.methods.adaptive.front_end.bands import BandSettings

# What plain noise reads as. So do digital silence, and bands that are empty or ignored.
NOISE_LEVEL = 0.9
# No floor lies further than this below the loudest sound near it: beneath is only leakage.
DYNAMIC_RANGE = 1e-8
# A frame this far below the loudest near it is digital silence, but for rounding.
SILENCE = 1e-11
# In a clip, whatever stands out over fewer bands than this is taken for the call.
CLIP_CALL_BANDS = 21
# Taking the least of many noisy bands underestimates their floor by about this factor.
CLIP_FLOOR_BIAS = 1.3


def running_levels(power: Floats, settings: BandSettings, wanted: slice = slice(None)) -> Floats:
    """Levels over a floor that is the median of three tiles' floors, interpolated.

    The result for a tile is final once `power` reaches two whole tiles to each side of it.
    """
    size = settings.floor_frames
    # A short last tile borrows frames from the one before it.
    tiles = [
        power[max(0, min(i, len(power) - size)) : i + size, 0] for i in range(0, len(power), size)
    ]
    floors = np.stack([_low_quantile(tile, settings.floor_quantile) for tile in tiles])
    peaks = np.array([tile.max() for tile in tiles])[:, None]
    before, after = _neighbours(peaks[:, 0] > 0)
    least = np.float32(DYNAMIC_RANGE) * np.max([peaks, peaks[before], peaks[after]], axis=0) + 1e-30
    floors = np.median([floors, floors[before], floors[after]], axis=0) + least
    # The least floor is interpolated as one more band.
    floors = np.log(np.concatenate([floors, least], axis=1))

    first, last, _ = wanted.indices(len(power))
    met = slice(first // size, math.ceil(last / size))
    outwards = (np.arange(size // 2, dtype=np.float32)[:, None] + 0.5) / size
    falls, rises = ((floors[side] - floors)[met, None] for side in (before, after))
    ramps = np.concatenate([outwards[::-1] * falls, outwards * rises], axis=1)
    inside = slice(first % size, first % size + last - first)
    floor = np.exp((floors[met, None] + ramps).reshape(-1, 1, settings.bands + 1)[inside])
    return _levels(power[wanted], floor[..., :-1], floor[..., -1:])


def excerpt_levels(power: Floats, settings: BandSettings) -> Floats:
    """Levels of a short stretch, over one floor."""
    least = DYNAMIC_RANGE * power.max() + 1e-30
    return _levels(power, _low_quantile(power[:, 0], settings.floor_quantile) + least, least)


def clip_levels(power: Floats, settings: BandSettings) -> Floats:
    """Levels of a call that has no noise before or after it, over the bands beside it."""
    least = DYNAMIC_RANGE * power.max() + 1e-30
    floor = _low_quantile(power[:, 0], settings.floor_quantile) + least
    if (is_heard := power.any(axis=(0, 1))).any():
        beneath = grey_opening(uniform_filter1d(np.log(floor[is_heard]), 3), CLIP_CALL_BANDS)
        floor[is_heard] = np.minimum(floor[is_heard], CLIP_FLOOR_BIAS * np.exp(beneath))
    return _levels(power, floor, least)


def _levels(power: Floats, floor: Floats, least: Floats) -> Floats:
    # Without AVX-512, NumPy's log1p takes six times as long as this.
    levels: Floats = np.log(1 + (power + least * math.expm1(NOISE_LEVEL)) / floor)
    return levels


def _low_quantile(power: Floats, quantile: float) -> Floats:
    """Of each band of (frames, bands), over pairs of frames, leaving out digital silence."""
    totals = power.sum(axis=1)
    sounding = power[totals > SILENCE * totals.max()]
    if len(sounding) < 2:
        return power.max(axis=0)
    pairs = (sounding[:-1:2] + sounding[1::2]) / 2
    return np.sort(pairs.T.copy())[:, int(quantile * len(pairs))]


def _neighbours(is_sounding: Flags) -> list[Integers]:
    """Each tile's previous and next tile, or itself beside silence and at the ends."""
    tiles = np.arange(len(is_sounding))
    sides = [(tiles + step).clip(0, len(tiles) - 1) for step in (-1, 1)]
    return [np.where(is_sounding[side], side, tiles) for side in sides]
