import shutil
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveshot import InputError, Review
from fiveshot.review.verdict_table import VerdictTable, as_verdicts
from fiveshot.survey.options import Outputs
from made_up import MadeUp, verdicts_of
from made_up_search import write_search


@pytest.fixture
def made(tmp_path):
    return MadeUp(tmp_path)


def box(start, end, verdict="yes", name="a.wav", **columns):
    row = {"Audiofilename": name, "Starttime": start, "Endtime": end, "Verdict": verdict}
    return pd.DataFrame([row | columns])


def test_verdicts_are_on_disk_at_once_and_can_be_changed_and_withdrawn(made):
    before, told = made.review.events(), made.teach(10)
    stored = pd.read_csv(made.table)
    assert stored["Verdict"].tolist() == told["Verdict"].tolist()
    assert stored["Starttime"].tolist() == pytest.approx(told["Starttime"].tolist())
    pd.testing.assert_frame_equal(Review(made.result).events(), made.review.events())
    made.review.tell(told.assign(Verdict="N"))
    assert pd.read_csv(made.table)["Verdict"].tolist() == ["no"] * 10
    made.review.tell(told.assign(Verdict=None))
    assert len(verdicts_of(made.review)) == 10
    made.review.tell(told.assign(Verdict=""))
    pd.testing.assert_frame_equal(Review(made.result).events(), before)


def test_two_processes_that_are_killed_lose_nothing(made):
    script = (
        "import os, sys; from fiveshot import Review; review = Review(sys.argv[1])\n"
        "rows = review.candidates()[int(sys.argv[2]) :: 2]; print(flush=True); input()\n"
        "for n in range(12): review.tell(rows[n : n + 1].assign(Verdict='no'))\n"
        "os.kill(os.getpid(), 9)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    both = [subprocess.Popen([sys.executable, "-c", script, made.result, n], **pipes) for n in "01"]
    for process in both:
        process.stdout.readline()
    for process in both:
        process.stdin.write(b"\n")
        process.stdin.flush()
    for process in both:
        process.communicate()
    made.review.tell(box(50.1, 50.4))
    assert len(verdicts_of(made.review)) == 25


@pytest.mark.parametrize(
    "saved",
    [
        {"sep": ";", "decimal": ",", "encoding": "cp1252", "lineterminator": "\r\n"},
        {"sep": "\t", "encoding": "utf-16", "float_format": "%.4f"},
    ],
)
def test_the_table_may_be_edited_in_a_spreadsheet_and_keeps_its_notes(made, saved):
    made.teach(10)
    made.answer(made.review.sample(3))
    made.review.correct(box(50.1, 50.4).iloc[0], 50.35, 50.55)
    expected, table = verdicts_of(made.review), pd.read_csv(made.table)
    table = table.assign(
        Notes=["-Käuzchen, maybe"] + [""] * 13, Verdict=table["Verdict"].str.upper()
    )
    table[::-1].rename(columns=str.lower).to_csv(made.table, index=False, **saved)
    assert verdicts_of(made.review) == expected
    made.teach(10)
    assert pd.read_csv(made.table)["notes"].dropna().tolist() == ["-Käuzchen, maybe"]
    assert set(expected) < set(verdicts_of(made.review))


def test_a_fault_in_the_table_is_named_and_nothing_is_written_over_it(made):
    made.review.tell(pd.concat([box(0.1, 0.4), box(0.6, 0.9, "no")]))
    made.table.write_text(broken := made.table.read_text().replace(",no,", ",nope,"))
    with pytest.raises(InputError, match=r"season.verdicts.csv, line 3: 'nope'"):
        made.review.tell(box(1.1, 1.4))
    assert made.table.read_text() == broken


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (box(1.1, 1.4, "perhaps"), "row 2: 'perhaps' is not yes, no or unsure"),
        (box(1.1, 1.4, name="z.wav"), "row 2: z.wav is not among"),
        (box(1.4, 1.1), "row 2: the start must precede"),
        (box(900, 901), "row 2: 900 s is after the end"),
        (box(1.1, 1.4, Label="{fox}"), "row 2: the label '{fox}' is not"),
        (box("soon", 1.4), "must be numbers"),
    ],
)
def test_one_bad_verdict_refuses_its_batch(made, bad, cause):
    with pytest.raises(InputError, match=cause):
        made.review.tell(pd.concat([box(0.1, 0.4), bad]))
    assert not made.table.exists()


