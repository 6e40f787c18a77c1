import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveshot import Detector, InputError, TargetFile
from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.survey.competition import winners
from measures import f_measure

FORMAT_1 = Path(__file__).parents[1] / "stored/format_1"


def table(spans, **columns):
    return pd.DataFrame(spans, columns=["start", "end"]).assign(**columns)


def test_a_saved_target_gives_its_shots_events_with_their_audio_gone(cli, night, tmp_path):
    first, season, target = tmp_path / "first", tmp_path / "season", tmp_path / "owl.fiveshot"
    for folder in (first, season):
        folder.mkdir()
        shutil.copy(night.path, folder)
    shutil.copy(night.path, season / "other.wav")
    given = (first / "night.wav", "--shots", night.table)
    cli("detect", *given, "--in", season, "-o", tmp_path / "a.csv")
    assert "5 examples" in cli("learn", *given, "-o", target).stdout
    shutil.rmtree(first)
    assert cli("detect", season, "--target", target, "-o", tmp_path / "b.csv").returncode == 0
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert pd.read_csv(tmp_path / "b.csv")["Audiofilename"].value_counts().tolist() == [12, 7]
    assert target.stat().st_size < 3_000_000
    assert str(tmp_path).encode() not in target.read_bytes()


@pytest.mark.parametrize("method", ["adaptive", "dfsl", "official", "template"])
def test_every_methods_target_is_saved_whole_and_takes_more_examples(method, tmp_path):
    audio, calls = FORMAT_1 / "calls.flac", pd.read_csv(FORMAT_1 / "calls.csv")
    detector = Detector.load(FORMAT_1 / f"{method}.safetensors")
    detector.learn(audio, calls[:3]).save(tmp_path / "a.fiveshot")
    direct = detector.detect(audio, calls[:3], threshold=0.3)
    assert len(direct)
    saved = Detector.load().detect(audio, target=tmp_path / "a.fiveshot", threshold=0.3)
    pd.testing.assert_frame_equal(saved, direct)
    more = Detector.load().learn(audio, calls[:5], target=tmp_path / "a.fiveshot")
    assert len(more.shots) == len(more.targets[""].shot_seconds) == 5


def test_a_run_says_when_it_learns_from_a_sample_of_the_examples(night, caplog):
    model = ModelFile.load(BUNDLED_MODEL)
    model = replace(model, settings=model.settings | {"detection": {"support": {"shots": 4}}})
    with caplog.at_level("INFO", "fiveshot"):
        for count, is_said in ((4, False), (5, True)):
            Detector(model).learn(night.path, night.calls[:count])
            assert ("learns from 4 examples" in caplog.text) == is_said


def test_negatives_alone_can_be_added_later(detector, night):
    muddled = detector.learn(night.path, np.r_[night.shots[:1], night.others[:1]])
    more = detector.learn(night.path, table(night.others[1:7], Valid="no"), target=muddled)
    assert str(more).startswith("2 examples, 6 negatives, from 1 recording")

    def confidence_in_others(target):
        events = detector.detect(night.path, target=target, threshold=0.05)
        is_other = np.abs(events["Starttime"].to_numpy()[:, None] - night.others[7:, 0]) < 0.1
        return events["Confidence"][is_other.any(axis=1)].sum() / len(night.others[7:])

    assert confidence_in_others(more) < confidence_in_others(muddled) - 0.03


