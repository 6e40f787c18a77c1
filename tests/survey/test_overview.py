import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg

from fiveshot.audio.samples import Audio, AudioArray
from fiveshot.survey.overview import coarse_spectrogram, draw_overview
from fiveshot.survey.summary.colours import distinct_colours


class TenHours(Audio):
    """Silent but for one click."""

    name, rate, length = "$odd$ for\udceat.wav", 8000, 36_000 * 8000

    def _read_inside(self, start, stop):
        return (np.arange(start, stop) == 3500 * self.rate).astype("f4")


def table(starts, label):
    starts = np.asarray(starts, float)
    rows = {"Starttime": starts, "Endtime": starts + 0.002, "Confidence": 0.9, "Label": label}
    return pd.DataFrame(rows)


def colours_at(figure, times, row):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1, :, :3]
    points = figure.axes[1].transData.transform(np.c_[times, np.full(len(times), row)]).astype(int)
    return pixels[points[:, 1], points[:, 0]]


def test_every_brief_event_of_a_long_recording_shows(monkeypatch):
    monkeypatch.setattr("fiveshot.survey.overview.MOST_WINDOWS_PER_COLUMN", 2)
    events = table(np.random.default_rng(0).uniform(100, 35_900, 100), "")
    figure = draw_overview(TenHours(), table([], ""), events, events, [""], 0.5)
    assert (colours_at(figure, events["Starttime"], 0.1)[:, 0] < 128).all()


def test_a_column_that_is_read_in_part_shows_its_event():
    assert coarse_spectrogram(TenHours(), 10).max() < -100
    assert coarse_spectrogram(TenHours(), 10, np.array([3500.0])).max(axis=0)[0] > -7


def test_shots_lie_in_their_own_labels_rows():
    shots = pd.concat([table([1], "a"), table([3], "$\\b$")])
    audio = AudioArray(np.zeros(32_000), 8000)
    figure = draw_overview(audio, shots, table([], ""), table([], ""), ["a", "$\\b$"], 0.5)
    is_black = [(colours_at(figure, [1.001, 3.001], row + 0.1) < 128).all(axis=1) for row in (0, 1)]
    np.testing.assert_array_equal(is_black, [[True, False], [False, True]])


def test_no_two_labels_share_a_colour():
    assert all(len(set(distinct_colours(count))) == count for count in range(1, 51))
