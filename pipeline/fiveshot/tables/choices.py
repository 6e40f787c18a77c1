"""Chooses the column for a role, by heading and content. A real doubt is left to the person."""

from collections import Counter
from collections.abc import Container

from fiveshot.core.errors import InputError
from fiveshot.tables.column import Column
from fiveshot.tables.layout import NO_COLUMN, Role
from fiveshot.tables.names import is_sound_file, key
from fiveshot.tables.quantities import SIDES, is_number, is_time
from fiveshot.tables.verdicts import CLASS_VERDICTS, Verdict, answered

_PLAIN_LABELS = ("annotation", "label", "species", "class", "type")


class Ambiguous(InputError):
    """Its message lacks the table's name."""


def fitting(columns: list[Column], role: Role) -> dict[Column, float]:
    """Those whose heading could mean this role, with the least doubtful first."""
    doubts = ((column, column.heading.doubt(role)) for column in columns)
    return dict(sorted(((c, d) for c, d in doubts if d is not None), key=lambda pair: pair[1]))


def time(columns: list[Column], role: Role, like: Column | None = None) -> Column | None:
    """An end is of the same thing as its start, which is `like`, wherever there is a choice."""
    doubts = fitting(columns, role)
    timed = [column for column in doubts if column.mostly(is_time)]
    if not timed:
        # The reader names the bad cells of a column that holds any time at all.
        return next((c for c in doubts if not c.values or any(map(is_time, c.values))), None)
    alike = [c for c in timed if like and c.heading.subject == like.heading.subject]
    timed = [column for column in alike if not column.heading.has("clock", "samples")] or timed
    tied = [column for column in timed if doubts[column] == doubts[timed[0]]]
    tied = [column for column in tied if column.heading.seconds_per_unit == 1] or tied
    best, *rivals = [column for column in tied if column.heading.has("seconds")] or tied
    if any(rival.values != best.values for rival in rivals):
        titles = " or ".join(repr(column.title) for column in [best, *rivals])
        raise Ambiguous(f"the {role} could be {titles}; choose with --column {role}=HEADING")
    return best


def numeric(columns: list[Column], role: Role) -> Column | None:
    return next((column for column in fitting(columns, role) if column.mostly(is_number)), None)


def channel(columns: list[Column], role: Role) -> Column | None:
    sided = (c for c in fitting(columns, role) if c.mostly(lambda cell: key(cell) in SIDES))
    return numeric(columns, role) or next(sided, None)


def file(columns: list[Column], role: Role, stems: Container[str] = ()) -> Column | None:
    """Sound files are known under any heading by their endings, or by the `stems` of known ones."""
    # Raven has a Begin File, but a "recording start" is a time.
    named = [
        column
        for column in fitting(columns, role)
        if column.values and not (column.heading.has("start") and column.mostly(is_time))
    ]
    named += [column for column in columns if _names_any(column, stems)]
    sounds = [c for c in columns if not c.heading.has("out") and c.mostly(is_sound_file)]
    if not sounds or (named and all(column.heading.has("clip") for column in sounds)):
        return next(iter(named), None)

    def merit(column: Column) -> tuple[bool, ...]:
        return column in named, not column.heading.has("clip", "end"), _holds_paths(column)

    return max(sounds, key=merit)


def folders(columns: list[Column], file: Column) -> list[Column]:
    """Those that tell apart recordings with one name, such as INDIR and FOLDER, or Site."""
    if named := [column for column in columns if column.heading.doubt(Role.FOLDER) is not None]:
        return named
    sites = (
        c for c in columns if c.heading.has("site") and not c.heading.besides("site", "id", "name")
    )
    return [] if _holds_paths(file) else list(sites)[:1]


def _names_any(column: Column, stems: Container[str]) -> bool:
    """A recording may be named after its species or its site, so those columns do not count."""
    if column.heading.doubt(Role.LABEL) is not None or column.heading.has(
        "site", "aside", "remark"
    ):
        return False
    return not column.mostly(is_time) and any(key(cell) in stems for cell in column.values)


