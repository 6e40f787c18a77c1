from datetime import time, timedelta

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table_forms import FORMS, praat

from fiveshot import InputError
from fiveshot.tables.layout import Layout, parse_columns
from fiveshot.tables.marks import read_marks

CALLS = st.lists(
    st.builds(
        lambda file, start, length, low, width, label: (
            *(file, start / 1e3, (start + length) / 1e3),
            *(low, low + width, label),
        ),
        st.sampled_from(["pond.wav", "#97 é.WAV", "2025.04.12.flac"]),
        st.integers(0, 900_000),
        st.integers(1, 60_000),
        st.integers(0, 90_000),
        st.integers(300, 20_000),
        st.sampled_from(["owl", "Grünspecht", "Mésange bleue", "a, b; c", 'the "who"', "type 2"]),
    ),
    min_size=1,
    max_size=6,
)


@pytest.fixture
def read(tmp_path):
    def read(text, **layout):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return read_marks(tmp_path / "table.csv", Layout(**layout)).marks

    return read


def spans(marks):
    return [(mark.start, mark.end) for mark in marks]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.__name__)
@settings(max_examples=25)
@given(
    calls=CALLS,
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_table_in_any_form_reads_back_the_same(
    tmp_path_factory, form, calls, encoding, newline
):
    source = content = form(calls)
    if not isinstance(content, pd.DataFrame):
        source = tmp_path_factory.getbasetemp() / ("t.txt" if type(content) is str else "t.xlsx")
        source.write_bytes(
            content.replace("\n", newline).encode(encoding) if type(content) is str else content
        )
    has_file, has_band = FORMS[form]
    assert [
        (m.recording, m.start, m.end, m.band_hz, m.label) for m in read_marks(source).marks
    ] == [
        (file * has_file, start, end, (low, high) if has_band else None, label)
        for file, start, end, low, high, label in calls
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name,start_seconds,stop_seconds\nx,61.5,62",
        "STARTTIME,ENDTIME\n61.5,62",
        "From,To\n1:01.5,00:01:02",
        "call_onset,call_offset,bout_start,bout_end\n61.5,62,60,70",
        "Start Date,Start Time,Start (s),End Time,End (s)\n2025-04-12,21:01:01,61.5,21:01:02,62",
        "TIME,VALUE,DURATION\n61.5,3,0.5",
        "onset_sample,offset_sample,onset_s,offset_s\n615,620,61.5,62",
        "start_freq,end_freq,begin,finish\n1,2,61.5,62",
        "Start (min),Duration (ms)\n1.025,500",
        "start,end\n61.5 s,62000 ms",
        "tmin\ttier\ttext\ttmax\n61.5\tcalls\ta\t62",
        '"start" "end" "sp"\n61.5 62 "tawny owl"',
        "Survey start: 5 May, end: 6 May\nstart,end\n61.5,62",
        "start,end\n(ms),s\n61 500,62\nTotal,62",
        'Notes\tstart\tend\n"two\nlines"\t61.5\t62',
        'Notes\tstart\tend\n"unpaired\t61.5\t62',
        "pond.wav,61.5,62,owl",
        "Site A\n61,5;62;owl",
        '"6.15E+01"\t"62"',
    ],
)
def test_times_are_found_by_what_the_headings_mean(read, text):
    assert spans(read(text)) == [(61.5, 62)]


@pytest.mark.parametrize(
    ("header", "first", "second", "labels"),
    [
        ("annotation,label", "0,a", "0,b", ["a", "b"]),
        ("annotation,label", "0,7", "0,8", ["7", "8"]),
        ("Species Code,Common Name", "tawowl1,Owl", "eurrob1,Robin", ["Owl", "Robin"]),
        ("Annotation,Species", ",a", "faint,b", ["a", "b"]),
        ("event_id,category", "x7f,a", "k2c,b", ["a", "b"]),
        ("sex,Notes", "unk,loud", "m,faint", ["", ""]),
        ("sex,Q", "UNK,POS", "UNK,POS", ["", ""]),
        ("Q,Call", "1,1", "3,2", ["", ""]),
        ("label,x", "NA,1", "'=a,2", ["", "=a"]),
    ],
)
def test_the_labels_column_is_chosen_by_heading_and_content(read, header, first, second, labels):
    marks = read(f"start,end,{header}\n1,2,{first}\n3,4,{second}")
    assert [(mark.label, mark.verdict) for mark in marks] == [(label, "yes") for label in labels]


