import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

from audio_files import guano, write_wav
from fiveshot import Detector, Review
from fiveshot.core.intervals import iou
from fiveshot.simulation import season
from fiveshot.survey.findings import Job
from made_up import verdicts_of
from measures import f_measure
from sweeps import sweeps

FORMAT_1 = Path(__file__).parents[1] / "stored/format_1"
TIMES = ["Starttime", "Endtime"]


class Season:
    """The sample season, searched and given thirty verdicts."""

    def __init__(self, folder, detector):
        self.folder, shots = folder, folder / season.SHOTS
        self.calls = pd.concat([season.write_season(folder).round(3), pd.read_csv(shots)])
        self.calls = self.calls.drop_duplicates(keep=False)
        self.first = detector.detect(folder / "season", shots, output=folder / "found.csv")
        review = Review(folder / "found.csv")
        for _ in range(3):
            asked = review.ask(10)
            review.tell(asked.assign(Verdict=np.where(self.are_calls(asked), "yes", "no")))
        self.reviewed = review.events()

    def are_calls(self, rows):
        names, calls = rows["Audiofilename"].to_numpy(), self.calls
        is_near = iou(rows[TIMES].to_numpy()[:, None], calls[TIMES].to_numpy()) > 0.3
        return (is_near & (names[:, None] == calls["Audiofilename"].to_numpy())).any(axis=1)

    def f_measure(self, events):
        return 2 * self.are_calls(events).sum() / (len(events) + len(self.calls))


@pytest.fixture(scope="module")
def searched(tmp_path_factory, detector):
    return Season(tmp_path_factory.mktemp("sample"), detector)


@pytest.fixture
def detect(searched, cli, tmp_path, monkeypatch):
    """`detect` in a copy of the reviewed season."""
    shutil.copytree(searched.folder, tmp_path / "copy")
    monkeypatch.chdir(tmp_path / "copy")
    return lambda *more, shots=season.SHOTS: cli(
        "detect", "season", "--shots", shots, "-o", "found.csv", *more
    )


def test_five_shots_confuse_the_look_alikes_and_thirty_verdicts_tell_them_apart(searched):
    assert searched.f_measure(searched.first) < 0.8 < 0.9 < searched.f_measure(searched.reviewed)


def test_a_rerun_follows_the_verdicts_without_searching(searched, detect, monkeypatch):
    review = Review("found.csv")
    review.tell(review.sample(5).assign(Verdict="yes"))
    monkeypatch.setattr(Job, "run", None)
    done = detect("--summary", "summary", "--clips", "clips")
    assert done.returncode == 0 and "Following 35 verdicts" in done.stderr
    count = len(searched.reviewed)
    assert len(pd.read_csv("found.csv")) == len(list(Path("clips").rglob("*.wav"))) == count
    methods = next(Path("summary").glob("methods*")).read_text()
    assert "35 verdicts" in methods and f"{review.precision().low:.0%} to 100%" in methods


def test_verdicts_outlast_the_cache_new_recordings_and_a_shot_less(detect):
    expected = [row[0::3] for row in verdicts_of(Review("found.csv"))]
    shutil.rmtree(".found.csv.search")
    shutil.copy("season/wood/20250413_000000.WAV", "season/marsh/20250101_000000.WAV")
    pd.read_csv(season.SHOTS)[1:].to_csv("fewer.csv", index=False)
    assert detect(shots="fewer.csv").returncode == 0
    assert [row[0::3] for row in verdicts_of(Review("found.csv"))] == expected


def test_other_shots_under_the_same_name_are_refused_until_the_person_says(searched, detect):
    searched.calls[-5:].to_csv("others.csv", index=False)
    before = Path("found.csv").read_bytes()
    refused = detect(shots="others.csv")
    assert (
        refused.returncode == 1 and "30 verdicts from a search with other shots" in refused.stderr
    )
    assert Path("found.csv").read_bytes() == before
    adopted = detect("--verdicts", "found.verdicts.csv", shots="others.csv")
    assert "Following 30 verdicts" in adopted.stderr


def test_a_saved_target_brings_the_verdicts_to_another_search(searched, detect, cli):
    assert "30 verdicts" in cli("learn", "--review", "found.csv", "-o", "owl.fiveshot").stdout
    for name in ("found.verdicts.csv", "found.csv"):
        Path(name).unlink()
    events = Detector.load().detect("season", target="owl.fiveshot")
    assert searched.f_measure(events) > 0.85
    cli("detect", "season/ridge", "--target", "owl.fiveshot", "-o", "next.csv")
    in_ridge = events["Audiofilename"].str.startswith("ridge").sum()
    assert len(Review("next.csv").events()) == len(pd.read_csv("next.csv"))
    assert len(pd.read_csv("next.csv")) <= in_ridge + 5


