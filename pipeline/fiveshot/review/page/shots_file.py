"""The table that `fiveshot mark` writes. It is the person's work, so nothing in it is lost.

Each edit reads the file afresh and changes one row. What another tab or a text editor added in
the meantime stays, as do further columns and the rows of other recordings.
"""

import csv
import io
import threading
from dataclasses import dataclass
from pathlib import Path

from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_text
from fiveshot.tables.names import as_cell, from_cell, is_missing

COLUMNS = ["Audiofilename", "Starttime", "Endtime", "Label", "LowFreq", "HighFreq", "Channel"]


@dataclass(frozen=True)
class Shot:
    """In the file's own time and frequency, as every table is."""

    name: str
    start: float
    end: float
    label: str
    band_hz: tuple[float, float] | None

    @property
    def cells(self) -> list[str]:
        band = [f"{hz:.1f}" for hz in self.band_hz] if self.band_hz else ["", ""]
        times = [f"{self.start:.6f}", f"{self.end:.6f}"]
        label = "" if is_missing(self.label.strip()) else self.label.strip()
        return [as_cell(self.name), *times, as_cell(label), *band]


class ShotsFile:
    def __init__(self, path: Path, channel: int | None = None) -> None:
        self.path, self._channel, self._lock = path, str(channel or ""), threading.Lock()
        self._read()

    def shots(self) -> list[Shot]:
        """Those of this channel."""
        return [shot for _, shot in self._read()[1] if shot]

    def edit(self, before: Shot | None, after: Shot | None) -> None:
        with self._lock:
            header, entries = self._read()
            rows, known = [row for row, _ in entries], [s and s.cells for _, s in entries]
            if before is None:
                if after and after.cells not in known:
                    rows.append([*after.cells, self._channel] + [""] * (len(header) - len(COLUMNS)))
            elif before.cells not in known:
                raise InputError("That box was changed elsewhere. This is how it is now.")
            elif after:
                rows[known.index(before.cells)][: len(after.cells)] = after.cells
            else:
                del rows[known.index(before.cells)]
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows([header, *rows])
            write_text(self.path.resolve(), text.getvalue())

    def _read(self) -> tuple[list[str], list[tuple[list[str], Shot | None]]]:
        """The header, and each row with its shot."""
        if not self.path.exists():
            return COLUMNS, []
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                header, *rows = list(csv.reader(file)) or [COLUMNS]
        except (UnicodeDecodeError, csv.Error):
            header, rows = [], []
        if header[: len(COLUMNS)] != COLUMNS:
            raise InputError(
                f"{self.path}: is not laid out as `fiveshot mark` writes it, and is left alone;"
                " name another file"
            )
        return header, [(row, self._shot(row, number)) for number, row in enumerate(rows, 2)]

    def _shot(self, row: list[str], number: int) -> Shot | None:
        name, start, end, label, low, high, channel = (row + [""] * len(COLUMNS))[: len(COLUMNS)]
        if not any(row) or channel.strip() != self._channel:
            return None
        try:
            band_hz = (float(low), float(high)) if low or high else None
            shot = Shot(from_cell(name), float(start), float(end), from_cell(label), band_hz)
        except ValueError:
            raise InputError(
                f"{self.path}, row {number}: a time or a frequency is no number"
            ) from None
        if not 0 <= shot.start < shot.end < 1e8 or not all(0 <= hz < 1e8 for hz in band_hz or ()):
            raise InputError(f"{self.path}, row {number}: its times or frequencies make no box")
        return shot