@pytest.mark.parametrize(
    ("heading", "cells", "verdicts"),
    [
        ("Verdict", ["Yes", "no", "unsure", ""], ["yes", "no", "unsure", None]),
        ("Valid?", ["1", "0", "?", "TRUE"], ["yes", "no", "unsure", "yes"]),
        ("is_valid", ["", "N", ""], ["yes", "no", "yes"]),
        ("Valid", ["", ""], ["yes", "yes"]),
        ("Q", ["POS", "neg", "UNK", ""], ["yes", "no", "unsure", None]),
        ("False positive", ["yes", "no", ""], ["no", "yes", None]),
        ("Verified", ["yes", "no"], ["yes", "unsure"]),
        ("Status", ["accepted", "rejected"], ["yes", "no"]),
        ("Overlap", ["yes", "no"], ["yes", "yes"]),
    ],
)
def test_verdicts(read, heading, cells, verdicts):
    rows = "".join(f"{i},{i}.5,{cell}\n" for i, cell in enumerate(cells))
    assert [mark.verdict for mark in read(f"start,end,{heading}\n{rows}")] == verdicts


def test_a_detectors_rows_are_not_approved_by_rejecting_others(read):
    marks = read("start,end,Confidence,Verdict\n1,2,0.9,\n3,4,0.8,no")
    assert [mark.verdict for mark in marks] == [None, "no"]


def test_thousands_in_a_frequency(read):
    assert read("start;end;low;high\n0,5;1,25;2.800;4 700")[0].band_hz == (2800, 4700)


def test_a_column_for_each_class(read):
    marks = read("Starttime,Endtime,OWL,FROG,BAT\n1,2,POS,NEG,UNK")
    assert {m.label: m.verdict for m in marks} == {"OWL": "yes", "FROG": "no", "BAT": "unsure"}


