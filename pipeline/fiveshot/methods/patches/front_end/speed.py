"""Playback speed: a bat is slowed down and a whale sped up, into the range that a network knows."""

import math

import numpy as np
from pydantic import PositiveFloat

from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings

MOST_OCTAVES = 7


class SpeedSettings(Settings):
    """The range, as it is heard, that calls are brought into."""

    shortest_seconds: PositiveFloat = 0.04
    longest_seconds: PositiveFloat = 0.25
    lowest_top_hz: PositiveFloat = 1000
    """The top of the call's band is raised to this."""


def choose_speed(
    call_seconds: float, top_hz: float, ceiling_hz: float, settings: SpeedSettings
) -> float:
    """The power of two nearest to 1 that brings a call into range, with its top under the ceiling.

    Where the limits conflict, the ceiling comes first, and then the shortest length.
    """
    too_long = math.log2(call_seconds / settings.longest_seconds)
    too_low = math.log2(settings.lowest_top_hz / top_hz)
    wanted = math.ceil(max(0, too_long, too_low))
    still_audible = math.floor(math.log2(ceiling_hz / top_hz))
    still_long_enough = math.floor(math.log2(call_seconds / settings.shortest_seconds))
    # Each octave down doubles the work, so a short call gets only one more than its band needs.
    slowest = min(0, still_audible) - 1
    octaves = min(wanted, still_audible, max(still_long_enough, slowest))
    return 2.0 ** max(-MOST_OCTAVES, min(octaves, MOST_OCTAVES))


def exact_speed(speed: float, rate: int) -> float:
    """What `Played` makes of a speed, since sample rates are whole numbers."""
    return rate / round(rate / speed)


class Played(Audio):
    """A recording at `rate`, with its frequencies multiplied by `speed`, as on a tape."""

    def __init__(self, audio: Audio, speed: float, rate: int) -> None:
        self._resampled = audio.resampled(round(rate / speed))
        self.name, self.rate, self.length = audio.name, rate, self._resampled.length
        # Sped up, a short read stands for minutes of the recording.
        self._piece = math.ceil(4 * BLOCK_SAMPLES * self._resampled.rate / audio.rate)

    def _read_inside(self, start: int, stop: int) -> Floats:
        firsts = range(start, stop, self._piece)
        return np.concatenate([self._resampled.read(i, min(i + self._piece, stop)) for i in firsts])
