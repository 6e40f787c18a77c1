import io

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.signal import chirp

from fiveshot.audio.pictures import (
    MOST_SAMPLES,
    View,
    band_to_show,
    call_band,
    picture,
    spectrogram,
)
from fiveshot.audio.samples import Audio, AudioArray


def brightness(jpeg):
    return imread(io.BytesIO(jpeg), format="jpeg").mean(axis=2)[::-1]


@pytest.mark.parametrize(
    ("rate", "seconds", "first_hz", "last_hz"),
    [(384_000, 0.005, 80e3, 30e3), (2000, 1, 80, 220), (8000, 11, 500, 700), (48_000, 9, 15, 30)],
)
def test_a_close_up_follows_a_sweep_of_any_size(rate, seconds, first_hz, last_hz):
    length = round(rate * seconds)
    samples = np.random.default_rng(0).normal(0.2, 1e-3, 9 * length)
    samples[4 * length : 5 * length] += chirp(np.arange(length) / rate, first_hz, seconds, last_hz)
    audio, call = AudioArray(samples, rate), (4 * seconds, 5 * seconds)
    view = View.around(*call, band_to_show(call_band(audio, np.array([call])), rate / 2))
    decibels = spectrogram(audio, view, 300, 200)
    row_hz = (view.high_hz - view.low_hz) / 200
    for column in (120, 150, 180):
        expected_hz = first_hz + (last_hz - first_hz) * (column + 0.5 - 100) / 100
        found_hz = view.low_hz + (decibels[:, column].argmax() + 0.5) * row_hz
        assert found_hz == pytest.approx(expected_hz, abs=2 * row_hz)
        # A line, not a smear.
        assert (decibels[:, column] > decibels[:, column].max() - 6).sum() < 25
    assert abs(last_hz - first_hz) > 20 * row_hz
    assert decibels[:, :75].max() < decibels.max() - 25


def test_a_tone_that_fills_the_view_is_not_taken_for_background():
    samples = np.random.default_rng(0).normal(0, 0.01, 16_000) + np.sin(
        np.arange(16_000) * np.pi / 4
    )
    rows = brightness(picture(AudioArray(samples, 8000), View(0, 2, 0, 4000), 200, 100)).mean(
        axis=1
    )
    assert rows.argmax() in (24, 25)
    assert rows.max() > 3 * np.median(rows)


@pytest.mark.parametrize(
    "view", [View(-1, 2, 0, 4000), View(5, 6, 0, 4000), View(0, 1, 5e3, 9e3), View(0, 1e-5, 0, 1)]
)
def test_an_offset_and_the_ends_of_a_recording_draw_nothing(view):
    assert brightness(picture(AudioArray(np.full(8000, 0.25), 8000), view, 90, 60)).max() < 10


def test_ten_hours_are_drawn_from_a_bounded_number_of_samples():
    class Night(Audio):
        name, rate, length, samples_read = "night", 48_000, 48_000 * 36_000, 0

        def _read_inside(self, start, stop):
            self.samples_read += stop - start
            return np.sin(np.arange(stop - start) * np.pi / 2) * (start > self.length / 2)

    night = Night()
    decibels = spectrogram(night, View(0, night.seconds, 0, 24_000), 400, 100)
    assert night.samples_read < 1.1 * MOST_SAMPLES
    assert decibels[50, 200:].min() > decibels[50, :195].max() + 60