def test_a_corrected_box_replaces_its_candidate_until_it_is_withdrawn(made):
    review, found = made.review, box(0.1, 0.4)

    def first_boxes():
        events = Review(made.result).events(threshold=0).query("Audiofilename == 'a.wav'")
        return events[["Starttime", "Endtime", "HighFreq"]][:2].round(4).to_numpy().tolist()

    review.correct(found.iloc[0], 0.38, 0.5, (100, 200))
    review.correct(box(0.38, 0.5).iloc[0], 0.42, 0.55, (100, 300))
    review.tell(found.assign(LowFreq=600, HighFreq=1200))
    assert first_boxes() == [[0.42, 0.55, 300], [0.6, 0.9, 1200]]
    assert review.target().verdict_count == 1
    review.tell(box(0.42, 0.55, ""))
    assert first_boxes() == [[0.1, 0.4, 1200], [0.6, 0.9, 1200]]


def test_a_call_drawn_over_a_rejected_candidate_is_counted_once(made):
    made.review.tell(box(0.1, 0.4, "no"))
    made.review.tell(pd.concat([box(0.2, 0.45), box(0.48, 0.58)]))
    events = made.review.events(threshold=1)
    assert events[["Starttime", "Endtime"]].to_numpy().tolist() == [[0.2, 0.45], [0.48, 0.58]]
    assert len(made.review.candidates()) == 601


@pytest.mark.parametrize(("name", "separator"), [("found.csv", ","), ("found.txt", "\t")])
@pytest.mark.parametrize("labels", [("",), ("=owl", "NA")])
def test_verdicts_come_from_an_edited_result(tmp_path, name, separator, labels):
    made, result = MadeUp(tmp_path, labels=labels), tmp_path / name
    shutil.copytree(tmp_path / ".season.csv.search", tmp_path / f".{name}.search")
    review = Review(replace(made.review.search, outputs=Outputs(output=result)))
    events = review.save()[0]
    with pytest.raises(InputError, match="has no verdicts"):
        review.tell(result)
    table = pd.read_csv(result, sep=separator, keep_default_na=False)
    table.loc[[0, len(table) - 1], "Verdict"] = "y", "no"
    table.to_csv(result, sep=separator, index=False)
    review.tell(result)
    assert verdicts_of(review) == [
        (*events.iloc[row, :1], *events.iloc[row, 1:3].map(lambda t: round(t, 4)), word, "teaching")
        for row, word in ((0, "yes"), (-1, "no"))
    ]
    with pytest.raises(InputError, match="was edited"):
        review.save()


def test_a_row_added_among_the_detectors_is_a_call_but_a_bare_list_says_nothing(made, tmp_path):
    (path := tmp_path / "a.txt").write_text("0.1\t0.4\tdetection\n0.6\t0.9\tdetection\n")
    with pytest.raises(InputError, match="has no verdicts"):
        made.review.tell(path)
    path.write_text("0.1\t0.4\tdetection\n0.6\t0.9\tno\n")
    made.review.tell(path)
    path.write_text("Starttime,Endtime,Confidence\n1.1,1.4,0.9\n1.45,1.55,\n")
    made.review.tell(path)
    assert [row[1::2] for row in verdicts_of(made.review)] == [(0.6, "no"), (1.45, "yes")]


def test_verdicts_come_from_a_folder_of_tables_or_not_at_all(made, tmp_path):
    (folder := tmp_path / "tables").mkdir()
    for name, rows in {
        "a": "0.1,0.4,no",
        "b": "0.6,0.9,yes",
        "c": "0.1,0.4,",
        "z": "1,2,no",
    }.items():
        (folder / f"{name}.fiveshot.csv").write_text(f"Starttime,Endtime,Verdict\n{rows}\n")
    (folder / "notes.txt").write_text("Rain on the second night.")
    with pytest.raises(InputError, match=r"z.fiveshot.csv, line 2: names no recording"):
        made.review.tell(folder)
    assert not made.table.exists()
    (folder / "z.fiveshot.csv").unlink()
    made.review.tell(folder)
    assert [row[0::3] for row in verdicts_of(made.review)] == [("a.wav", "no"), ("b.wav", "yes")]


