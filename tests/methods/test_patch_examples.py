"""The published methods take the same examples as the bundled one."""

import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from fiveshot.audio.samples import AudioArray
from fiveshot.audio.source import OnDisk
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.scanning import scan
from fiveshot.methods.catalogue import load_method
from fiveshot.methods.patches.detection.sampling import sampled
from patch_models import METHODS, untrained

CALL_SECONDS = 0.2
LOW, MIDDLE, HIGH = 1000, 1800, 3000


def recording(pitches, rate=8000, seed=0, every=1.5):
    """A rising call from each pitch, and their times."""
    rng, since = np.random.default_rng(seed), np.arange(round(CALL_SECONDS * rate)) / rate
    samples = rng.normal(0, 0.003, round((len(pitches) + 1) * every * rate))
    starts = every * (1 + np.arange(len(pitches)))
    for start, hz in zip(starts, pitches, strict=True):
        call = np.sin(2 * np.pi * (hz + 1000 * since) * since) * np.hanning(len(since)) ** 0.3
        samples[round(start * rate) :][: len(since)] += 0.3 * call
    return AudioArray(samples, rate), starts[:, None] + [0, CALL_SECONDS]


def marked(pitch, count=2, kind="positives", **options):
    audio, times = recording([pitch] * count, **options)
    return Marked(audio, **{kind: times})


def clip(pitch, rate, kind="positives"):
    audio, ((start, end),) = recording([pitch], rate, seed=rate)
    cut = AudioArray(audio.read(round(start * rate), round(end * rate)), rate)
    return Marked(cut, **{kind: np.array([[0, cut.seconds]])}, is_clip=True)


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return load_method(untrained(request.param))[0]


def best_scores(method, target):
    """The best score on a call of each pitch, and in the noise, in a recording at a new rate."""
    audio, times = recording([LOW, MIDDLE, HIGH], rate=11_025, seed=9)
    scores = scan(method, target, audio)
    is_on = np.abs(scores.middles - times.mean(axis=1, keepdims=True)) < 0.2
    is_noise = (np.abs(scores.middles - times.mean(axis=1, keepdims=True)) > 0.5).all(axis=0)
    rows = [*is_on, is_noise & (np.abs(scores.middles - audio.seconds / 2) < 2.5)]
    best = [scores.scores[row].max(initial=0) for row in rows]
    return dict(zip([LOW, MIDDLE, HIGH, "noise"], best, strict=True))


def learnt(method, *recordings, earlier=None):
    return method.learn(Examples(recordings), earlier)


def test_every_recording_counts_whatever_its_rate(method):
    first, second = marked(LOW), marked(HIGH, rate=16_000, seed=1)
    alone = best_scores(method, learnt(method, first))
    both = best_scores(method, learnt(method, first, second))
    assert alone[LOW] > max(alone[HIGH], alone["noise"])
    assert min(both[LOW], both[HIGH]) > both["noise"]
    assert both[HIGH] > alone[HIGH]


def test_tight_clips_alone_find_their_call(method):
    best = best_scores(method, learnt(method, clip(MIDDLE, 8000), clip(MIDDLE, 16_000)))
    assert best[MIDDLE] > max(best[LOW], best[HIGH], best["noise"])


@pytest.mark.parametrize("as_clip", [False, True])
def test_a_marked_negative_lowers_its_sound(method, as_clip):
    audio, times = recording([MIDDLE + 40, MIDDLE - 500])
    shots, look_alike = Marked(audio, times), MIDDLE
    before = learnt(method, shots)
    if as_clip:
        negatives = [clip(look_alike, 8000, "negatives")] * 10
    else:
        negatives = [marked(look_alike, 10, "negatives", every=1)]
    without = best_scores(method, before)[look_alike]
    for target in (learnt(method, shots, *negatives), learnt(method, *negatives, earlier=before)):
        assert best_scores(method, target)[look_alike] < without - 1e-3
        assert len(target.shot_seconds) == 2


def test_a_target_is_plain_data_that_takes_more_examples_with_its_audio_gone(method, tmp_path):
    first = marked(LOW)
    soundfile.write(path := tmp_path / "a.wav", first.source.read(0, first.source.length), 8000)
    earlier = learnt(method, replace(first, source=OnDisk(path)))
    path.unlink()
    earlier = replace(earlier, values=json.loads(json.dumps(earlier.values)))
    target = learnt(method, marked(HIGH, seed=1), earlier=earlier)
    best = best_scores(method, target)
    at_once = best_scores(method, learnt(method, first, marked(HIGH, seed=1)))
    assert best == pytest.approx(at_once, abs=0.1)
    assert best[HIGH] > best_scores(method, earlier)[HIGH]
    assert len(target.shot_seconds) == 4


@pytest.mark.parametrize("name", ["protonet", "template"])
def test_thousands_of_examples_make_a_small_target_in_little_memory(name):
    audio, times = recording([LOW, HIGH] * 1500, rate=8000, every=0.25)
    method, _ = load_method(untrained(name))
    tracemalloc.start()
    target = learnt(method, Marked(audio, times[::2], times[1::200], complete=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert sum(tensor.nbytes for tensor in target.tensors.values()) < 2e6
    assert len(target.shot_seconds) == 1500
    best = best_scores(method, target)
    assert best[LOW] > max(best[HIGH], best["noise"])


def test_a_sample_draws_on_all_recordings_and_makes_no_gap_of_a_call():
    times = np.arange(10.0)[:, None] * 2 + [1, 2]
    sample = sampled(Examples(tuple(Marked(name, times, complete=True) for name in "abc")), 6, 6)
    assert [len(marked.positives) for marked in sample.recordings] == [2, 2, 2]
    assert all((np.diff(marked.gaps) == 1).all() for marked in sample.recordings)
