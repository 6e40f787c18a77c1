"""Each file in scorer_cases has inputs, and the result that the official scorer gave for them.

That is c4dm/dcase-few-shot-bioacoustic at 33a2119, on numpy 1.20.1, pandas 1.2.2, scipy 1.6.0 and
mir_eval 0.6. Where current libraries make it answer otherwise, the case has that result too.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML
from scipy.optimize import linear_sum_assignment

from fiveshot import InputError
from fiveshot.challenge.data.layout import find_recordings
from fiveshot.challenge.scoring.measure import Counts, score, score_like_official
from fiveshot.challenge.scoring.predictions import read_predictions, render_predictions
from fiveshot.detection.matching import matched

CASES = {
    path.stem: YAML(typ="safe").load(path)
    for path in sorted(Path(__file__).with_name("scorer_cases").glob("*.yaml"))
}
UNSORTED = ["unsorted_reference_reversed", "unsorted_reference_unk_last"]
FAULTS_NOT_COPIED = {"neg_and_odd_labels", *UNSORTED}


@pytest.fixture
def case(tmp_path):
    """Writes a case's files, and gives its prediction table and its reference folder."""

    def write(name):
        for path, text in CASES[name]["files"].items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(text.encode())
        return tmp_path / "predictions.csv", tmp_path / "reference"

    return write


@pytest.mark.parametrize(
    "name",
    [n for n in CASES if CASES[n]["official"]["status"] == "ok" and n not in FAULTS_NOT_COPIED],
)
def test_matches_the_official_scorer(case, name):
    report, official = score_like_official(*case(name)), CASES[name]["official"]
    official = official.get("current_libraries_result", official)
    for recording, counts in report.files.items():
        theirs = official["per_file"][f"{recording.stem}.wav"]
        assert counts.as_dict() == pytest.approx(theirs, abs=1e-12)
    assert report.subsets.keys() == official["per_subset"].keys()
    for subset, counts in report.subsets.items():
        assert counts.as_dict() == pytest.approx(official["per_subset"][subset], abs=1e-12)
    ours = {key: report.overall[key] for key in official["overall"]}
    assert ours == pytest.approx(official["overall"], abs=1e-12)


@pytest.mark.parametrize("name", UNSORTED)
def test_an_unsorted_reference_scores_as_the_sorted_one(case, name):
    predictions, reference = case(name)
    unsorted = score(predictions, reference).subsets
    header, *rows = (reference / "A/a.csv").read_text().splitlines()
    rows.sort(key=lambda row: float(row.split(",")[1]))
    (reference / "A/a.csv").write_text("\n".join([header, *rows]))
    assert score(predictions, reference).subsets == unsorted


def test_labels_are_read_in_any_case(case):
    assert score(*case("neg_and_odd_labels")).subsets == {"A": Counts(tp=5, fp=1, fn=0)}


@pytest.mark.parametrize(
    "name",
    ["windows_path_in_name", "extra_column", "stray_file_in_reference_root", "reference_without_q"],
)
def test_gives_a_result_where_the_official_scorer_fails_on_a_plain_meaning(case, name):
    assert score(*case(name)).subsets["A"].tp > 0


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("only_five_shots", "only the 5 shots"),
        ("four_shots_with_predictions", r"\.csv: 4 POS rows"),
        ("non_numeric_time", r"predictions.csv, line \d: .*'abc' is not a number"),
        ("unknown_file", r"predictions.csv, line \d: .*no recording 'zzz.wav'"),
        ("zero_byte_predictions", "predictions.csv: .*it is empty"),
    ],
)
def test_refuses_with_the_cause(case, name, message):
    with pytest.raises(InputError, match=message):
        score(*case(name))


@pytest.mark.parametrize(
    ("name", "lines"),
    [("zero_and_negative_length", [3, 4, 5]), ("blank_time", [4]), ("blank_filename", [5])],
)
def test_warns_of_odd_rows_by_line(case, name, lines):
    warned = [int(w.split("line ")[1].split(":")[0]) for w in score(*case(name)).warnings]
    assert sorted(warned) == lines


def test_two_recordings_with_one_name_are_kept_apart(tmp_path):
    for subset, first in (("A", 1), ("B", 2)):
        (tmp_path / subset).mkdir()
        (tmp_path / subset / "x.wav").write_text(subset)
        (tmp_path / subset / "x.csv").write_text(f"Starttime,Endtime,Q\n{first},3,POS\n")
    recordings, path = find_recordings(tmp_path), tmp_path / "predictions.csv"
    events = [np.array([[10.0, 11]]), np.array([[20.0, 21]])]
    table, warnings = render_predictions(list(zip(recordings, events, strict=True)))
    assert len(warnings) == 1
    path.write_bytes(table)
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


def test_the_command_writes_the_report_and_names_silent_files(cli, case, tmp_path):
    result = cli("score", *case("file_without_predictions"), "--json", tmp_path / "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    official = CASES["file_without_predictions"]["official"]["overall"]["fmeasure (percentage)"]
    assert report["overall_scores"]["fmeasure (percentage)"] == official
    assert "No predictions for: A/b.wav" in result.stdout


@pytest.mark.parametrize("command", ["score", "predict"])
def test_only_its_own_unedited_output_is_replaced(cli, case, demo, tmp_path, command):
    output = tmp_path / "out.txt"
    arguments = {
        "score": ["score", *case("perfect"), "--json", output],
        "predict": ["predict", demo / "Validation_Set/SIMILAR", "--device", "cpu", "-o", output],
    }[command]
    output.write_text("my notes")
    assert "already exists" in cli(*arguments).stderr
    assert output.read_text() == "my notes"
    assert cli(*arguments, "--force").returncode == cli(*arguments).returncode == 0
    output.write_text(edited := output.read_text() + "a remark")
    assert "was edited" in cli(*arguments).stderr
    assert output.read_text() == edited


def test_compare_pairs_the_mean_and_each_subset(cli, case):
    table, reference = case("three_subsets")
    result = cli("compare", table, table, "--reference", reference)
    differences = result.stdout.split("Paired differences")[1]
    assert re.findall(r"(\S.*?) +0.0 \[0.0, 0.0\]", differences) == ["F", "Mean F", "A", "B", "C"]


@pytest.mark.parametrize("command", [["--help"], ["score", "predictions.csv", "reference"]])
def test_help_and_score_do_not_load_torch(case, command):
    arguments = [sys.executable, "-X", "importtime", "-m", "fiveshot", *command]
    folder = case("perfect")[0].parent
    result = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=True)
    assert " typer\n" in result.stderr
    assert " torch\n" not in result.stderr
