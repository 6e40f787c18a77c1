"""Detections as a CSV, a Raven selection table or Audacity labels."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from fiveshot.core.outputs import write_text
from fiveshot.tables.formats import Format


def _as_cells(texts: pd.Series) -> pd.Series:
    """Spreadsheets run a cell that starts like a formula, unless it starts with an apostrophe."""
    return texts.astype(str).str.replace(r"^(?=\s*[=+\-@])", "'", regex=True)


def _one_line(texts: pd.Series) -> pd.Series:
    return texts.astype(str).str.replace(r"[\t\r\n]", " ", regex=True)


def _seconds(times: pd.Series) -> pd.Series:
    return times.map("{:.6f}".format)


def _tab_separated(rows: list[list[object]]) -> str:
    # Neither Raven nor Audacity knows quoting.
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def _csv(events: pd.DataFrame) -> str:
    table = pd.DataFrame(
        {
            "Audiofilename": _as_cells(events["Audiofilename"]),
            "Starttime": _seconds(events["Starttime"]),
            "Endtime": _seconds(events["Endtime"]),
            "Confidence": events["Confidence"].map("{:.3f}".format),
        }
    )
    if "Label" in events:
        table["Label"] = _as_cells(events["Label"])
    return table.to_csv(index=False, lineterminator="\n")


def _labels(events: pd.DataFrame) -> pd.Series:
    labels = events.get("Label", pd.Series("", events.index))
    return _one_line(labels).replace("", "detection")


def _raven(events: pd.DataFrame) -> str:
    file_start = events.get("FileStart", 0)
    table = pd.DataFrame(
        {
            "Selection": range(1, len(events) + 1),
            "View": "Spectrogram 1",
            "Channel": events["Channel"],
            "Begin Time (s)": _seconds(events["Starttime"] + file_start),
            "End Time (s)": _seconds(events["Endtime"] + file_start),
            "Low Freq (Hz)": events["LowFreq"].map("{:.1f}".format),
            "High Freq (Hz)": events["HighFreq"].map("{:.1f}".format),
            "Begin File": _as_cells(
                _one_line(events["Audiofilename"]).str.replace(r".*/", "", regex=True)
            ),
            "File Offset (s)": _seconds(events["Starttime"]),
            "Confidence": events["Confidence"].map("{:.3f}".format),
            "Annotation": _as_cells(_labels(events)),
        }
    )
    if "Path" in events:
        table["Begin Path"] = _one_line(events["Path"])
    return _tab_separated([list(table.columns), *table.to_numpy().tolist()])


def _audacity(events: pd.DataFrame) -> str:
    rows: list[list[object]] = []
    for label, event in zip(_labels(events), events.itertuples(), strict=True):
        rows.append([f"{event.Starttime:.6f}", f"{event.Endtime:.6f}", label])
        rows.append(["\\", f"{event.LowFreq:.6f}", f"{event.HighFreq:.6f}"])
    return _tab_separated(rows)


WRITERS: dict[Format, Callable[[pd.DataFrame], str]] = {
    Format.CSV: _csv,
    Format.RAVEN: _raven,
    Format.AUDACITY: _audacity,
}


def write_events(path: Path, events: pd.DataFrame, kind: Format) -> None:
    write_text(path, WRITERS[kind](events.reset_index(drop=True)))
