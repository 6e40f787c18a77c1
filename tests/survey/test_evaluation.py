from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from mir_eval.util import match_events
from sklearn.metrics import average_precision_score

from fiveshot import InputError
from fiveshot.core.intervals import iou
from fiveshot.survey.evaluation.evaluate import evaluate
from fiveshot.survey.evaluation.outcomes import hits

SPANS = st.lists(st.tuples(st.integers(0, 12), st.integers(1, 6)), min_size=1, max_size=9).map(
    lambda pairs: np.cumsum(pairs, axis=1, dtype=float)
)
RESULT = "Audiofilename,Starttime,Endtime,Confidence"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name, *lines):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def raven(name, *starts):
    rows = (f"{number}\t{start}\t{start + 1}" for number, start in enumerate(starts, 1))
    header = "Selection\tBegin Time (s)\tEnd Time (s)"
    return table(f"{name}.Table.1.selections.txt", header, *rows)


def counts(evaluation, by=(), threshold=None):
    scores = evaluation.scores(by, threshold)
    return scores[[*by, "Hits", "FalseAlarms", "Misses"]].to_numpy().tolist()


@given(events=SPANS, calls=SPANS)
def test_the_hits_above_every_threshold_are_a_largest_matching(events, calls):
    is_hit = hits(events, -np.arange(len(events), dtype=float), calls, 0.3)
    for kept in range(1, len(events) + 1):
        pairs = match_events(calls, events[:kept], 0.5, lambda a, b: iou(a[:, None], b) <= 0.3)
        assert is_hit[:kept].sum() == len(pairs)


def test_average_precision_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    starts, is_call = 2.0 * np.arange(200), rng.random(200) < 0.4
    events = pd.DataFrame({"Audiofilename": "a.wav", "Starttime": starts, "Endtime": starts + 1})
    confidences = (0.7 * rng.random(200) + 0.3 * is_call).round(1)
    scores = evaluate(events.assign(Confidence=confidences), events[is_call]).scores()
    assert scores["AP"][0] == pytest.approx(100 * average_precision_score(is_call, confidences))


def test_a_bare_result_against_raven_tables_with_its_shots_excused(cli):
    table("found.csv", RESULT, "pond.wav,1,2,0.9", "pond.wav,7.1,8.1,0.8")
    raven("ref/pond", 1, 3, 5, 7)
    table("shots.csv", "start,end", "3,4", "5,6")
    done = cli("evaluate", "found.csv", "ref", "--shots", "shots.csv", "-o", "scores.csv")
    assert "hits 2, misses 0, false alarms 0; precision 100.0, recall 100.0" in done.stdout
    assert "excused 2 calls as shots" in done.stderr
    assert pd.read_csv("scores.csv").query("Threshold == 0.9")["Recall"].tolist() == [50, 50]
    assert "misses 2" in cli("evaluate", "found.csv", "ref").stdout
    assert cli("evaluate", "found.csv", "ref", "-o", "found.csv", "--force").returncode == 1


def test_absent_recordings_count_with_their_hours():
    Path("season").mkdir()
    for name in "abcd":
        soundfile.write(f"season/{name}.wav", np.zeros(90_000), 100)
    table("found.csv", RESULT, "a.wav,1,2,0.9", "a.wav,1,2,0.6", "b.wav,1,2,0.8", "c.wav,1,2,0.7")
    raven("ref/a", 1, 5), raven("ref/b"), raven("ref/elsewhere", 1)
    evaluation = evaluate("found.csv", "ref", folder="season")
    assert counts(evaluation, ["Audiofilename"]) == [
        ["a.wav", 1, 1, 1],
        ["b.wav", 0, 1, 0],
        ["c.wav", 0, 1, 0],
        ["d.wav", 0, 0, 0],
    ]
    total = evaluation.scores().loc[0, ["Precision", "Recall", "F", "AP", "FalsePerHour"]]
    assert total.tolist() == pytest.approx([25, 50, 100 / 3, 50, 3])
    assert counts(evaluation, threshold=0.8) == [[1, 1, 1]]
    assert "does not mention 2 recordings, such as c.wav" in evaluation.notices[0]
    assert counts(evaluate("found.csv", "ref", folder="season", annotated_only=True)) == [[1, 2, 1]]
    # Without a list of what was searched, a recording with no events is one with none found.
    assert counts(evaluate("found.csv", "ref")) == [[1, 3, 2]]


