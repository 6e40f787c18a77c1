"""Events as a CSV, a Raven selection table or Audacity labels."""

from collections.abc import Iterable

import pandas as pd

from fiveshot.tables.formats import Format
from fiveshot.tables.labels import UNLABELLED
from fiveshot.tables.names import as_cell, legible

FIRST_COLUMNS = ["Audiofilename", "Starttime", "Endtime", "Confidence", "Label"]
MEASUREMENTS = ["LowFreq", "HighFreq", "PeakFreq", "SNR", "Channel"]
NOT_WRITTEN = ["Path", "FileStart"]
DECIMALS = {"Starttime": 6, "Endtime": 6, "Confidence": 3, "Channel": 0} | dict.fromkeys(
    ["LowFreq", "HighFreq", "PeakFreq", "SNR"], 1
)
RAVEN_HEADINGS = {"PeakFreq": "Peak Freq (Hz)", "SNR": "SNR (dB)"}


def render_events(events: pd.DataFrame, kind: Format) -> bytes:
    """The bytes of the table. Only Audiofilename, Starttime and Endtime must be there.

    Times and frequencies are the file's own. For Raven, `events` may also have Path (the recording
    to open) and FileStart (the seconds of the files before it).
    """
    events = events.reset_index(drop=True)
    if kind is Format.CSV:
        return render_table(events[_ordered(events)])
    return legible(_raven(events) if kind is Format.RAVEN else _audacity(events)).encode()


def render_table(table: pd.DataFrame) -> bytes:
    """Any table as a CSV in which text stays text."""
    cells = pd.DataFrame({name: _cells(table, name) for name in table.columns})
    text = legible(cells.to_csv(index=False, lineterminator="\n"))
    # Without this mark Excel takes accents for Windows-1252. ASCII is spared it, for plain readers.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _fixed(numbers: pd.Series, decimals: int) -> pd.Series:
    return numbers.astype(float).map(f"{{:.{decimals}f}}".format).replace("nan", "")


def _cells(events: pd.DataFrame, name: str) -> pd.Series:
    values = events[name]
    if name in DECIMALS:
        return _fixed(values, DECIMALS[name])
    texts = values.astype(object).where(values.notna(), "").map(str)
    return texts if pd.api.types.is_numeric_dtype(values) else texts.map(as_cell)


def _ordered(events: pd.DataFrame) -> list[str]:
    known = [name for name in FIRST_COLUMNS + MEASUREMENTS if name in events]
    return known + [name for name in events.columns if name not in known + NOT_WRITTEN]


def _tab_separated(rows: Iterable[Iterable[object]]) -> str:
    # Neither Raven nor Audacity knows quoting, so a cell cannot hold a tab or a line break.
    spaces = str.maketrans("\t\r\n", "   ")
    return "".join("\t".join(str(cell).translate(spaces) for cell in row) + "\n" for row in rows)


def _column(events: pd.DataFrame, name: str, default: object) -> pd.Series:
    values = events.reindex(columns=[name])[name].astype(object)
    return values.where(values.notna() & (values != ""), default)


def _raven(events: pd.DataFrame) -> str:
    file_start = _column(events, "FileStart", 0)
    names = events["Audiofilename"].map(lambda name: as_cell(str(name).rpartition("/")[2]))
    table = pd.DataFrame(
        {
            "Selection": range(1, len(events) + 1),
            "View": "Spectrogram 1",
            "Channel": _fixed(_column(events, "Channel", 1), 0),
            "Begin Time (s)": _fixed(events["Starttime"] + file_start, 6),
            "End Time (s)": _fixed(events["Endtime"] + file_start, 6),
            "Low Freq (Hz)": _fixed(_column(events, "LowFreq", 0), 1),
            "High Freq (Hz)": _fixed(_column(events, "HighFreq", 0), 1),
            "Begin File": names,
            "File Offset (s)": _cells(events, "Starttime"),
        }
    )
    if "Confidence" in events:
        table["Confidence"] = _cells(events, "Confidence")
    table["Annotation"] = _column(events, "Label", UNLABELLED).map(str).map(as_cell)
    if "Path" in events:
        table["Begin Path"] = _cells(events, "Path")
    for name in _ordered(events):
        if name not in (*FIRST_COLUMNS, "LowFreq", "HighFreq", "Channel"):
            table[RAVEN_HEADINGS.get(name, name)] = _cells(events, name)
    return _tab_separated([table.columns, *table.itertuples(index=False)])


def _audacity(events: pd.DataFrame) -> str:
    rows: list[list[object]] = []
    for start, end, label, low, high in zip(
        events["Starttime"],
        events["Endtime"],
        _column(events, "Label", UNLABELLED),
        _column(events, "LowFreq", 0),
        _column(events, "HighFreq", 0),
        strict=True,
    ):
        rows.append([f"{start:.6f}", f"{end:.6f}", label])
        if high > low:
            rows.append(["\\", f"{low:.6f}", f"{high:.6f}"])
    return _tab_separated(rows)
