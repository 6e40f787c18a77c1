"""Examples of every kind, on synthetic sound: smoke tests, not measures of accuracy."""

import json

import numpy as np
import pytest
import soundfile
import soxr

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import AudioArray
from fiveshot.core.intervals import as_intervals
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.scanning import scan, scan_together
from fiveshot.methods.adaptive.detection.selection import choose
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.catalogue import load_method
from measures import f_measure
from sweeps import sweeps

RATE = 8000


@pytest.fixture(scope="module")
def method():
    return load_method(ModelFile.load(BUNDLED_MODEL))[0]


def recording(hz=1500, seed=0, count=8, rate=RATE):
    samples, calls = sweeps(rate, 0.2, count, 4, hz, seed)
    return AudioArray(samples, rate), calls


def found(method, target, audio):
    events = scan(method, target, audio)
    return events[events.scores >= 0.5]


def taught(method, *marked, earlier=None):
    return method.learn(Examples(marked), earlier)


@pytest.fixture(scope="module")
def target(method):
    audio, calls = recording()
    return taught(method, Marked(audio, calls[:5]))


@pytest.mark.parametrize(
    ("gain", "offset", "rate", "delay"),
    [(1e-3, 0, RATE, 0), (1, 0.4, RATE, 0), (1, 0, 44_100, 0), (1, 0, RATE, 53)],
    ids=["60 dB quieter", "DC offset", "another rate", "a part of a frame later"],
)
def test_a_changed_copy_gives_the_same_events(method, target, gain, offset, rate, delay):
    audio, calls = recording(seed=1)
    samples = soxr.resample(audio.read(-delay, audio.length), RATE, rate) * gain + offset
    plain, changed = found(method, target, audio), found(method, target, AudioArray(samples, rate))
    assert f_measure(plain.times, calls) == 1
    np.testing.assert_allclose(changed.times - delay / RATE, plain.times, atol=0.02)
    np.testing.assert_allclose(changed.scores, plain.scores, atol=0.06)


def test_every_recording_teaches_whatever_its_rate(method):
    (low, low_calls), (high, high_calls) = recording(600), recording(2400, rate=22_050)
    both = taught(method, Marked(low, low_calls[:3]), Marked(high, high_calls[:3]))
    for hz in (600, 2400):
        audio, calls = recording(hz, seed=2, rate=16_000)
        assert f_measure(found(method, both, audio).times, calls) == 1
    assert not len(found(method, taught(method, Marked(low, low_calls[:3])), audio))


def test_tight_clips_find_their_kind(method):
    audio, calls = recording()
    clips = [AudioArray(audio.read(*span), RATE) for span in (calls[:5] * RATE).astype(int)]
    target = taught(method, *(Marked(c, as_intervals([0, c.seconds]), is_clip=True) for c in clips))
    audio, calls = recording(seed=1)
    assert f_measure(found(method, target, audio).times, calls) == 1
    assert not len(found(method, target, recording(400)[0]))


@pytest.mark.parametrize("is_later", [False, True])
def test_a_recording_of_negatives_alone_silences_a_look_alike(method, target, is_later):
    (audio, calls), (rival, rival_calls) = recording(), recording(1750, seed=1)
    negatives = Marked(rival, negatives=rival_calls)
    if is_later:
        wiser = taught(method, negatives, earlier=target)
    else:
        wiser = taught(method, Marked(audio, calls[:5]), negatives)
    another, _ = recording(1750, seed=2)
    assert len(found(method, wiser, another)) <= 1 < 5 < len(found(method, target, another))
    audio, calls = recording(seed=3)
    assert f_measure(found(method, wiser, audio).times, calls) == 1


def test_later_shots_add_to_a_target_and_its_features_stay_comparable(method, target):
    audio, calls = recording(500, seed=1)
    wider = taught(method, Marked(audio, calls[:5]), earlier=target)
    for hz in (500, 1500):
        audio, calls = recording(hz, seed=2)
        assert f_measure(found(method, wider, audio).times, calls) == 1
    assert len(wider.shot_seconds) == 10
    distances = np.linalg.norm(
        found(method, wider, audio).features[:, None] - wider.shot_features, axis=2
    )
    assert distances[:, :5].max() < distances[:, 5:].min()


def test_two_thousand_shots_make_a_small_target_of_plain_data(method):
    samples, calls = sweeps(4000, 0.05, 2000, 3)
    target = taught(method, Marked(AudioArray(samples, 4000), calls, complete=True))
    assert sum(tensor.nbytes for tensor in target.tensors.values()) < 1.5e6
    assert json.loads(json.dumps(target.values)) == target.values
    samples, calls = sweeps(4000, 0.05, 20, 3, seed=1)
    assert f_measure(found(method, target, AudioArray(samples, 4000)).times, calls) == 1


def test_a_crowded_recording_does_not_crowd_out_the_others():
    spans = np.arange(500)[:, None] + [0, 0.5]
    recordings = tuple(Marked(None, spans[:count]) for count in (500, 2, 30, 1))
    chosen = choose(Examples(recordings), most_shots=20, most_negatives=0)
    assert sorted(len(part.shots) for part in chosen) == [1, 2, 8, 9]
    assert chosen[0].shots[-1, 0] > 400


def test_targets_that_scan_together_find_their_own_events_and_decode_once(
    method, tmp_path, monkeypatch
):
    rate = 48_000
    brief, slow = (sweeps(rate, seconds, count, 10) for seconds, count in [(0.05, 400), (1, 20)])
    # Longer than what one target's reader remembers, and than one step of either.
    soundfile.write(path := tmp_path / "both.wav", (brief[0] + slow[0][: len(brief[0])]) / 2, rate)
    targets = [taught(method, Marked(AudioArray(s, rate), calls[:5])) for s, calls in (brief, slow)]
    with AudioFile(path) as audio:
        apart = [scan(method, target, audio) for target in targets]
    decoded, shares = [], []
    with AudioFile(path) as audio:
        read = audio._read_channels
        monkeypatch.setattr(
            audio, "_read_channels", lambda a, b: decoded.append(b - a) or read(a, b)
        )
        together = scan_together(method, targets, audio, [0, 0], shares.append)
    for own, alone in zip(together, apart, strict=True):
        assert len(own) >= 20
        np.testing.assert_array_equal(own.times, alone.times)
    assert sum(decoded) == audio.length
    assert min(shares) >= 0 and sum(shares) == pytest.approx(1)
