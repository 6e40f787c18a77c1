"""Shots from anywhere become each label's examples, with an account of all that was left out."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.audio.source import OnDisk, Source
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals
from fiveshot.core.wording import counted
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.matching import matched
from fiveshot.survey.gathering.checks import Shot, describe, in_their_recordings, usual_lengths
from fiveshot.survey.gathering.collecting import collect
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.survey.gathering.options import ShotOptions
from fiveshot.survey.gathering.sources import ShotSources
from fiveshot.tables.labels import sort_by_label, with_spoken_verdicts
from fiveshot.tables.verdicts import Verdict

MOST_LABELS = 50
LABELS_COUNTED = 6


@dataclass(frozen=True)
class Gathered:
    examples: dict[str, Examples]
    """By label, which is "" where the shots have none."""
    summary: str
    """One line: what was used, what was left out and why, and from which columns."""
    notices: list[str]
    inputs: list[Path]
    """The tables, and the recordings and clips that hold examples."""
    channel: int | None
    """The one that was asked for, or else that all shots are on. A mono file's are on none."""


def gather(
    audio: Path | Audio,
    shots: ShotSources,
    folder: Path | None = None,
    options: ShotOptions | None = None,
) -> Gathered:
    """`audio` is a recording or a folder. Rows may be of it, or of any recording in `folder`."""
    options, omissions = options or ShotOptions(), Omissions()
    given = collect(audio, shots, folder, options, omissions)
    groups = _by_label(given.shots, given.origin, options, omissions)
    examples = {label: _examples(own, options, omissions) for label, own in groups.items()}
    examples = {
        label: own
        for label, own in examples.items()
        if own.recordings and (len(own.shot_seconds) or not options.needs_positives)
    }
    if not examples:
        left_out = f"; left out {omissions.summary}" if omissions.summary else ""
        raise InputError(omissions.first_cause or f"{given.origin}: holds no shots{left_out}")
    sources = [marked.source for own in examples.values() for marked in own.recordings]
    files = [source.path for source in sources if isinstance(source, OnDisk)]
    return Gathered(
        examples,
        _summary(examples, given.columns, omissions),
        omissions.warnings,
        list(dict.fromkeys([*given.tables, *files])),
        options.channel or _common_channel(groups),
    )


def _by_label(
    shots: list[Shot], origin: str, options: ShotOptions, omissions: Omissions
) -> dict[str, list[Shot]]:
    marks = with_spoken_verdicts([shot.mark for shot in shots], [*filter(None, [options.label])])
    shots = [replace(shot, mark=mark) for shot, mark in zip(shots, marks, strict=True)]

    def grouped(shots: list[Shot], omissions: Omissions) -> dict[str, list[Shot]]:
        marks = [shot.mark for shot in shots]
        known = [] if options.needs_positives else _labels_of_negatives(shots, options.label)
        result = sort_by_label(marks, origin, options.label, known)
        omissions.notices += result.notices
        for reason, positions in result.left_out.items():
            for mark in (marks[position] for position in positions):
                omissions.add(reason, "" if mark.label else f"{mark.place}: has no label")
        return {label: [shots[at] for at in group] for label, group in result.groups.items()}

    # A stray click has no label, but must not count as a row that lacks one.
    points = [shot for shot in shots if shot.mark.start == shot.mark.end]
    list(in_their_recordings(points, omissions))
    groups = grouped([shot for shot in shots if shot.mark.start < shot.mark.end], omissions)
    if len(groups) > MOST_LABELS:
        raise InputError(
            f"{origin}: {len(groups)} different labels; the limit is {MOST_LABELS}. Choose one with"
            " --label NAME, or another column with --label-column HEADING"
        )
    labelled = [
        replace(shot, mark=replace(shot.mark, label=label))
        for label, own in groups.items()
        for shot in own
    ]
    usable: dict[str, list[Shot]] = {label: [] for label in groups}
    for shot in in_their_recordings(labelled, omissions):
        usable[shot.mark.label].append(shot)
    return usable


