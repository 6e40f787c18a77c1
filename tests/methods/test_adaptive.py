"""The bundled detector on synthetic sound: smoke tests of its range, not measures of accuracy."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import soxr

from fiveshot import Detector, InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from measures import f_measure, times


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


@pytest.mark.parametrize(
    ("rate", "seconds", "count", "period", "shots"),
    [
        (500_000, 0.002, 20, 5, 5),
        (2000, 60, 12, 2, 5),
        (16_000, 1, 30, 1.25, 5),
        (8000, 0.05, 9, 1000, 5),
        (22_050, 0.2, 12, 4, 1),
        (22_050, 0.1, 60, 3, 50),
    ],
    ids=["2 ms", "60 s", "80% target", "0.1% target", "one shot", "fifty shots"],
)
@pytest.mark.parametrize("complete", [True, False])
def test_the_stated_range(detector, rate, seconds, count, period, shots, complete):
    samples, calls = sweeps(rate, seconds, count, period)
    events = detector.detect(samples, calls[:shots], rate=rate, complete=complete)
    assert f_measure(events, calls[shots:]) >= 0.9


def test_ten_minutes_of_noise_give_next_to_nothing(detector):
    samples, calls = sweeps(8000, 0.2, 5, 4)
    noise = np.random.default_rng(1).normal(0, 0.1, 600 * 8000)
    assert len(detector.detect(np.r_[samples, noise], calls, rate=8000)) <= 1


def test_unmarked_calls_between_and_before_the_shots_are_found(detector, night):
    assert f_measure(detector.detect(night.path, night.shots), night.rest) == 1


@pytest.mark.parametrize("complete", [True, False])
def test_blocks_give_the_events_of_one_piece(night, complete):
    def detected(block_frames):
        model = ModelFile.load(BUNDLED_MODEL)
        model = replace(
            model, settings=model.settings | {"detection": {"block_frames": block_frames}}
        )
        samples = np.tile(night.samples, 6)
        return Detector(model).detect(samples, night.calls[:5], rate=night.rate, complete=complete)

    blocks, whole = detected(256), detected(10**6)
    assert len(whole) > 50
    np.testing.assert_allclose(times(blocks), times(whole), atol=2e-3)


def test_memory_does_not_grow_with_the_recording(detector, monkeypatch):
    monkeypatch.setattr("fiveshot.methods.adaptive.front_end.levels.READS_REMEMBERED", 8)

    def peak(count):
        samples, calls = sweeps(2000, 0.1, count, 50)
        tracemalloc.start()
        detector.detect(samples, calls[:5], rate=2000, complete=True)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(160) < 1.2 * peak(40)


def test_frequency_bounds_shut_out_sound_beyond_them(detector):
    low, calls = sweeps(16_000, 0.2, 20, 4, hz=1500)
    high, _ = sweeps(16_000, 0.2, 20, 4, hz=5000)
    # The shots hold both sweeps. Later the low one goes on in time, and the high one lags.
    lagging = np.r_[high[:64_000], np.roll(high[64_000:], 6400)]
    for band, truth in (((1400, 2100), calls[5:]), ((4800, 6800), calls[5:] + 0.4)):
        events = detector.detect(low + lagging, calls[:5], rate=16_000, band_hz=band, complete=True)
        assert f_measure(events, truth) > 0.9


def test_gain_rate_clipping_silence_and_nan_change_little(detector, night):
    def score(samples, rate=night.rate):
        return f_measure(detector.detect(samples, night.shots, rate=rate), night.rest)

    broken = night.samples.copy()
    broken[::5001] = np.nan
    assert score(night.samples * 1e-4) == 1
    assert score(soxr.resample(night.samples, night.rate, 96_000), 96_000) > 0.9
    assert score(night.samples.clip(-0.2, 0.2)) > 0.9
    assert score(np.r_[broken, np.zeros(30 * night.rate)]) > 0.9


def test_shots_of_digital_silence_are_refused(detector):
    with pytest.raises(InputError, match="silent"):
        detector.detect(np.zeros(80_000), [(1, 2)], rate=8000)


@pytest.mark.parametrize(
    ("shots", "message"),
    [
        ([], "holds no shots"),
        ([(2, 1)], "must start at 0 or later and last"),
        ([(1, np.nan)], "must start at 0 or later and last"),
        ([(1, 2, 3)], "pairs"),
        ([(500, 501)], "past the end of .*night.wav"),
    ],
)
def test_bad_shots_are_refused(detector, night, shots, message):
    with pytest.raises(InputError, match=message):
        detector.detect(night.path, shots)