def test_relearning_finds_calls_like_the_drawn_ones_and_leaves_noes_to_the_review(
    cli, tmp_path, monkeypatch
):
    # The high sweeps are too unlike the shots to be candidates.
    (low, calls), (high, others) = (sweeps(16_000, 0.2, 12, 8, hz) for hz in (1000, 1900))
    audio, result, drawn, shots = (
        tmp_path / name for name in ("a.wav", "found.csv", "drawn.csv", "shots.csv")
    )
    soundfile.write(audio, (low + np.roll(high, 12_800)) / 2, 16_000)
    others = others[:-1] + 0.8
    pd.DataFrame(calls[:5], columns=TIMES).to_csv(shots, index=False)
    pd.DataFrame(others[:5], columns=TIMES).assign(Verdict="yes").to_csv(drawn, index=False)
    command = ("detect", audio, "--shots", shots, "-o", result)
    assert "needs teaching verdicts" in cli(*command, "--relearn").stderr

    assert cli(*command, "--verdicts", drawn).returncode == 0
    assert iou(others[:, None], Review(result).search.candidates[TIMES].to_numpy()).max() < 0.3
    assert cli(*command, "--relearn").returncode == 0
    events = pd.read_csv(result)
    assert (iou(others[:, None], events[TIMES].to_numpy()).max(axis=1) > 0.5).all()
    assert f_measure(events, np.r_[calls[5:], others]) > 0.9

    Review(result).tell(events[-1:].assign(Verdict="no"))
    monkeypatch.setattr(Job, "run", None)
    assert cli(*command, "--relearn").returncode == 0
    assert events["Starttime"].iloc[-1] not in pd.read_csv(result)["Starttime"].tolist()


def test_a_slowed_recordings_verdicts_are_in_its_own_time(detector, night, tmp_path):
    path, result = tmp_path / "slow.wav", tmp_path / "found.csv"
    write_wav(path, night.samples * 32767, night.rate, before=guano(TE=10))
    events = detector.detect(path, night.shots, output=result)
    Review(result).tell(events[:1].assign(Verdict="no"))
    real = Review(result, real_time=True)
    second = real.candidates().query("IsEvent")[:1]
    real.tell(second.assign(Verdict="yes"))
    assert second["Starttime"].item() == pytest.approx(events["Starttime"][1] / 10)
    stored = pd.read_csv(tmp_path / "found.verdicts.csv")
    np.testing.assert_allclose(stored[[*TIMES, "LowFreq"]], events[[*TIMES, "LowFreq"]][:2], 1e-3)
    assert real.candidates()["FirstConfidence"].notna().all()


def test_each_channel_has_its_own_verdicts(detector, night, tmp_path):
    path, result = tmp_path / "stereo.wav", tmp_path / "found.csv"
    soundfile.write(path, np.c_[night.samples, night.samples], night.rate)
    events = detector.detect(path, night.shots, output=result, each_channel=True)
    review = Review(result)
    review.tell(events[:2].assign(Verdict=["no", "yes"]))
    assert review.events(threshold=1)["Channel"].tolist() == [events["Channel"][1]]
    assert len(verdicts_of(review)) == 2


@pytest.mark.parametrize("method", ["dfsl", "template"])
def test_other_methods_can_be_reviewed_and_relearnt(method, tmp_path):
    audio, shots = FORMAT_1 / "calls.flac", pd.read_csv(FORMAT_1 / "calls.csv")[:3]
    detector, result = Detector.load(FORMAT_1 / f"{method}.safetensors"), tmp_path / "found.csv"
    events = detector.detect(audio, shots, output=result, threshold=0.3)
    review = Review(result)
    review.tell(asked := review.ask(1).assign(Verdict="no"))
    assert len(review.events(threshold=0)) == len(review.candidates()) - 1 >= len(events) - 1
    review.target().save(tmp_path / "a.fiveshot")
    assert Detector.load().detect(audio, target=tmp_path / "a.fiveshot").shape[1] == events.shape[1]
    review.tell(review.ask(1).assign(Verdict="yes"))
    again = detector.detect(audio, shots, output=result, threshold=0.3, relearn=True)
    assert Review(result).search.target.digest != review.search.target.digest
    assert not (iou(again[TIMES].to_numpy(), asked[TIMES].to_numpy()) > 0.9).any()


def test_an_arrays_channel_is_the_one_that_its_table_names(detector, night):
    stereo = np.c_[night.samples[::-1], night.samples]
    shots = pd.DataFrame(night.shots, columns=TIMES).assign(Channel=2)
    events = detector.detect(stereo, shots, rate=night.rate)
    alone = detector.detect(night.samples, night.shots, rate=night.rate)
    assert events["Confidence"].tolist() == alone["Confidence"].tolist()