def _labels_of_negatives(shots: list[Shot], wanted: str | None) -> list[str]:
    negatives = [shot.mark.label for shot in shots if shot.mark.verdict is Verdict.NO]
    if labels := [*filter(None, negatives)] or [*filter(None, [wanted])]:
        return labels
    return [] if any(shot.mark.verdict is Verdict.YES for shot in shots) else negatives


def _examples(shots: list[Shot], options: ShotOptions, omissions: Omissions) -> Examples:
    shots = _without_odd_lengths(shots, omissions)
    by_source: dict[Source, list[Shot]] = defaultdict(list)
    for shot in shots:
        by_source[shot.source].append(shot)
    recordings = [_marked(own, options.complete, omissions) for own in by_source.values()]
    bands = [shot.mark.band_hz for shot in shots if shot.mark.verdict is Verdict.YES]
    lows, highs = np.reshape([band for band in bands if band], (-1, 2)).T
    # One shot without bounds could lie anywhere, so then none apply.
    band = (float(lows.min()), float(highs.max())) if bands and all(bands) else None
    taught = [marked for marked in recordings if len(marked.positives) or len(marked.negatives)]
    return Examples(tuple(taught), band)


def _without_odd_lengths(shots: list[Shot], omissions: Omissions) -> list[Shot]:
    """An odd shot becomes an unknown stretch, since there may well be a call in it."""
    lengths = [s.mark.end - s.mark.start for s in shots if s.mark.verdict is Verdict.YES]
    shortest, longest = usual_lengths(lengths or [0])
    kept = []
    for shot in shots:
        mark = shot.mark
        if mark.verdict is Verdict.YES and not shortest <= mark.end - mark.start <= longest:
            others = f"the others, which last {shortest:.3g} to {longest:.3g} s"
            omissions.add("of odd length", f"{describe(mark)} is far in length from {others}")
            shot = replace(shot, mark=replace(mark, verdict=Verdict.UNSURE))
        kept.append(shot)
    return kept


def _marked(shots: list[Shot], complete: bool, omissions: Omissions) -> Marked:
    # The same stretch listed twice is one example.
    positives, negatives, unknown = (
        as_intervals(sorted({(s.mark.start, s.mark.end) for s in shots if s.mark.verdict is kind}))
        for kind in (Verdict.YES, Verdict.NO, Verdict.UNSURE)
    )
    source, is_clip = shots[0].source, not shots[0].table
    if len(positives) and len(negatives):
        is_disputed = matched(negatives, positives)[0]
        for start, end in negatives[is_disputed]:
            cause = f"{source.name}: the negative from {start:g} to {end:g} s is also a shot"
            omissions.add("both yes and no", cause)
        negatives = negatives[~is_disputed]
    return Marked(source, positives, negatives, unknown, complete and not is_clip, is_clip)


def _common_channel(groups: dict[str, list[Shot]]) -> int | None:
    marks = [shot.mark for own in groups.values() for shot in own]
    channels = {mark.channel for mark in marks if mark.verdict is Verdict.YES}
    return channels.pop() if len(channels) == 1 else None


def _summary(examples: dict[str, Examples], columns: list[str], omissions: Omissions) -> str:
    recordings = [marked for own in examples.values() for marked in own.recordings]
    line = f"Using {counted(sum(len(marked.positives) for marked in recordings), 'example')}"
    if len(examples) > LABELS_COUNTED:
        line += f" of {len(examples)} labels"
    elif any(examples):
        counts = (f"{len(own.shot_seconds)} {label!r}" for label, own in examples.items())
        line += f" ({', '.join(counts)})"
    negatives = {(m.source, *span) for m in recordings for span in m.negatives.tolist()}
    if negatives:
        line += f" and {counted(len(negatives), 'negative')}"
    places = [
        counted(len(names), noun)
        for noun, is_clip in (("recording", False), ("clip", True))
        if (names := {marked.source.name for marked in recordings if marked.is_clip == is_clip})
    ]
    line += f" from {' and '.join(places)}; left out {omissions.summary or 'nothing'}"
    return f"{line}; columns read: {', '.join(columns)}" if columns else line