def _holds_paths(column: Column) -> bool:
    return column.mostly(lambda cell: "/" in cell or "\\" in cell)


def is_class(column: Column) -> bool:
    """Whether it is one of the challenge's columns of POS, NEG and UNK."""
    heading, said = column.heading, {cell.lower() for cell in column.values}
    if heading.doubt(Role.VERDICT) == 0 or heading.has("checked"):
        return False
    if key(column.title) == "q":
        return not said.isdisjoint(CLASS_VERDICTS)
    if said.isdisjoint(("pos", "neg")):
        return set(column.values) == {"UNK"} and not heading.has("aside", "remark")
    if heading.doubt(Role.LABEL) is not None:
        return said <= set(CLASS_VERDICTS)
    return column.mostly(lambda cell: cell.lower() in CLASS_VERDICTS)


def verdict(columns: list[Column], role: Role) -> Column | None:
    for column, doubt in fitting(columns, role).items():
        if (
            doubt == 0
            and column.values
            and (column.mostly(answered) or column.heading.has("verdict"))
        ):
            return column
        # "Owl present" is a verdict, and "Harmonics present" is none.
        if column.mostly(answered) and Verdict.NO in map(answered, column.values):
            raise Ambiguous(
                f"the column {column.title!r} may say which rows are the sound; give --column"
                f" 'verdict={column.title}' if it does, and --column verdict={NO_COLUMN} if not"
            )
    checked = (c for c in columns if c.heading.has("checked") and c.mostly(answered))
    return next((c for c in checked if len(c.values) > 1 or c.share_filled < 1), None)


def label(columns: list[Column], role: Role) -> Column | None:
    def merit(column: Column) -> tuple[bool, ...]:
        if column.mostly(is_number):
            # crowsetta numbers its annotations.
            return False, len(column.values) > 1, not column.heading.has("annotation")
        return True, column.share_filled > 0.5 or column.heading.has("manual")

    best = max(filter(_may_be_labels, fitting(columns, role)), key=merit, default=None)
    if best and set(best.values) == {"0", "1"} and best.values.total() > 2:
        raise Ambiguous(
            f"the 0 and 1 in {best.title!r} may be two sounds, or no and yes; give --label-column"
            f" {best.title!r}, or --column 'verdict={best.title}'"
        )
    return best


def _may_be_labels(column: Column) -> bool:
    """Under a vague heading, such as Call or Tag, numbers count rows or tell animals apart."""
    heading = column.heading
    if column.mostly(is_number):
        return heading.has(*_PLAIN_LABELS) and not heading.besides(*_PLAIN_LABELS, "event", "id")
    is_serial = heading.has("id") and heading.has("event", "annotation") and _is_unique(column)
    return bool(column.values) and not is_serial


def _is_unique(column: Column) -> bool:
    return len(column.values) == column.values.total()


def refuse_unknown_groups(columns: list[Column]) -> None:
    """In a table with no labels, words that sort the rows into groups may be labels after all."""
    for column in columns:
        if column.heading.has("aside", "site", "clock", "time", "channel", "file", "folder"):
            continue
        if column.mostly(lambda cell: cell[0].isdigit() or is_number(cell) or answered(cell)):
            continue
        counts = Counter(map(key, column.values.elements()))
        if column.heading.has("remark"):
            is_grouping = len(counts) > 1 and column.share_filled == 1 and min(counts.values()) > 2
        else:
            is_grouping = sum(count > 1 for count in counts.values()) > 1
        if is_grouping:
            first, second, *_ = counts
            raise Ambiguous(
                f"the column {column.title!r} ({first!r}, {second!r}) may hold labels; give"
                f" --label-column {column.title!r} if it does, and --label-column {NO_COLUMN} if"
                " all rows are one sound"
            )
