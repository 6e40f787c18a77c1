"""Summaries and clock times, through the commands."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from audio_files import comment, guano, silence_marker, write_wav

PAGE = Path(__file__).parents[2] / "docs" / "summaries.md"


def answer_truly(review, asked, truth):
    def verdict(row):
        own = truth[truth["Audiofilename"] == row.Audiofilename]
        middle = (row.Starttime + row.Endtime) / 2
        return "yes" if ((own["Starttime"] < middle) & (middle < own["Endtime"])).any() else "no"

    review.tell(asked.assign(Verdict=[verdict(row) for row in asked.itertuples()]))


def test_the_page_leads_from_marks_to_the_activity_figure(cli, tmp_path, monkeypatch):
    from fiveshot import Review

    monkeypatch.chdir(tmp_path)
    commands = re.search(r"```sh\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1].splitlines()
    *searching, reviewing = (shlex.split(command)[1:] for command in commands)
    assert [cli(*arguments).returncode for arguments in searching] == [0, 0]
    recordings = pd.read_csv("summary/recordings.csv")
    assert recordings["Calls_owl"].sum() == len(pd.read_csv("season.csv")) + 5
    first_figure = Path("summary/activity.png").read_bytes()

    # These verdicts stand for the reader's.
    truth, review = pd.read_csv("sample/season_calls.csv").dropna(), Review("season.csv")
    for _ in range(5):
        answer_truly(review, review.ask(10), truth)
    answer_truly(review, review.sample(20), truth)
    assert cli(*reviewing, "--no-page").returncode == 0

    named = set(re.findall(r"`(\w+\.(?:csv|png|pdf|txt))`", PAGE.read_text("utf-8")))
    assert {path.name for path in Path("summary").iterdir()} <= named
    assert Path("summary/activity.png").read_bytes() != first_figure
    by_site = pd.read_csv("summary/by_site.csv", index_col="Site")
    true_calls = truth["Audiofilename"].str.partition("/")[0].value_counts()
    np.testing.assert_allclose(
        by_site["Calls"], true_calls.reindex(by_site.index).fillna(0), atol=9
    )
    assert pd.read_csv("summary/by_hour.csv").groupby("Hour")["Calls"].sum().idxmax() == 0
    assert pd.read_csv("summary/detection_history.csv").shape == (3, 2 + 4)
    assert "checked at random" in Path("summary/methods.txt").read_text("utf-8")


@pytest.mark.parametrize("kind", ["triggered", "time-expanded"])
def test_clock_times_and_effort_are_in_real_time(cli, night, tmp_path, kind):
    samples, card = np.round(night.samples * 2**15), tmp_path / "card"
    if kind == "triggered":
        moth = comment("Recorded at 23:59:50 11/04/2025 (UTC+1) by AudioMoth 1. Trigger was on.")
        write_wav(card / "a.wav", np.r_[silence_marker(2048), samples], night.rate, before=moth)
        delay, slowing = 2048 * 256 / night.rate, 1
    else:
        fields = guano(TE=10, Timestamp="2025-04-11T23:59:50+01:00")
        write_wav(card / "a.wav", samples, night.rate // 10, after=fields)
        delay, slowing = 0, 10
    found, summary = tmp_path / "found.csv", tmp_path / "summary"
    cli(
        "detect",
        night.path,
        "--shots",
        night.table,
        "--in",
        card,
        "-o",
        found,
        "--summary",
        summary,
    )

    events = pd.read_csv(found, parse_dates=["DateTime"])
    seconds = (events["DateTime"] - pd.Timestamp("2025-04-11T23:59:50+01:00")).dt.total_seconds()
    np.testing.assert_allclose(seconds, events["Starttime"] / slowing, atol=0.001)
    assert np.abs(seconds.to_numpy()[:, None] - delay - night.calls[:, 0]).min(axis=0).max() < 0.1
    by_hour = pd.read_csv(summary / "by_hour.csv", index_col="Hour")
    after_midnight = delay + len(samples) / night.rate - 10
    assert (3600 * by_hour["Hours"]).to_dict() == pytest.approx({23: 10, 0: after_midnight})
    assert by_hour.loc[0, "Calls"] == (seconds >= 10).sum()