def test_labels_are_scored_apart_and_unsure_calls_count_neither_way():
    events = ["1,2,0.9,owl", "3,4,0.9,owl", "3,4,0.8,frog", "7,8,0.9,owl"]
    table("found.csv", f"{RESULT},Label", *(f"a.wav,{event}" for event in events))
    calls = ["1,2,Owl", "3,4,frog", "5,6,frog", "7,8,Unknown", "9,10,bat"]
    table("calls.csv", "start,end,species", *calls)
    evaluation = evaluate("found.csv", "calls.csv")
    assert counts(evaluation, ["Label"]) == [["frog", 1, 0, 1], ["owl", 1, 1, 0]]
    assert "left out 1 of labels that are not scored" in evaluation.summary
    assert len(evaluation.table().query("Threshold == 0.9")) == 6
    assert counts(evaluate("found.csv", "calls.csv", label="frog")) == [[1, 0, 1]]
    assert counts(evaluate("found.csv", "calls.csv", label_column="none")) == [[3, 1, 2]]
    table("plain.csv", RESULT, "a.wav,9,10,0.9")
    with pytest.raises(InputError, match=r"has 'Owl', 'frog', 'bat', and the result has no labels"):
        evaluate("plain.csv", "calls.csv")
    assert counts(evaluate("plain.csv", "calls.csv", label="bat")) == [[1, 0, 0]]


def test_other_results_and_options():
    reference = raven("pond", 1, 5, 9)
    labels = evaluate(table("found.txt", "1\t2\tdetection", "5.7\t6.7\tdetection"), reference)
    assert counts(labels) == [[1, 1, 2]]
    assert labels.scores()["AP"].isna().all()
    assert counts(evaluate("found.txt", reference, min_iou=0.1)) == [[2, 0, 1]]
    assert counts(evaluate("found.txt", reference, shots=[(5, 6.5)], complete=True)) == [[0, 0, 1]]
    assert counts(evaluate(table("none.csv", RESULT), reference)) == [[0, 0, 3]]
    with pytest.raises(InputError, match="is about none of the result's recordings"):
        evaluate(table("marsh.csv", RESULT, "marsh.wav,1,2,0.9"), reference)


def test_a_search_of_each_channel_is_held_to_the_marked_channel():
    table("found.csv", f"{RESULT},Channel", "a.wav,1,2,0.9,1", "a.wav,3,4,0.9,2")
    table("calls.csv", "start,end,channel", "1,2,1", "3,4,1")
    assert counts(evaluate("found.csv", "calls.csv")) == [[1, 1, 1]]


def test_a_stored_search_knows_its_shots_hours_and_lower_candidates(cli, night):
    pd.DataFrame(night.calls, columns=["start", "end"]).to_csv("calls.csv", index=False)
    cli("detect", night.path, "--shots", night.table, "-o", "found.csv", "--threshold", 1)
    evaluation = evaluate("found.csv", "calls.csv")
    assert counts(evaluation) == [[0, 0, len(night.rest)]]
    assert counts(evaluation, threshold=0.5) == [[len(night.rest), 0, 0]]
    assert evaluation.scores()["Hours"][0] == pytest.approx(len(night.samples) / night.rate / 3600)
    table("found.csv", RESULT, f"night.wav,{night.rest[0, 0]},{night.rest[0, 1]},1")
    edited = evaluate("found.csv", "calls.csv")
    assert counts(edited, threshold=0.5) == [[1, 0, len(night.rest) - 1]]
    assert "edited" in edited.notices[0]


def test_another_detectors_folder_of_tables():
    for site in ("site_a", "site_b"):
        table(f"found/{site}.BirdNET.results.csv", "Start (s),End (s),Confidence", "1,2,0.9")
    raven("ref/site_a", 1), raven("ref/site_b", 5)
    assert counts(evaluate("found", "ref"), ["Audiofilename"]) == [
        ["site_a", 1, 0, 0],
        ["site_b", 0, 1, 1],
    ]


@pytest.mark.parametrize("reference", ["truth/calls.csv", "truth"])
def test_a_column_of_stems_names_the_recordings_under_any_heading(reference):
    result = table("found.csv", RESULT, "a.wav,1,2,0.9", "b.wav,1,2,0.9")
    table("truth/calls.csv", "take,start,end", "a,1,2", "b,3,4")
    assert counts(evaluate(result, reference)) == [[1, 1, 1]]
