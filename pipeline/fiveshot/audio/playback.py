"""A stretch of a recording made fit to hear, whatever its band and level."""

import math
from dataclasses import dataclass

import numpy as np
import soxr
from scipy.signal import butter, sosfiltfilt

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats

PLAYBACK_RATE = 32_000
PEAK_LEVEL = 0.7
# What a laptop's speakers give and an adult's ears take.
LOWEST_HEARD_HZ, HIGHEST_HEARD_HZ = 300, 12_000
# Ten is the factor that bat workers' ears know.
SLOWER = (1 / 2, 1 / 10, 1 / 20)
FASTER = (2, 4, 8, 16, 32)
RUMBLE_HZ = 40
FADE_SECONDS = 0.005
# Below one step of 20-bit audio, there is only rounding to amplify.
QUIETEST_PEAK = 1e-6


@dataclass(frozen=True)
class Clip:
    samples: Floats
    """At PLAYBACK_RATE."""
    start: float
    """Where it begins in the recording, in seconds."""
    speed: float
    """Seconds of the recording for each second heard."""

    @property
    def end(self) -> float:
        return self.start + self.speed * len(self.samples) / PLAYBACK_RATE


def speed_for(band_hz: tuple[float, float]) -> float:
    """The least change of speed that brings the middle of a call's band within hearing."""
    middle_hz = sum(band_hz) / 2
    if middle_hz > HIGHEST_HEARD_HZ:
        return next((s for s in SLOWER if s * middle_hz <= HIGHEST_HEARD_HZ * 0.75), SLOWER[-1])
    if middle_hz < LOWEST_HEARD_HZ:
        return next((s for s in FASTER if s * middle_hz >= LOWEST_HEARD_HZ), FASTER[-1])
    return 1


def describe_speed(speed: float) -> str:
    if speed == 1:
        return "at natural speed"
    return f"{speed:g} times faster" if speed > 1 else f"{1 / speed:g} times slower"


def playable(
    audio: Audio,
    start: float,
    end: float,
    speed: float = 1,
    *,
    margin_seconds: float = 0,
    longest_seconds: float = 60,
) -> Clip:
    """The sound from `start` to `end`, at one level. The margin and the limit are as heard."""
    rate = audio.rate * speed
    # Never past the recording's ends, where a DC offset would step to zero with a click.
    first = min(max(0, math.floor(start * audio.rate - margin_seconds * rate)), audio.length - 1)
    last = min(end * audio.rate + margin_seconds * rate, first + longest_seconds * rate)
    recorded = audio.read(first, min(max(math.ceil(last), first + 1), audio.length))
    samples = soxr.resample(recorded - recorded.mean(dtype=float), rate, PLAYBACK_RATE)
    fade = round(FADE_SECONDS * PLAYBACK_RATE)
    samples = np.pad(samples, (0, max(0, 2 * fade - len(samples))))
    # Drift and rumble are not heard, but would set the level.
    high_pass = butter(2, RUMBLE_HZ, "highpass", fs=PLAYBACK_RATE, output="sos")
    samples = sosfiltfilt(
        high_pass, samples, padtype="even", padlen=min(len(samples) - 1, 10 * fade)
    )
    samples[:fade] *= np.linspace(0, 1, fade)
    samples[-fade:] *= np.linspace(1, 0, fade)
    samples *= PEAK_LEVEL / max(np.abs(samples).max(), QUIETEST_PEAK)
    return Clip(samples.astype(np.float32), first / audio.rate, speed)
