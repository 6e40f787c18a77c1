"""People's files are never replaced, and fiveshot's own are kept up to date."""

import shutil

import pandas as pd
import pytest

from fiveshot import Review
from fiveshot.survey.findings import Job


@pytest.fixture
def card(night, tmp_path):
    (tmp_path / "card").mkdir()
    shutil.copy(night.path, tmp_path / "card/a.wav")
    return tmp_path / "card"


def test_an_edited_result_is_kept_unless_forced(detect, card, tmp_path):
    search = ("--in", card, "-o", result := tmp_path / "found.csv")
    assert detect(*search).returncode == detect(*search).returncode == 0
    shutil.rmtree(tmp_path / ".found.csv.search")
    assert detect(*search).returncode == 0
    result.write_text(edited := result.read_text() + "a.wav,1,2,1\n")
    refusal = detect(*search)
    assert (refusal.returncode, result.read_text()) == (1, edited)
    assert "found.csv: was edited since fiveshot wrote it" in refusal.stderr
    assert detect(*search, "--force").returncode == 0
    assert result.read_text() != edited


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "mine.csv"], "mine.csv: already exists"),
        (["-o", "card/a.wav", "--format", "csv"], "a.wav: already exists"),
        (["-o", "new.csv", "--plot", "mine.png"], "mine.png: already exists"),
        (["-o", "mine.csv/new.csv"], "cannot be written in"),
        (["-o", "new.csv", "--clips", "mine.csv"], "cannot be written in"),
        (["-o", "new.csv", "--time-zone", "Mars/Olympus"], "Mars/Olympus"),
    ],
)
def test_outputs_are_checked_before_the_search(detect, card, monkeypatch, options, cause):
    monkeypatch.chdir(card.parent)
    monkeypatch.delattr(Job, "run")
    for name in ("mine.csv", "mine.png"):
        (card.parent / name).write_text("my own work")
    before = {path: path.read_bytes() for path in card.parent.rglob("*") if path.is_file()}
    result = detect(*options)
    assert (result.returncode, cause in result.stderr) == (1, True)
    assert {path: path.read_bytes() for path in card.parent.rglob("*") if path.is_file()} == before


def test_clips_are_named_restored_pruned_and_never_searched(detect, card, tmp_path):
    clips, search = card / "clips", ("--in", card, "-o", tmp_path / "found.csv")

    def named(*options):
        assert detect(*search, "--clips", clips, *options).returncode == 0
        return [tmp_path / name for name in pd.read_csv(tmp_path / "found.csv")["Clip"].dropna()]

    everything = named()
    assert sorted(clips.iterdir()) == everything
    assert len(everything) == 12
    assert "12 events in 1 recording:" in detect(*search).stdout
    everything[0].unlink()
    everything[1].write_bytes(b"trimmed by hand")
    named()
    assert everything[0].is_file()
    sample = named("--clip-sample", 2)
    assert set(clips.iterdir()) == {*sample, everything[1]}
    assert everything[1].read_bytes() == b"trimmed by hand"
    events = pd.read_csv(tmp_path / "found.csv")
    extremes = {events["Confidence"].min(), events["Confidence"].max()}
    assert set(events.dropna(subset="Clip")["Confidence"]) == extremes


def test_a_recording_that_is_gone_leaves_no_table_behind(detect, night, card, tmp_path):
    shutil.copy(night.path, card / "b.wav")
    detect("--in", card, "-o", tables := tmp_path / "tables")
    (card / "b.wav").unlink()
    detect("--in", card, "-o", tables)
    assert [path.name for path in tables.iterdir()] == ["a.fiveshot.csv"]


def test_events_get_clock_times_and_bouts(detect, night, card, tmp_path):
    (card / "a.wav").rename(card / "20250412_235955.WAV")
    shutil.copy(night.path, card / "undated.wav")
    detect("--in", card, "-o", tmp_path / "found.csv", "--bout-gap", 1)
    events = pd.read_csv(tmp_path / "found.csv")
    dated, undated = (own for _, own in events.groupby("Audiofilename"))
    elapsed = pd.to_datetime(dated["DateTime"]) - pd.Timestamp("2025-04-12 23:59:55")
    assert elapsed.dt.total_seconds().tolist() == pytest.approx(
        dated["Starttime"].tolist(), abs=1e-3
    )
    assert undated["DateTime"].isna().all()
    is_apart = dated["Starttime"].to_numpy()[1:] - dated["Endtime"].to_numpy()[:-1] > 1
    assert dated["Bout"].tolist() == [1, *(1 + is_apart.cumsum())]
    assert 1 < dated["Bout"].max() == undated["Bout"].min() - 1


def test_not_even_force_replaces_verdicts(cli, detect, tmp_path):
    detect("-o", result := tmp_path / "found.csv")
    (review := Review(result)).tell(review.ask(2).assign(Verdict="yes"))
    verdicts = review.verdicts_path.read_bytes()
    refusal = cli("learn", "--review", result, "-o", review.verdicts_path, "--force")
    assert "is an input" in refusal.stderr
    assert review.verdicts_path.read_bytes() == verdicts
