"""Gives each column of a table its role. What the person names is never second-guessed."""

from collections.abc import Callable, Container, Sequence
from functools import partial

from fiveshot.core.errors import InputError
from fiveshot.tables import choices
from fiveshot.tables.column import Column
from fiveshot.tables.layout import NO_COLUMN, Layout, Role
from fiveshot.tables.names import key
from fiveshot.tables.sheets import NAMING_ADVICE, NotATable, Sheet


class Columns:
    def __init__(self, sheet: Sheet, layout: Layout, stems: Container[str]) -> None:
        self._sheet, self._stems = sheet, stems
        self.all = [Column(at, title, sheet.rows) for at, title in enumerate(sheet.header)]
        self._given = {r: self._titled(title) for r in Role if (title := layout.heading(r))}
        self._free = [c for c in self.all if c.title and c not in self._given.values()]
        try:
            self._choose_times()
            self._choose_places()
            self._choose_meanings()
        except choices.Ambiguous as doubt:
            raise InputError(f"{sheet.origin}: {doubt}") from None

    @property
    def used(self) -> list[str]:
        """The headings that are read, in the table's order."""
        return [column.title for column in self.all if column.title and column not in self._free]

    def has_title(self, title: str) -> bool:
        return any(key(column.title) == title for column in self.all)

    def _choose_times(self) -> None:
        # Where times run on from file to file, Raven adds the start within each.
        self.offset = self._take(Role.OFFSET, choices.time)
        self._free += filter(None, [self.offset])
        start = self._take(Role.START, choices.time)
        self.end = self.duration = None
        if start and not self._given.get(Role.DURATION):
            self.end = self._take(Role.END, partial(choices.time, like=start))
        if start and not self.end:
            self.duration = self._take(Role.DURATION, partial(choices.time, like=start))
        if not start or not (self.end or self.duration):
            raise NotATable(
                f"{self._sheet.origin}: no columns hold a start and an end in seconds; it has"
                f" {', '.join(self._sheet.header)}; {NAMING_ADVICE}"
            )
        self.start = start
        self._claim([self.offset])

    def _choose_places(self) -> None:
        self.low, self.high = (self._take(role, choices.numeric) for role in (Role.LOW, Role.HIGH))
        if not (self.low and self.high):
            self._free += filter(None, [self.low, self.high])
        self.channel = self._take(Role.CHANNEL, choices.channel)
        self.file = self._take(Role.FILE, partial(choices.file, stems=self._stems))
        self.folders = [*filter(None, [self._given.get(Role.FOLDER)])]
        if self.file and Role.FOLDER not in self._given:
            self.folders = choices.folders(self._free, self.file)
            self._claim(self.folders)

    def _choose_meanings(self) -> None:
        self.classes = list(filter(choices.is_class, self._free))
        self._claim(self.classes)
        self.verdict = self._take(Role.VERDICT, choices.verdict)
        self.confidence = self._take(Role.CONFIDENCE, choices.numeric)
        self.label = self._take(Role.LABEL, choices.label)
        if not (self.label or self.classes or Role.LABEL in self._given):
            choices.refuse_unknown_groups(self._free)
        # Kaleidoscope's MANUAL ID may be filled only where a person overrules its AUTO ID.
        self.automatic_label = None
        if self.label and self.label.heading.has("manual") and Role.LABEL not in self._given:
            self.automatic_label = self._take(Role.LABEL, choices.label)

    def _take(
        self, role: Role, choose: Callable[[list[Column], Role], Column | None]
    ) -> Column | None:
        column = self._given[role] if role in self._given else choose(self._free, role)
        self._claim([column])
        return column

    def _claim(self, columns: Sequence[Column | None]) -> None:
        self._free = [column for column in self._free if column not in columns]

    def _titled(self, title: str) -> Column | None:
        for spelling in (str, key, _letters):
            for column in self.all:
                if spelling(column.title) == spelling(title):
                    return column
        if key(title) == NO_COLUMN:
            return None
        found = ", ".join(self._sheet.header)
        raise InputError(f"{self._sheet.origin}: has no column {title!r}; it has {found}")


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, key(title))) or title
