import numpy as np
import pytest

from fiveshot.audio.playback import PEAK_LEVEL, PLAYBACK_RATE, describe_speed, playable, speed_for
from fiveshot.audio.samples import AudioArray


def tone(hz, rate, seconds=1.0, level=0.1):
    return level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * PLAYBACK_RATE / len(samples)


@pytest.mark.parametrize(
    ("band_hz", "rate", "words"),
    [
        ((2000, 8000), 384_000, "at natural speed"),
        ((13_000, 17_000), 48_000, "2 times slower"),
        ((25_000, 65_000), 192_000, "10 times slower"),
        ((100_000, 120_000), 500_000, "20 times slower"),
        ((80, 220), 2000, "2 times faster"),
        ((15, 25), 250, "16 times faster"),
    ],
)
def test_the_calls_band_and_not_the_rate_sets_the_speed(band_hz, rate, words):
    speed, hz = speed_for(band_hz), sum(band_hz) / 2
    assert describe_speed(speed) == words
    clip = playable(AudioArray(tone(hz, rate, 2 * speed), rate), 0, 2 * speed, speed)
    assert len(clip.samples) == pytest.approx(2 * PLAYBACK_RATE, abs=1)
    assert pitch(clip.samples) == pytest.approx(hz * speed, abs=1)
    assert 299 <= pitch(clip.samples) <= 12_000


@pytest.mark.parametrize("level", [1e-4, 0.3])
@pytest.mark.parametrize("start", [0, 0.4, 0.9])
def test_an_offset_and_drift_leave_the_level_alone(level, start):
    samples = 0.5 + tone(1000, 8000, level=level) + tone(1, 8000, level=10 * level)
    clip = playable(AudioArray(samples, 8000), start, start + 0.1, margin_seconds=0.3).samples
    assert abs(clip.mean()) < 1e-3
    assert np.abs(clip).max() == pytest.approx(PEAK_LEVEL)
    assert clip.std() == pytest.approx(PEAK_LEVEL / np.sqrt(2), rel=0.2)
    assert clip[0] == clip[-1] == 0


def test_silence_stays_silent():
    assert np.abs(playable(AudioArray(np.full(800, 0.3), 8000), 0, 0.1).samples).max() < 1e-3


def test_a_clip_says_what_it_holds():
    audio = AudioArray(tone(1000, 8000, 20), 8000)
    clip = playable(audio, 5, 16, 2, margin_seconds=0.25, longest_seconds=3)
    assert (clip.start, clip.end) == pytest.approx((4.5, 10.5))
    assert len(playable(audio, 25, 26).samples) > 0
