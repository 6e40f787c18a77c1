"""What a person can say about a table that would otherwise be ambiguous."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from fiveshot.core.errors import InputError

NO_COLUMN = "none"


class Role(StrEnum):
    """What a column can mean."""

    START = "start"
    END = "end"
    DURATION = "duration"
    OFFSET = "offset"
    """The start within its file, where start and end run on from one file to the next."""
    LOW = "low"
    HIGH = "high"
    LABEL = "label"
    VERDICT = "verdict"
    FILE = "file"
    FOLDER = "folder"
    CHANNEL = "channel"
    CONFIDENCE = "confidence"


class FrequencyUnit(StrEnum):
    HZ = "hz"
    KHZ = "khz"


@dataclass(frozen=True, kw_only=True)
class Layout:
    label_column: str | None = None
    """Short for `columns={"label": ...}`."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The heading that has each role, or "none" where no column has it."""
    sheet: str | None = None
    """The sheet of a workbook, or the tier of a TextGrid."""
    frequency_unit: str | None = None

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.columns) - set(Role)):
            raise InputError(f"--column: there is no role {unknown[0]!r}; use {', '.join(Role)}")
        if self.frequency_unit and self.frequency_unit.lower() not in set(FrequencyUnit):
            raise InputError(f"--frequency-unit: {self.frequency_unit!r} is neither Hz nor kHz")

    def heading(self, role: Role) -> str | None:
        """The heading that the person gave for this role."""
        return self.columns.get(role, self.label_column if role is Role.LABEL else None)


def parse_columns(choices: Iterable[str] | None) -> dict[str, str]:
    """The values of `--column`, each ROLE=HEADING."""
    columns = {}
    for choice in choices or ():
        role, _, heading = choice.partition("=")
        if not heading:
            raise InputError(f"--column {choice}: write ROLE=HEADING, such as start=Onset")
        columns[role.strip().lower()] = heading
    return columns
