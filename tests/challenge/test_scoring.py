"""tests/scorer_cases holds inputs with the results that the official scorer gave for them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from fiveshot import InputError
from fiveshot.challenge.data.layout import find_recordings
from fiveshot.challenge.scoring.measure import Counts, score, score_like_official
from fiveshot.challenge.scoring.predictions import read_predictions, write_predictions
from fiveshot.detection.matching import matched

CASES = {path.name[:2]: path for path in sorted(Path(__file__).with_name("scorer_cases").iterdir())}
FAULTS_NOT_COPIED = {"22", "28", "29"}


def expected(number):
    return json.loads((CASES[number] / "expected.json").read_text())


def run(number, scorer=score_like_official):
    return scorer(CASES[number] / "predictions.csv", CASES[number] / "reference")


@pytest.mark.parametrize(
    "number", [n for n in CASES if expected(n)["status"] == "ok" and n not in FAULTS_NOT_COPIED]
)
def test_matches_the_official_scorer(number):
    report, official = run(number), expected(number)
    official = official.get("current_libraries_result", official)
    for recording, counts in report.files.items():
        theirs = official["per_file"][f"{recording.stem}.wav"]
        theirs.pop("total_n_pos_events", None)
        assert counts.as_dict() == pytest.approx(theirs, abs=1e-12)
    assert report.subsets.keys() == official["per_subset"].keys()
    for name, counts in report.subsets.items():
        assert counts.as_dict() == pytest.approx(official["per_subset"][name], abs=1e-12)
    ours = {key: report.overall[key] for key in official["overall"]}
    assert ours == pytest.approx(official["overall"], abs=1e-12)


@pytest.mark.parametrize("number", ["28", "29"])
def test_an_unsorted_reference_scores_as_the_sorted_one(number, tmp_path):
    header, *rows = (CASES[number] / "reference/A/a.csv").read_text().splitlines()
    (tmp_path / "A").mkdir()
    rows.sort(key=lambda row: float(row.split(",")[1]))
    (tmp_path / "A/a.csv").write_text("\n".join([header, *rows]))
    assert run(number).subsets == score(CASES[number] / "predictions.csv", tmp_path).subsets


def test_labels_are_read_in_any_case():
    assert run("22").subsets == {"A": Counts(tp=5, fp=1, fn=0)}


@pytest.mark.parametrize("number", ["45", "46", "50", "51"])
def test_gives_a_result_where_the_official_scorer_fails_on_a_plain_meaning(number):
    assert run(number).subsets["A"].tp > 0


@pytest.mark.parametrize(
    ("number", "message"),
    [
        ("37", "only the 5 shots"),
        ("38", r"\.csv: 4 POS rows"),
        ("43", r"predictions.csv, line \d: .*'abc' is not a number"),
        ("44", r"predictions.csv, line \d: .*no recording 'zzz.wav'"),
        ("47", "predictions.csv: .*it is empty"),
    ],
)
def test_refuses_with_the_cause(number, message):
    with pytest.raises(InputError, match=message):
        run(number, score)


@pytest.mark.parametrize(("number", "lines"), [("40", [3, 4, 5]), ("41", [4]), ("42", [5])])
def test_warns_of_odd_rows_by_line(number, lines):
    warned = [int(w.split("line ")[1].split(":")[0]) for w in run(number).warnings]
    assert sorted(warned) == lines


def test_two_recordings_with_one_name_are_kept_apart(tmp_path):
    for subset, first in (("A", 1), ("B", 2)):
        (tmp_path / subset).mkdir()
        (tmp_path / subset / "x.wav").write_text(subset)
        (tmp_path / subset / "x.csv").write_text(f"Starttime,Endtime,Q\n{first},3,POS\n")
    recordings, path = find_recordings(tmp_path), tmp_path / "predictions.csv"
    events = [np.array([[10.0, 11]]), np.array([[20.0, 21]])]
    assert write_predictions(path, list(zip(recordings, events, strict=True)))
    read = read_predictions(path, recordings).events
    assert {key: rows.tolist() for key, rows in read.items()} == {
        "A/x": [[10, 11]],
        "B/x": [[20, 21]],
    }
    path.write_text("Audiofilename,Starttime,Endtime\nx.wav,10,11\n")
    with pytest.raises(InputError, match="ambiguous"):
        read_predictions(path, recordings)


intervals = st.lists(st.tuples(st.integers(0, 40), st.integers(1, 12)), max_size=15).map(
    lambda pairs: np.cumsum(np.reshape(pairs, (-1, 2)), axis=1).astype(float)
)


@given(intervals, intervals)
def test_matching_is_as_large_as_the_best_assignment(predictions, references):
    eligible = np.array(
        [
            (min(b, d) - max(a, c)) / (max(b, d) - min(a, c)) > 0.3
            for a, b in predictions
            for c, d in references
        ]
    ).reshape(len(predictions), len(references))
    best = eligible[linear_sum_assignment(eligible, maximize=True)].sum()
    hit, found = matched(predictions, references)
    assert hit.sum() == found.sum() == best


def test_the_command_writes_the_report_and_names_silent_files(cli, tmp_path):
    case = CASES["31"]
    result = cli(
        "score", case / "predictions.csv", case / "reference", "--json", tmp_path / "r.json"
    )
    report = json.loads((tmp_path / "r.json").read_text())
    official = expected("31")["overall"]["fmeasure (percentage)"]
    assert report["overall_scores"]["fmeasure (percentage)"] == official
    assert "No predictions for: A/b.wav" in result.stdout


@pytest.mark.parametrize("command", [["--help"], ["score", "predictions.csv", "reference"]])
def test_help_and_score_do_not_load_torch(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "fiveshot", *command]
    result = subprocess.run(arguments, cwd=CASES["01"], capture_output=True, text=True, check=True)
    assert " typer\n" in result.stderr
    assert " torch\n" not in result.stderr
