"""From each label's examples to its target."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from fiveshot.audio.measurements import measure
from fiveshot.audio.source import OnDisk, Source
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals, overlaps
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.method import Method, SharesWork, Target
from fiveshot.survey.competition import share_frequencies
from fiveshot.survey.families import families
from fiveshot.survey.identity import file_name, identity
from fiveshot.survey.target_file import MARK_TYPES, TargetFile
from fiveshot.tables.names import key


def learn(
    method: Method,
    model: ModelFile,
    examples: dict[str, Examples],
    *,
    channel: int | None = None,
    earlier: TargetFile | None = None,
    compete: bool = True,
) -> TargetFile:
    """With `earlier`, its labels take the examples that they do not have yet."""
    if earlier:
        examples = _beyond(earlier, examples)
    # One thread, so that the number of cores never changes a target.
    with threadpool_limits(1):
        tables = [_marks_table(label, own) for label, own in examples.items()]
        marks = pd.concat([earlier.marks, *tables] if earlier else tables, ignore_index=True)
        learnt = TargetFile(
            model,
            dict(earlier.targets) if earlier else {},
            marks.astype(MARK_TYPES),
            earlier.channel if earlier else channel,
            earlier.judged if earlier else {},
            (earlier.paths if earlier else {}) | _paths(examples),
        )
        lessons = {}
        for label in dict.fromkeys([*learnt.targets, *examples]):
            own = examples.get(label, Examples(()))
            if label not in learnt.targets and not len(own.shot_seconds):
                raise InputError(f"the label {label!r} has negatives, but no example to go with")
            rivals = [
                other
                for name, other in examples.items()
                if compete and name != label and _are_rivals(learnt, label, name)
            ]
            if (own := _with_rivals(own, rivals)).recordings:
                lessons[label] = own
        new = {label: own for label, own in lessons.items() if label not in learnt.targets}
        together = _learnt_together(method, new, learnt.bands_hz) if compete else {}
        for label, own in lessons.items():
            before = learnt.targets.get(label)
            learnt.targets[label] = together.get(label) or method.learn(own, before)
    return learnt


def _learnt_together(
    method: Method, examples: dict[str, Examples], bands_hz: dict[str, tuple[float, float]]
) -> dict[str, Target]:
    """The targets of those labels that have a family."""
    targets: dict[str, Target] = {}
    if isinstance(method, SharesWork):
        for family in families(examples, bands_hz):
            learnt = method.learn_family([examples[label] for label in family])
            targets.update(zip(family, learnt, strict=True))
    return targets


def _are_rivals(learnt: TargetFile, label: str, other: str) -> bool:
    """A shot in another band is no negative, since the label's own call may sound beside it."""
    bands = learnt.bands_hz
    return other in bands and share_frequencies(bands[label], bands[other])


def _with_rivals(own: Examples, rivals: list[Examples]) -> Examples:
    """The rivals' shots as negatives, but for those that meet one of the label's own marks."""
    recordings: dict[Source, Marked] = {marked.source: marked for marked in own.recordings}
    for other in (marked for rival in rivals for marked in rival.recordings):
        marked = recordings.get(other.source) or Marked(other.source, is_clip=other.is_clip)
        taken = np.r_[marked.positives, marked.negatives, marked.unknown]
        if len(free := other.positives[~overlaps(other.positives, taken)]):
            negatives = as_intervals(np.r_[marked.negatives, free])
            recordings[other.source] = replace(marked, negatives=negatives)
    return replace(own, recordings=tuple(recordings.values()))


def _beyond(earlier: TargetFile, examples: dict[str, Examples]) -> dict[str, Examples]:
    """The examples that are new, under the earlier spelling of their labels."""
    labels = {key(label): label for label in earlier.targets}
    if len(labels) == 1:
        # Marks without a label can only be of the one sound.
        labels[""] = next(iter(earlier.targets))
    columns = ["Identity", "Label", "IsPositive", "Starttime", "Endtime"]
    known = set(earlier.marks[columns].itertuples(index=False, name=None))
    found: dict[str, Examples] = {}
    for given, own in examples.items():
        label = labels.get(key(given), given)
        if label not in earlier.targets and "" in (label, *earlier.targets):
            has = ", ".join(map(repr, earlier.targets)) if label == "" else "no label"
            new = f"are labelled {label!r}" if label else "have no label"
            raise InputError(f"the new examples {new}, but the target has {has}; label them alike")
        recordings = list(found[label].recordings) if label in found else []
        for marked in own.recordings:
            where = identity(marked.source)
            positives, negatives = (
                as_intervals([s for s in spans.tolist() if (where, label, kind, *s) not in known])
                for kind, spans in ((True, marked.positives), (False, marked.negatives))
            )
            if len(positives) or len(negatives):
                repeated = marked.positives[~overlaps(marked.positives, positives)]
                unknown = as_intervals(np.r_[marked.unknown, repeated])
                recordings.append(
                    replace(marked, positives=positives, negatives=negatives, unknown=unknown)
                )
        if recordings:
            found[label] = replace(own, recordings=tuple(recordings))
    return found


def _paths(examples: dict[str, Examples]) -> dict[str, Path]:
    sources = {marked.source for own in examples.values() for marked in own.recordings}
    return {identity(s): s.path.absolute() for s in sources if isinstance(s, OnDisk)}


def _marks_table(label: str, examples: Examples) -> pd.DataFrame:
    tables = []
    for marked, audio in examples.opened():
        spans, source = np.r_[marked.positives, marked.negatives], marked.source
        table = measure(audio, spans, examples.band_hz).assign(
            Name=file_name(source),
            Identity=identity(source),
            Label=label,
            Channel=(source.channel if isinstance(source, OnDisk) else None) or 0,
            IsPositive=np.arange(len(spans)) < len(marked.positives),
            IsComplete=marked.complete,
            Starttime=spans[:, 0],
            Endtime=spans[:, 1],
        )
        tables.append(table[list(MARK_TYPES)])
    return pd.concat(tables)