@pytest.mark.parametrize(
    ("text", "option", "layout", "expected"),
    [
        (
            "here,there,x\n1,2,a",
            "--column start=HEADING",
            {"columns": parse_columns(["start=Here", "end=there"])},
            [(1, "", "yes")],
        ),
        (
            "call_start,song_start,end\n1,0,2",
            "--column start=HEADING",
            {"columns": {"start": "song_start"}},
            [(0, "", "yes")],
        ),
        (
            "start,end,laji\n1,2,a\n3,4,a\n5,6,b\n7,8,b",
            "--label-column 'laji'",
            {"label_column": "laji"},
            [(1, "a", "yes"), (3, "a", "yes"), (5, "b", "yes"), (7, "b", "yes")],
        ),
        (
            "start,end,label\n1,2,1\n3,4,0\n5,6,1",
            "--column 'verdict=label'",
            {"columns": {"verdict": "label"}},
            [(1, "", "yes"), (3, "", "no"), (5, "", "yes")],
        ),
        (
            "start,end,harmonics present\n1,2,yes\n3,4,no",
            "--column verdict=none",
            {"columns": {"verdict": "none"}},
            [(1, "", "yes"), (3, "", "yes")],
        ),
        (
            "Begin Time (s)\tEnd Time (s)\tBegin File\n1\t2\ta.wav\n63\t64\tb.wav",
            r"--column 'offset=Begin Time \(s\)'",
            {"columns": {"offset": "Begin Time (s)"}},
            [(1, "", "yes"), (63, "", "yes")],
        ),
    ],
)
def test_an_ambiguous_table_names_the_option_that_settles_it(read, text, option, layout, expected):
    with pytest.raises(InputError, match=f"table.csv: .*{option}"):
        read(text)
    assert [(mark.start, mark.label, mark.verdict) for mark in read(text, **layout)] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("1,5,2,5\n", "line 1: its commas may be decimal marks"),
        ("n/a\t2\n3\t4\n", "line 1: the start time 'n/a' is not a number"),
        ("start,end\n1,2\n3,", "line 3: the end time '' is not a number"),
        ("start,end\n2,1", "line 2: the end time 1 is before the start 2"),
        ("start,end\n1,2\n1:75,2:00", "line 3: the start time '1:75' is not a number"),
        ("start_frame,end_frame\n1,2", "no telling the unit of 'start_frame'"),
        ("start,end,low,high\n1,2,900,500", "line 2: the high frequency 500 is below"),
        ("start,end,Verdict\n1,2,yes\n3,4,yse", "line 3: 'yse' in Verdict is not yes"),
        ("start,end,A\n1,2,POS\n3,4,NEG\n5,6,PSO", "line 4: 'PSO' is not POS"),
        ("file,start,end\n,1,2\na.wav,1,2\nb.wav,1,2", "line 2: names no recording"),
        (praat([("", 1, 2, 0, 0, "a")])[:-30], "not a whole TextGrid"),
    ],
)
def test_a_bad_table_is_refused_in_one_line(read, text, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(text)


def test_a_recordings_name_holds_for_the_rows_below_it(read):
    marks = read("file,start,end\na.wav,1,2\n,3,4\nb.wav,1,2\n,5,6")
    assert [mark.recording for mark in marks] == ["a.wav", "a.wav", "b.wav", "b.wav"]


def test_joined_raven_tables_keep_their_own_times_and_selections(read):
    rows = "1\t1\t2\ta.wav\n2\t8\t9\ta.wav\n1\t1\t2\tb.wav\n"
    marks = read(f"Selection\tBegin Time (s)\tEnd Time (s)\tBegin File\n{rows}")
    assert spans(marks) == [(1, 2), (8, 9), (1, 2)]


@pytest.mark.parametrize(
    ("text", "channels"),
    [
        ("start,end,channel\n1,2,2\n3,4,", [2, None]),
        ("start,end,ch\n1,2,0\n3,4,1", [1, 2]),
        ("start,end,Channel\n1,2,Right", [2]),
        ("IN FILE,CHANNEL,OFFSET,DURATION\na.wav,1,1,1", [2]),
        ("Selection,Channel,Begin Time (s),End Time (s)\n1,1,1,2\n1,2,1,2\n2,2,3,4", [None, 2]),
    ],
)
def test_channels_count_from_one(read, text, channels):
    assert [mark.channel for mark in read(text)] == channels


def test_a_workbooks_time_cells_and_its_choice_of_sheets(tmp_path):
    book = openpyxl.Workbook()
    for sheet, start in ((book.active, 1), (book.create_sheet("May"), 2)):
        sheet.append(["start", "end"])
        sheet.append([time(0, start, 1, 500_000), timedelta(minutes=start, seconds=2)])
    book.save(path := tmp_path / "marks.xlsx")
    with pytest.raises(InputError, match="sheets 'Sheet', 'May'; choose one with --sheet"):
        read_marks(path)
    assert spans(read_marks(path, Layout(sheet="may")).marks) == [(121.5, 122)]
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="not readable as a workbook"):
        read_marks(path)


def test_a_dataframe_may_keep_its_columns_in_the_index():
    ends = pd.to_timedelta([2, 4], "s")
    frame = pd.DataFrame({"file": "a.wav", "start_time": [1e-5, 3], "end_time": ends})
    marks = read_marks(frame.assign(Q=["POS", "NEG"]).set_index(["file", "start_time"])).marks
    assert [(m.recording, m.start, m.end, m.verdict) for m in marks] == [
        ("a.wav", 1e-5, 2, "yes"),
        ("a.wav", 3, 4, "no"),
    ]


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["species", "start", "end"], ["owl", 1, 2], [None, 3, 4], ["frog", 5, 6]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path := tmp_path / "marks.xlsx")
    assert [mark.label for mark in read_marks(path).marks] == ["owl", "owl", "frog"]


@pytest.mark.parametrize("name", ["calls.json", "layer.SVL"])
def test_markup_is_refused_by_name_though_it_speaks_of_a_start_and_an_end(tmp_path, name):
    (path := tmp_path / name).write_text('{"annotation": [{"start_time": 1, "end_time": 2}]}')
    with pytest.raises(InputError, match="export the marks as a CSV"):
        read_marks(path)
