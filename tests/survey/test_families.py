"""Like labels are heard together. Synthetic sound: smoke tests, not measures of accuracy."""

import numpy as np
import pandas as pd
import pytest

from fiveshot import TargetFile
from fiveshot.detection.examples import Examples, Marked
from fiveshot.methods.adaptive.detection.encoding import TargetEncoder
from fiveshot.survey.families import families
from measures import f_measure

RATE, TURNS = 16_000, 40
# Seconds, and the first and last frequency.
CALLS = {"up": (0.1, 2000, 3000), "down": (0.14, 3000, 2000), "low": (0.1, 400, 500)}


@pytest.mark.parametrize(
    ("seconds", "band_hz", "drawn", "expected"),
    [
        (0.19, (2500, 5000), (None, None), [["a", "b"]]),
        (0.06, (2500, 5000), (None, None), [["b", "a"]]),
        (0.21, (2000, 3000), (None, None), []),
        (0.1, (3100, 4000), (None, None), []),
        (0.1, (2000, 6100), (None, None), []),
        (0.1, (2000, 3000), ((2000, 3000), (2000, 3900)), [["a", "b"]]),
        (0.1, (2000, 3000), ((2000, 3000), (2000, 4100)), []),
        (0.1, (2000, 3000), ((2000, 3000), None), []),
    ],
)
def test_a_family_is_alike_in_length_pitch_and_drawn_band(seconds, band_hz, drawn, expected):
    examples = {
        label: Examples((Marked(None, np.array([[0, length]])),), own)
        for label, length, own in zip("ab", (0.1, seconds), drawn, strict=True)
    }
    assert families(examples, {"a": (2000, 3000), "b": band_hz}) == expected


@pytest.fixture(scope="module")
def song():
    """Several blocks long."""
    samples, spans = np.random.default_rng(0).normal(0, 0.02, 3 * TURNS * RATE), {}
    for place, (label, (seconds, first, last)) in enumerate(CALLS.items()):
        hz = np.linspace(first, last, round(seconds * RATE))
        call = 0.2 * np.sin(2 * np.pi * hz.cumsum() / RATE) * np.hanning(len(hz)) ** 0.3
        starts = 3 * np.arange(TURNS) + place + 0.5
        for start in starts:
            samples[int(start * RATE) :][: len(call)] += call
        spans[label] = np.add.outer(starts, [0, seconds])
    return samples, spans


def shots(spans, **turns):
    return pd.concat(
        pd.DataFrame(spans[label][own], columns=["start", "end"]).assign(label=label)
        for label, own in turns.items()
    )


@pytest.fixture
def skimmed(monkeypatch):
    """The frames of each block that has gone through the encoder."""
    frames, skim = [], TargetEncoder.skim
    monkeypatch.setattr(TargetEncoder, "skim", lambda *a: frames.append(len(a[1])) or skim(*a))
    return frames


@pytest.mark.parametrize("complete", [False, True])
def test_a_family_is_encoded_once_and_each_label_finds_what_it_would_by_itself(
    detector, song, skimmed, tmp_path, complete
):
    samples, spans = song
    # With complete marking, the search for "down" begins in a later block than that for "up".
    marks = shots(spans, up=slice(5), down=slice(32))
    detector.learn(samples, marks, rate=RATE, complete=complete).save(tmp_path / "a.fiveshot")
    target = TargetFile.load(tmp_path / "a.fiveshot")

    def search(**options):
        skimmed.clear()
        events = detector.detect(samples, target=target, rate=RATE, **options)
        return events, list(skimmed)

    (both, blocks), (up, blocks_of_one), (down, _) = (
        search(label=label) for label in (None, "up", "down")
    )
    assert blocks == blocks_of_one and len(blocks) > 1
    for label, alone, rest in ("up", up, spans["up"][5:]), ("down", down, spans["down"][32:]):
        together, columns = both[both["Label"] == label], ["Starttime", "Endtime", "Confidence"]
        assert f_measure(together, rest) == 1
        np.testing.assert_allclose(together[columns], alone[columns], atol=0.005)


def test_labels_apart_from_the_family_or_from_competition_are_learnt_as_if_alone(detector, song):
    samples, spans = song
    marks = shots(spans, **dict.fromkeys(CALLS, slice(5)))

    def is_as_alone(label, **options):
        among, alone = (
            detector.learn(samples, marks, rate=RATE, label=name, **options)
            for name in (None, label)
        )
        return among.only(label).digest == alone.digest

    assert [is_as_alone(label) for label in CALLS] == [False, False, True]
    assert is_as_alone("up", compete=False)


def test_a_family_that_is_taught_more_still_finds_each_label(detector, song):
    samples, spans = song
    first = detector.learn(samples, shots(spans, up=slice(3), down=slice(3)), rate=RATE)
    events = detector.detect(samples, shots(spans, up=slice(3, 6)), target=first, rate=RATE)
    for label, marked in ("up", 6), ("down", 3):
        assert f_measure(events[events["Label"] == label], spans[label][marked:]) == 1