def test_verdicts_follow_recordings_into_other_folders(made, tmp_path):
    made.teach(10)
    expected = verdicts_of(made.review)
    write_search(made.result, 600, [tmp_path / name for name in ("a.wav", "x/b.wav", "x/c.wav")])
    found = verdicts_of(Review(made.result))
    assert [(name[-5:], *rest) for name, *rest in found] == expected


def test_another_recording_of_the_same_name_does_not_take_them(made):
    made.review.tell(pd.concat([box(0.2, 0.45), box(0.48, 0.58)]))
    search = made.review.search
    changed = [
        replace(e, findings=replace(e.findings, facts=e.findings.facts | {"Identity": e.key}))
        for e in search.entries
    ]
    review = Review(replace(search, entries=changed))
    assert not verdicts_of(review)
    assert "line 2: fits no recording" in review.notices[0] and "1 more" in review.notices[0]
    # Where the same boxes are found again, only the file's metadata has changed.
    made.review.tell(pd.concat(box(n + 0.1, n + 0.4) for n in range(1, 4)))
    assert len(verdicts_of(review)) == 5


def test_a_label_keeps_its_verdicts_under_a_new_name_and_another_sound_gets_none(made, tmp_path):
    made.teach(10)
    recordings = [tmp_path / f"{name}.wav" for name in "abc"]
    write_search(made.result, 600, recordings, labels=("owl",))
    assert len(verdicts_of(Review(made.result))) == 10
    write_search(made.result, 600, recordings, labels=("fox",), seed=1)
    review = Review(made.result)
    assert not verdicts_of(review) and review.notices
    review.tell(review.ask(3).assign(Verdict="no"))
    assert len(pd.read_csv(made.table)) == 13


def test_a_review_does_not_write_over_a_later_search(made, tmp_path):
    write_search(made.result, 800, [tmp_path / f"{name}.wav" for name in "abcd"])
    with pytest.raises(InputError, match="has run again"):
        made.review.save()


def test_names_keep_their_folders_however_often_the_table_is_written(tmp_path):
    made = MadeUp(tmp_path, recordings=[tmp_path / f"{site}a.wav" for site in ("", "x/", "y/")])
    made.table.write_text(
        "Audiofilename,Starttime,Endtime,Verdict,Folder\nx/a.wav,1.1,1.4,yes,tape 1\n,2.1,2.4,no,\n"
    )
    for second in (3, 4):
        made.review.tell(box(second + 0.1, second + 0.4, name="y/a.wav"))
    expected = ["x/a.wav"] * 2 + ["y/a.wav"] * 2
    assert pd.read_csv(made.table)["Audiofilename"].tolist() == expected
    assert [name for name, *_ in verdicts_of(Review(made.result))] == expected


def test_a_name_without_its_folders_gets_them_back_from_its_audio_id(tmp_path):
    names = ["a.wav", "x/b.wav", "x/c.wav"]
    made = MadeUp(tmp_path, recordings=[tmp_path / name for name in names])
    made.review.tell(pd.concat(box(1.1, 1.4, name=name) for name in names[:2]))
    made.table.write_text(made.table.read_text().replace("x/", ""))
    made.review.tell(box(1.1, 1.4, name=names[2]))
    assert pd.read_csv(made.table)["Audiofilename"].tolist() == names


WORDS = st.text("ab1é ,;=-'\"#_.", min_size=1, max_size=4).map(lambda text: f"{text.lstrip()}x")
ROWS = st.fixed_dictionaries(
    {
        "Audiofilename": st.lists(WORDS, min_size=1, max_size=3).map(
            lambda p: "/".join(p) + ".wav"
        ),
        "Starttime": st.integers(0, 10**7).map(lambda count: count / 1000),
        "Label": WORDS,
        "Channel": st.integers(0, 2),
        "LowFreq": st.integers(1, 200),
        "Verdict": st.sampled_from(["yes", "no", "unsure", ""]),
        "Purpose": st.sampled_from(["teaching", "sample"]),
    }
)


@given(st.lists(ROWS, min_size=1, max_size=4))
def test_a_table_is_read_as_it_was_written(tmp_path_factory, rows):
    rows = pd.DataFrame(rows).eval("Endtime = Starttime + 1\nHighFreq = LowFreq + 10")
    table = VerdictTable(tmp_path_factory.mktemp("verdicts") / "season.csv")
    table.write(rows := as_verdicts(rows))
    pd.testing.assert_frame_equal(table.read().assign(Place=rows["Place"]), rows)
