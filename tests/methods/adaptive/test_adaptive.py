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
from sweeps import sweeps


@pytest.mark.parametrize(
    ("rate", "seconds", "count", "period", "shots"),
    [
        (500_000, 0.002, 20, 5, 5),
        (250_000, 0.00021, 20, 20, 5),
        (2500, 0.012, 40, 3, 5),
        (2000, 60, 12, 2, 5),
        (16_000, 1, 30, 1.25, 5),
        (8000, 0.05, 9, 1000, 5),
        (22_050, 0.2, 12, 4, 1),
        (22_050, 0.1, 60, 3, 50),
    ],
    ids=[
        "2 ms",
        "0.2 ms",
        "30 samples",
        "60 s",
        "80% target",
        "0.1% target",
        "one shot",
        "fifty shots",
    ],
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


def test_memory_does_not_grow_with_the_recording(detector):
    def peak(count):
        samples, calls = sweeps(2000, 0.1, count, 50)
        tracemalloc.start()
        detector.detect(samples, calls[:5], rate=2000, complete=True)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(240) < 1.2 * peak(60)


def test_frequency_bounds_shut_out_sound_beyond_them(detector):
    low, calls = sweeps(16_000, 0.2, 20, 4, hz=1500)
    high, _ = sweeps(16_000, 0.2, 20, 4, hz=5000)
    # The shots hold both sweeps. Later the low one goes on in time, and the high one lags.
    lagging = np.r_[high[:64_000], np.roll(high[64_000:], 6400)]
    for band, truth in (((1400, 2100), calls[5:]), ((4800, 6800), calls[5:] + 0.4)):
        events = detector.detect(low + lagging, calls[:5], rate=16_000, band_hz=band, complete=True)
        assert f_measure(events, truth) > 0.9


@pytest.mark.parametrize("complete", [True, False])
def test_pips_just_outside_narrow_bounds_are_not_reported(detector, complete):
    rate, time = 16_000, np.arange(1600) / 16_000
    samples = np.random.default_rng(0).normal(0, 0.01, 16 * rate)
    for second in range(15):
        hz = 4500 if second > 5 and second % 2 else 4000
        pip = 0.2 * np.sin(2 * np.pi * hz * time) * np.hanning(len(time)) ** 0.3
        samples[second * rate + 8000 :][: len(pip)] += pip
    pips = np.arange(15)[:, None] + [0.5, 0.6]
    events = detector.detect(samples, pips[:5], rate=rate, band_hz=(3900, 4100), complete=complete)
    assert f_measure(events, pips[[5, 6, 8, 10, 12, 14]]) == 1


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
        ([(2, 1)], "must start at 0 or later"),
        ([(1, np.nan)], "must start at 0 or later"),
        ([(1, 2, 3)], "pairs"),
        ([(500, 501)], "past the end of .*night.wav"),
    ],
)
def test_bad_shots_are_refused(detector, night, shots, message):
    with pytest.raises(InputError, match=message):
        detector.detect(night.path, shots)
