"""Each row's frequency bounds, in Hz, from tables that may not say whether they mean kHz."""

from dataclasses import replace
from statistics import median

from fiveshot.core.errors import InputError
from fiveshot.tables.cells import THOUSANDS_OR_DECIMAL, Row
from fiveshot.tables.column import Column, number, text
from fiveshot.tables.columns import Columns
from fiveshot.tables.layout import FrequencyUnit
from fiveshot.tables.mark import Mark

# Half of the highest sample rate in use.
HIGHEST_KHZ = 250
# No call lies wholly below this, and none is shorter than this many of its own cycles.
LOWEST_HZ, FEWEST_CYCLES = 12, 5
# Kaleidoscope and warbleR are known by these headings. Their small numbers are kHz.
KHZ_PROGRAM_TITLES = ("in file", "selec")


def band(row: Row, columns: Columns) -> tuple[float, float] | None:
    """In the table's own unit."""
    low = _frequency(row, columns.low, "low frequency")
    high = _frequency(row, columns.high, "high frequency")
    if 0 < high < low:
        raise InputError(row.problem(f"the high frequency {high:g} is below the low {low:g}"))
    # Audacity writes -1 for a bound that is not set.
    return (max(low, 0), high) if high > low and high > 0 else None


def _frequency(row: Row, column: Column | None, meaning: str) -> float:
    """Among numbers with decimal points, 2,800 is thousands of Hz."""
    cell = text(row, column)
    is_grouped = THOUSANDS_OR_DECIMAL.fullmatch(cell) and row.decimal_marks == {".", ","} - {
        cell[-4]
    }
    if is_grouped and column and not column.heading.has("khz"):
        return float(cell[:-4] + cell[-3:])
    return number(row, column, meaning)


def in_hz(marks: list[Mark], columns: Columns, given_unit: str | None) -> list[Mark]:
    tops = [(mark.band_hz[1], mark.end - mark.start) for mark in marks if mark.band_hz]
    if not (tops and columns.high):
        return marks
    unit = (given_unit or next(filter(columns.high.heading.has, FrequencyUnit), "")).lower()
    if unit == FrequencyUnit.HZ or (not unit and max(tops)[0] > HIGHEST_KHZ):
        return marks
    if (
        unit
        or any(map(columns.has_title, KHZ_PROGRAM_TITLES))
        or median(top for top, _ in tops) < LOWEST_HZ
        or median(top * seconds for top, seconds in tops) < FEWEST_CYCLES
    ):
        return [replace(mark, band_hz=mark.band_hz and _from_khz(*mark.band_hz)) for mark in marks]
    return [replace(mark, band_may_be_khz=True) for mark in marks]


def _from_khz(low: float, high: float) -> tuple[float, float]:
    return round(1000 * low, 6), round(1000 * high, 6)