def test_a_damaged_target_or_another_model_is_refused(cli, detector, night, tmp_path):
    target = detector.learn(night.path, table(night.shots, label="owl"))
    content, path = target.encode(), tmp_path / "owl.fiveshot"
    for damaged, cause in (
        (content[: len(content) // 2], "not all of one"),
        (content[:-9] + bytes([content[-9] ^ 64]) + content[-8:], "damaged"),
        ((FORMAT_1 / "template.safetensors").read_bytes(), "not a fiveshot target"),
        (replace(target, marks=target.marks.drop(columns="Label")).encode(), "part of it"),
    ):
        path.write_bytes(damaged)
        result = cli("detect", night.path, "--target", path, "-o", tmp_path / "a.csv")
        (line,) = result.stderr.splitlines()
        assert (result.returncode, "owl.fiveshot" in line, cause in line) == (1, True, True)
    with pytest.raises(InputError, match="learnt with another model, adaptive"):
        Detector.load(FORMAT_1 / "template.safetensors").detect(night.path, target=target)
    assert len(Detector.load(BUNDLED_MODEL).detect(night.path, target=target))
    with pytest.raises(InputError, match="no label 'bat'; it has 'owl'"):
        detector.detect(night.path, target=target, label="bat")
    with pytest.raises(InputError, match="already exists"):
        target.save(path)
    target.save(path, force=True)
    assert TargetFile.load(path).digest == target.digest


def test_one_sound_gets_one_label_by_default(detector, night):
    shots = pd.concat([table(night.calls[:3], label="a"), table(night.calls[3:6], label="b")])

    def claims_on_each_call(**options):
        events = detector.detect(night.path, shots, threshold=0.05, **options)
        middles = events[["Starttime", "Endtime"]].mean(axis=1)
        return [middles.between(*call).sum() for call in night.calls]

    assert claims_on_each_call(compete=False) == [1] * 6 + [2] * 6
    assert claims_on_each_call() == [0] * 6 + [1] * 6


def test_two_species_that_call_at_once_in_different_bands_are_both_kept(detector):
    rate, time = 16_000, np.arange(3200) / 16_000
    samples = np.random.default_rng(0).normal(0, 0.02, 16 * rate)
    starts = {1000: [1, 2, 3, 9, 11, 13], 5000: [4, 5, 6, 9, 11, 14]}
    for hz, seconds in starts.items():
        for start in seconds:
            call = 0.2 * np.sin(2 * np.pi * hz * (time + time**2 / 2)) * np.hanning(3200) ** 0.3
            samples[start * rate :][:3200] += call
    spans = {hz: np.add.outer(seconds, [0, 0.2]) for hz, seconds in starts.items()}
    shots = pd.concat([table(own[:3], label=f"at {hz} Hz") for hz, own in spans.items()])
    events = detector.detect(samples, shots, rate=rate)
    for hz, own in spans.items():
        found = events[events["Label"] == f"at {hz} Hz"]
        assert f_measure(found, own[3:]) == 1
        assert found["PeakFreq"].between(hz, 1.2 * hz).all()


claims = st.lists(
    st.tuples(st.sampled_from("xy"), st.integers(0, 20), st.integers(1, 8), st.sampled_from("abc")),
    min_size=1,
    max_size=12,
)


@given(claims)
def test_competition_equals_taking_the_surest_claims_one_by_one(rows):
    events = pd.DataFrame(rows, columns=["Audiofilename", "Starttime", "Endtime", "Label"])
    events["Endtime"] += events["Starttime"]
    events = events.assign(Channel=0, Confidence=np.linspace(0.9, 0.1, len(events)))
    kept = []
    for name, start, length, label in rows:
        kept.append(
            not any(
                is_kept
                and (n, {label, other}) == (name, {"a", "b"})
                and min(start + length, s + size) - max(start, s) > min(length, size) / 2
                for (n, s, size, other), is_kept in zip(rows, kept, strict=False)
            )
        )
    bands = {"a": (1000, 3000), "b": (2000, 4000), "c": (6000, 7000)}
    shuffled = events.sample(frac=1, random_state=0)
    assert winners(shuffled, events[:0], bands).tolist() == [kept[i] for i in shuffled.index]


def test_shots_of_two_labels_may_lie_on_one_sound():
    columns = ["Audiofilename", "Channel", "Starttime", "Endtime", "Label"]
    shots = pd.DataFrame([("x", 0, 1, 2, "a"), ("x", 0, 1, 2, "b")], columns=columns)
    events = pd.DataFrame([("x", 0, 1, 2, "a"), ("x", 0, 3, 4, "a")], columns=columns)
    bands = dict.fromkeys("ab", (1000, 3000))
    assert winners(events.assign(Confidence=0.9), shots, bands).tolist() == [False, True]
