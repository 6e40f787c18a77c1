"""Sorts marks into the sounds that they are examples of."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from fiveshot.core.errors import InputError
from fiveshot.tables.mark import Mark
from fiveshot.tables.names import key
from fiveshot.tables.verdicts import Verdict, said_by

UNLABELLED = "detection"
"""What an event with no label is called in tables that need one."""
LABELS_SHOWN = 20
_NUMBERED = re.compile(r"(.*?)[\s_#.-]*\d+")


@dataclass
class Sorted:
    """Positions in the marks that were given."""

    groups: dict[str, list[int]] = field(default_factory=dict)
    left_out: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By the reason."""
    notices: list[str] = field(default_factory=list)


def plain_labels(marks: Sequence[Mark]) -> list[Mark]:
    """One table's marks, without labels that only count them, as "1" or "call 2" do."""
    counts = Counter(mark.label for mark in marks if mark.label and not said_by(mark.label))
    stems = {label: found[1] for label in counts if (found := _NUMBERED.fullmatch(label))}
    is_counting = len(stems) > len(set(stems.values())) and all(counts[s] == 1 for s in stems)
    if set(counts) == {UNLABELLED}:
        stems = {UNLABELLED: ""}
    elif not is_counting:
        return list(marks)
    return [replace(mark, label=stems.get(mark.label, mark.label)) for mark in marks]


def with_spoken_verdicts(marks: Sequence[Mark], kept: Collection[str] = ()) -> list[Mark]:
    """Labels such as NEG or Unknown become verdicts, unless they are all that there is to find."""
    spoken = {label: said_by(label) for label in {mark.label for mark in marks}}
    spoken |= {label: None for label in spoken if key(label) in map(key, kept)}
    if not kept and set(spoken.values()) == {Verdict.UNSURE}:
        return list(marks)
    return [
        replace(mark, label="", verdict=verdict, is_judged=True)
        if (verdict := spoken[mark.label]) and mark.verdict is Verdict.YES
        else replace(mark, label="")
        if verdict
        else mark
        for mark in marks
    ]


def sort_by_label(
    marks: Sequence[Mark], origin: str, wanted: str | None = None, known: Iterable[str] = ()
) -> Sorted:
    """`known` labels are searched for already, so they need no positives here."""
    names = {key(label): label for label in known}
    positives = [mark for mark in marks if mark.verdict is Verdict.YES]
    for label, _ in Counter(mark.label for mark in positives).most_common():
        names.setdefault(key(label), label)
    result = Sorted()
    blank = _meaning_of_blanks(positives, names, origin, wanted, result.notices)
    if wanted is not None and key(wanted) not in names and names:
        found = ", ".join(map(repr, list(names.values())[:LABELS_SHOWN]))
        raise InputError(f"{origin}: has no label {wanted!r}; it has {found}")
    chosen = [name for name in sorted(names) if wanted is None or name == key(wanted)]
    members: dict[str, list[int]] = {name: [] for name in chosen}
    owned = {mark.place for mark in marks if key(mark.label) in names}
    housed, last_of_row = set(), {}
    for position, mark in enumerate(marks):
        name = key(mark.label)
        if mark.verdict is Verdict.YES:
            homes = [name or blank]
        elif name in names:
            homes = [name]
        elif not name or (len(names) == 1 and mark.place not in owned):
            # With one sound to find, "wind: no" can only mean that it is not that sound.
            homes = list(chosen)
        else:
            homes = []
        for home in homes:
            if home is not None and home in members:
                members[home].append(position)
                housed.add(mark.place)
        last_of_row[mark.place] = position
    # One row of the challenge's tables gives a mark for each class.
    for position in (at for place, at in last_of_row.items() if place not in housed):
        reason = "with another label" if marks[position].label else "without a label"
        result.left_out[reason].append(position)
    result.groups = {names[name]: group for name, group in members.items() if group}
    return result


def _meaning_of_blanks(
    positives: list[Mark],
    names: dict[str, str],
    origin: str,
    wanted: str | None,
    notices: list[str],
) -> str | None:
    """The label of the positives that have none. Beside real labels, "" is taken out of `names`."""
    blanks = sum(not mark.label for mark in positives)
    if not blanks or set(names) == {""} or wanted == "":
        return ""
    del names[""]
    if wanted is not None:
        return None if blanks < len(positives) else key(wanted)
    if len(names) == 1:
        ((name, label),) = names.items()
        if blanks < len(positives):
            notices.append(
                f"{origin}: rows without a label ({blanks}) are taken as {label!r};"
                f" --label {label!r} leaves them out"
            )
        return name
    if 2 * blanks >= len(positives):
        found = ", ".join(map(repr, list(names.values())[:LABELS_SHOWN]))
        raise InputError(
            f"{origin}: {blanks} of {len(positives)} rows have no label, and could be any of"
            f" {found}; choose one with --label NAME, or give --label-column none if all rows are"
            " one sound"
        )
    return None
