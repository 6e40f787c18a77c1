"""Which column of a table has which role, from its heading and from what it holds."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from fiveshot.core.errors import InputError
from fiveshot.tables.headings import understood
from fiveshot.tables.layout import NO_COLUMN, Layout, Role
from fiveshot.tables.names import is_missing, is_sound_file, key
from fiveshot.tables.quantities import is_number, is_time
from fiveshot.tables.sheets import NotATable, Sheet
from fiveshot.tables.verdicts import CLASS_VERDICTS, answered


class Columns:
    """Each role's position in the header, or None."""

    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self._sheet, self._layout = sheet, layout
        self._headings = [understood(heading) for heading in sheet.header]
        self._values = cache(self._count_values)
        self._free = [column for column, heading in enumerate(sheet.header) if heading]
        self._given = {role: self._named(role) for role in Role if layout.heading(role)}
        self._used: dict[str, list[int]] = {}
        self._free = [column for column in self._free if column not in self._given.values()]

        start = self._take(Role.START, self._time)
        self.end = self._take(Role.END, self._time) if Role.DURATION not in self._given else None
        self.duration = self._take(Role.DURATION, self._time) if self.end is None else None
        if start is None or (self.end is None and self.duration is None):
            raise NotATable(
                f"{sheet.origin}: no columns hold a start and an end time; it has"
                f" {', '.join(sheet.header)}; name them with --column start=HEADING"
                " --column end=HEADING"
            )
        self.start = start
        self.offset = self._take(Role.OFFSET, self._numeric)
        self.low, self.high = (self._take(role, self._numeric) for role in (Role.LOW, Role.HIGH))
        self.file = self._take(Role.FILE, self._file)
        self.folders = self._folders()
        self.channel = self._take(Role.CHANNEL, self._numeric)
        self.classes = self._classes()
        self.verdict = self._take(Role.VERDICT, self._verdict)
        self.confidence = self._take(Role.CONFIDENCE, self._numeric)
        self.label = self._take(Role.LABEL, self._label)
        # Kaleidoscope's MANUAL ID is filled only where a person overrules its AUTO ID.
        is_manual = self.label is not None and self._headings[self.label].has("manual")
        self.automatic_label = next(iter(self._fitting(Role.LABEL)), None) if is_manual else None

    @property
    def used(self) -> list[str]:
        """The headings that were read, in the table's order."""
        columns = {column for columns in self._used.values() for column in columns}
        return [self._sheet.header[column] for column in sorted(columns)]

    def _count_values(self, column: int) -> Counter[str]:
        counts = Counter(row.text(column) for row in self._sheet.rows)
        return Counter({cell: count for cell, count in counts.items() if not is_missing(cell)})

    def _mostly(self, column: int, test: Callable[[str], object]) -> bool:
        values = self._values(column)
        return 2 * sum(count for cell, count in values.items() if test(cell)) > values.total()

    def _named(self, role: Role) -> int | None:
        name = self._layout.heading(role) or ""
        for same in (str, key, _letters):
            for column, heading in enumerate(self._sheet.header):
                if same(heading) == same(name):
                    return column
        if key(name) == NO_COLUMN:
            return None
        found = ", ".join(self._sheet.header)
        raise InputError(f"{self._sheet.origin}: has no column {name!r}; it has {found}")

    def _take(self, role: Role, find: Callable[[Role], int | None]) -> int | None:
        column = self._given[role] if role in self._given else find(role)
        if column is not None:
            self._use(role, [column])
        return column

    def _use(self, role: str, columns: list[int]) -> list[int]:
        self._used[role] = columns
        self._free = [column for column in self._free if column not in columns]
        return columns

    def _fitting(self, role: Role) -> dict[int, float]:
        """The free columns whose heading could mean this role, with the least doubtful first."""
        doubts = {column: self._headings[column].doubt(role) for column in self._free}
        fitting = {column: doubt for column, doubt in doubts.items() if doubt is not None}
        return dict(sorted(fitting.items(), key=lambda item: item[1]))

    def _time(self, role: Role) -> int | None:
        fitting = self._fitting(role)
        timed = [column for column in fitting if self._mostly(column, is_time)]
        if not timed:
            # A column that is plainly named is kept, so that its first bad cell is reported.
            return next((column for column, doubt in fitting.items() if doubt == 0), None)
        tied = [column for column in timed if fitting[column] == fitting[timed[0]]]
        tied = [column for column in tied if self._headings[column].seconds_per_unit == 1] or tied
        in_seconds = [column for column in tied if self._headings[column].has("seconds")]
        best, *rivals = in_seconds or tied
        if any(self._values(rival) != self._values(best) for rival in rivals):
            names = " or ".join(repr(self._sheet.header[column]) for column in [best, *rivals])
            raise InputError(
                f"{self._sheet.origin}: the {role} could be {names}; choose with"
                f" --column {role}=HEADING"
            )
        return best

    def _numeric(self, role: Role) -> int | None:
        return next((c for c in self._fitting(role) if self._mostly(c, is_number)), None)

    def _file(self, role: Role) -> int | None:
        """Names of sound files are known by their endings, whatever stands above them."""
        fitting = self._fitting(role)
        columns = [
            column
            for column in self._free
            if self._mostly(column, is_sound_file) and not self._headings[column].has("out")
        ]
        named = [column for column in fitting if self._values(column)]
        if not columns or (named and all(self._headings[c].has("clip") for c in columns)):
            return next(iter(named), None)

        def merit(column: int) -> tuple[bool, ...]:
            has_folders = self._mostly(column, lambda cell: "/" in cell or "\\" in cell)
            return column in fitting, not self._headings[column].has("clip", "end"), has_folders

        return max(columns, key=merit)

    def _folders(self) -> list[int]:
        """Columns that tell apart recordings with one name, such as INDIR and FOLDER, or Site."""
        if Role.FOLDER in self._given or self.file is None:
            given = self._given.get(Role.FOLDER)
            return self._use(Role.FOLDER, [] if given is None else [given])
        sites = [c for c in self._free if self._headings[c].has("site")][:1]
        if self._mostly(self.file, lambda cell: "/" in cell or "\\" in cell):
            sites = []
        return self._use(Role.FOLDER, sorted(self._fitting(Role.FOLDER)) or sites)

    def _classes(self) -> list[int]:
        """The challenge's columns of POS, NEG and UNK, each headed by the name of its class."""

        def is_class(column: int) -> bool:
            heading, values = self._headings[column], self._values(column)
            if heading.has("verdict", "checked") and not heading.besides("verdict", "checked"):
                return False
            is_judged = any(cell.lower() in ("pos", "neg") for cell in values)
            if heading.doubt(Role.LABEL) is not None:
                return is_judged and all(cell.lower() in CLASS_VERDICTS for cell in values)
            if is_judged:
                return self._mostly(column, lambda cell: cell.lower() in CLASS_VERDICTS)
            return set(values) == {"UNK"} and not heading.has("aside")

        return self._use("classes", list(filter(is_class, self._free)))

    def _verdict(self, role: Role) -> int | None:
        for column, doubt in self._fitting(role).items():
            if self._values(column) and (doubt == 0 or self._mostly(column, answered)):
                return column
        checked = (column for column in self._free if self._headings[column].has("checked"))
        return next((c for c in checked if self._mostly(c, answered) and self._varies(c)), None)

    def _varies(self, column: int) -> bool:
        values = self._values(column)
        return len(values) > 1 or values.total() < len(self._sheet.rows)

    def _label(self, role: Role) -> int | None:
        def merit(column: int) -> tuple[bool, bool]:
            is_full = 2 * self._values(column).total() > len(self._sheet.rows)
            return not self._mostly(column, is_number), is_full or self._headings[column].has(
                "manual"
            )

        if named := [column for column in self._fitting(role) if self._may_be_labels(column)]:
            return max(named, key=merit)
        if not self.classes:
            self._refuse_unknown_groups(self._free)
        return None

    def _may_be_labels(self, column: int) -> bool:
        """Numbers are labels only under a plain heading: "Call" or "Tag" may count or identify."""
        heading = self._headings[column]
        if not self._mostly(column, is_number):
            return bool(self._values(column))
        plain = ("annotation", "label", "species", "class", "type")
        return heading.has(*plain) and not heading.besides(*plain, "event", "id")

    def _refuse_unknown_groups(self, columns: Iterable[int]) -> None:
        for column in columns:
            counts = Counter(map(key, self._values(column).elements()))
            is_grouping = sum(count > 1 for count in counts.values()) > 1
            is_known = self._headings[column].has("aside", "site", "clock", "time", "channel", "id")
            if is_grouping and not is_known and not self._mostly(column, _is_number_or_answer):
                heading, (first, second, *_) = self._sheet.header[column], counts
                raise InputError(
                    f"{self._sheet.origin}: the column {heading!r} ({first!r}, {second!r}) may"
                    f" hold labels; give --label-column {heading!r} if it does, and"
                    f" --label-column {NO_COLUMN} if all rows are one sound"
                )


def _is_number_or_answer(cell: str) -> bool:
    return cell[0].isdigit() or is_number(cell) or answered(cell) is not None


def _letters(heading: str) -> str:
    return "".join(filter(str.isalnum, key(heading))) or heading
