"""Chooses the frame length and the frequency ceiling from the shots' sound alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats, Intervals
from fiveshot.methods.adaptive.front_end.bands import BandPower, BandSettings, Scale, band_edges
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL, clip_levels, excerpt_levels

LONGEST_SHOT_FRAMES = 1024
# Work grows with the number of frames, so the briefest shots get fewer than their dozen.
SHORTEST_FRAME_SECONDS = 5e-5
# Ceilings are rounded to such steps, so that copies at other rates get the very same one.
CEILING_STEP_OCTAVES = 0.5
# The shots' top frequency is measured in a view at least this many times as high.
VIEW_TOPS = 2
# A shot is compared with this many frames to each side.
SURROUNDING_FRAMES = 36
# A band is the shots' if they raise it by this share of their strongest band's rise.
OWN_BAND_RISE = 0.25


@dataclass(frozen=True)
class HeardShots:
    """Some shots of one open recording."""

    audio: Audio
    seconds: Intervals
    is_clip: bool = False


def frame_seconds_for(shot_seconds: Floats, settings: BandSettings) -> float:
    typical = np.median(shot_seconds) / settings.frames_per_shot
    return float(max(typical, shot_seconds.max() / LONGEST_SHOT_FRAMES, SHORTEST_FRAME_SECONDS))


def choose_scale(
    shots: Sequence[HeardShots],
    frame_seconds: float,
    band_hz: tuple[float, float] | None,
    settings: BandSettings,
) -> Scale:
    nyquist_hz = max(heard.audio.rate for heard in shots) / 2
    top_hz, view_hz = nyquist_hz, math.inf
    # A low call is blurred in a wide view, so the view narrows until it no longer can.
    while (
        not band_hz
        and (narrower_hz := _power_of_two(min(VIEW_TOPS * top_hz, nyquist_hz))) < view_hz
    ):
        view_hz = narrower_hz
        top_hz = _top_frequency(shots, Scale(frame_seconds, view_hz), settings)
    top_hz = min(nyquist_hz, band_hz[1] if band_hz else top_hz)
    steps = math.log2(settings.headroom * top_hz) / CEILING_STEP_OCTAVES
    ceiling_hz = min(
        2 ** (round(steps) * CEILING_STEP_OCTAVES), settings.highest_ceiling * nyquist_hz
    )
    return Scale(frame_seconds, ceiling_hz, band_hz)


def _power_of_two(hz: float) -> float:
    return float(2 ** math.ceil(math.log2(max(1, hz))))


def _top_frequency(shots: Sequence[HeardShots], scale: Scale, settings: BandSettings) -> float:
    """The upper edge of the highest band in which the shots stand out from what is around them."""
    rises = []
    for heard in shots:
        power = BandPower(heard.audio, scale, settings)
        for start, end in heard.seconds / scale.frame_seconds:
            first = min(int(start), power.frames - 1)
            last = max(first + 1, min(round(end), power.frames))
            if heard.is_clip:
                inside = clip_levels(power.read(first, last), settings)[:, 0]
                rises.append(inside.mean(axis=0) - NOISE_LEVEL)
                continue
            margin = max(SURROUNDING_FRAMES, last - first)
            before, after = max(0, first - margin), min(power.frames, last + margin)
            levels = excerpt_levels(power.read(before, after), settings)[:, 0]
            inside = levels[first - before : last - before]
            rises.append(inside.mean(axis=0) - np.median(levels, axis=0))
    rise = np.mean(rises, axis=0)
    own = np.flatnonzero(rise >= min(OWN_BAND_RISE * rise.max(), rise.max()))
    return float(band_edges(settings.bands)[own[-1] + 2] * scale.ceiling_hz)
