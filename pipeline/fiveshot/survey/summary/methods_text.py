"""A paragraph for a paper's methods section, which says only what was done."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo
from importlib.metadata import version

from fiveshot.core.wording import counted
from fiveshot.survey.summary.effort import HOUR_SECONDS, site_of
from fiveshot.survey.summary.inputs import Recording, Search
from fiveshot.tables.names import legible


def methods_paragraph(recordings: Sequence[Recording], search: Search, zone: tzinfo | None) -> str:
    searched = [recording for recording in recordings if recording.is_searched]
    sentences = [
        *_detection(search),
        *_effort(searched, len(recordings) - len(searched), search),
        *_clock(searched, zone),
        *_precision(search),
    ]
    return legible(" ".join(sentences)) + "\n"


def _detection(search: Search) -> Iterable[str]:
    examples = _listed(
        counted(count, "marked example") + (label and f" of {label}")
        for label, count in search.examples.items()
    )
    yield (
        f"Calls were detected with fiveshot {version('fiveshot')} (model: {search.model}), from"
        f" {examples}, at a confidence threshold of {search.threshold:g}."
    )
    if search.verdicts:
        yield f"A review revised the detections with {counted(search.verdicts, 'verdict')}."


def _effort(searched: Sequence[Recording], skipped: int, search: Search) -> Iterable[str]:
    seconds = sum((recording.seconds or 0) - recording.lost_seconds for recording in searched)
    length = (
        f"{seconds / HOUR_SECONDS:,.1f} h" if seconds >= HOUR_SECONDS else f"{seconds / 60:.3g} min"
    )
    sites = counted(len({site_of(recording, search) for recording in searched}), "site")
    yield f"We searched {counted(len(searched), 'recording')} ({length}) from {sites}."
    if skipped:
        yield f"Effort excludes {counted(skipped, 'file')} that could not be searched."
    for label in search.examples:
        if count := sum(not recording.is_searched_for(label) for recording in searched):
            unsuitable = counted(count, "unsuitable recording")
            yield f"For {label or 'the call'}, effort excludes {unsuitable}."
    yield (
        "Activity is the number of calls per hour of searched audio, and includes the examples"
        " that were marked in it."
    )


def _clock(searched: Sequence[Recording], zone: tzinfo | None) -> Iterable[str]:
    starts = [recording.start for recording in searched if recording.start]
    if starts:
        stated = _listed(sorted({start.tzname() or "zone not stated" for start in starts}))
        clock = f"in the time zone {zone}" if zone else f"those of the recorders' clocks ({stated})"
        yield f"Times are {clock}, and a night runs from noon to noon."
    if undated := len(searched) - len(starts):
        yield f"Results by night and hour exclude {counted(undated, 'recording')} with no date."


def _precision(search: Search) -> Iterable[str]:
    for label, (estimate, low, high, checked) in search.checked.items():
        yield (
            f"Precision{label and f' for {label}'} was {estimate:.0%} (95% interval {low:.0%} to"
            f" {high:.0%}), estimated from {counted(checked, 'detection')} checked at random."
        )
    if not search.checked:
        yield "Precision was not measured."


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
