import csv
import io
import os

import crowsetta
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fiveshot.tables.exports import render_events
from fiveshot.tables.formats import Format
from fiveshot.tables.marks import read_marks

EVENTS = pd.DataFrame(
    {
        "Audiofilename": ["north/a.wav", "b.wav"],
        "Starttime": [1.5, 2.0],
        "Endtime": [1.75, 2.5],
        "Confidence": [0.9, 0.6],
        "Label": ["owl", "frog"],
        "Clip": ["clips/a_1.wav", ""],
        "LowFreq": [500.0, 100.0],
        "HighFreq": [900.0, 300.0],
        "PeakFreq": [700.0, float("nan")],
        "SNR": [-1.5, 12.0],
        "Channel": [2, None],
        "Path": ["/season/north/a.wav", "/season/b.wav"],
        "FileStart": [0, 60],
    }
)


def saved(folder, events, kind):
    (path := folder / f"found{kind.suffix}").write_bytes(render_events(events, kind))
    return path


def test_a_csv_is_plain_ascii_with_the_old_columns_first():
    assert render_events(EVENTS, Format.CSV).decode("ascii").splitlines() == [
        "Audiofilename,Starttime,Endtime,Confidence,Label,LowFreq,HighFreq,PeakFreq,SNR,Channel,Clip",
        "north/a.wav,1.500000,1.750000,0.900,owl,500.0,900.0,700.0,-1.5,2,clips/a_1.wav",
        "b.wav,2.000000,2.500000,0.600,frog,100.0,300.0,,12.0,,",
    ]


def test_accents_are_marked_for_excel_and_a_latin_1_name_is_legible():
    events = EVENTS.assign(Label="Grünspecht")
    events["Audiofilename"] = pd.Series([os.fsdecode(b"for\xeat.wav")] * 2, dtype=object)
    content = render_events(events, Format.CSV)
    assert content.startswith(b"\xef\xbb\xbf")
    table = pd.read_csv(io.BytesIO(content))
    assert table.loc[0, ["Audiofilename", "Label"]].tolist() == ["forêt.wav", "Grünspecht"]
    assert render_events(events, Format.RAVEN).startswith(b"Selection")


def test_other_readers_agree_and_raven_is_told_where_the_sound_is(tmp_path):
    table = crowsetta.formats.bbox.Raven.from_file(path := saved(tmp_path, EVENTS, Format.RAVEN))
    assert [(b.onset, b.offset, b.low_freq, b.label) for b in table.to_bbox()] == [
        (1.5, 1.75, 500, "owl"),
        (62, 62.5, 100, "frog"),
    ]
    assert pd.read_csv(path, sep="\t")["Begin Path"].tolist() == EVENTS["Path"].tolist()
    labels = crowsetta.formats.bbox.AudBBox.from_file(saved(tmp_path, EVENTS, Format.AUDACITY))
    assert [(b.onset, b.high_freq) for b in labels.to_bbox()] == [(1.5, 900), (2, 300)]


@pytest.mark.parametrize("kind", Format)
def test_no_events_are_a_table_too(kind):
    assert render_events(EVENTS[:0], kind).count(b"\n") == (kind is not Format.AUDACITY)


@pytest.mark.parametrize("kind", [Format.CSV, Format.RAVEN])
@settings(max_examples=40)
@given(start=st.text("=+-@'", max_size=3), rest=st.text("a1é鳥,;\"' =(", max_size=6))
def test_text_stays_text_and_reads_back(tmp_path_factory, kind, start, rest):
    label, name = f"{start}{rest}z".strip(), f"{start}x.wav"
    events = EVENTS.assign(Label=label, Audiofilename=name).drop(columns="Path")
    path = saved(tmp_path_factory.getbasetemp(), events, kind)
    lines = path.read_text("utf-8-sig").splitlines()
    cells = [c for row in csv.reader(lines, delimiter=",\t"[kind is Format.RAVEN]) for c in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == ["-1.5"]
    assert [(m.recording, m.start, m.label) for m in read_marks(path).marks] == [
        (name, 1.5, label),
        (name, 2, label),
    ]
