"""The search of one recording: every candidate, with what is needed to judge it again."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from fiveshot.audio.measurements import measure_each
from fiveshot.audio.samples import Audio
from fiveshot.audio.source import OnDisk, Source, opened
from fiveshot.core.errors import InputError
from fiveshot.core.intervals import as_intervals
from fiveshot.core.model_file import ModelFile
from fiveshot.core.progress import Advance, ignore
from fiveshot.core.tensor_file import Tensors
from fiveshot.detection.decoding import DecodingSettings, decode
from fiveshot.detection.method import Method
from fiveshot.detection.scanning import scan_together
from fiveshot.methods.catalogue import load_method
from fiveshot.survey.identity import identity
from fiveshot.survey.options import SearchOptions
from fiveshot.survey.target_file import TargetFile

# Only a person is certain.
SUREST = 1 - 1e-9
# Where nobody drew bounds, a call is measured this far beyond its shots' own frequencies.
MEASURING_MARGIN = 2
MARK_COLUMNS = ["Label", "Channel", "IsPositive", "IsComplete", "Starttime", "Endtime"]

_loading = threading.Lock()
_methods: dict[tuple[str, str], Method] = {}


class _Mark(NamedTuple):
    label: str
    channel: int
    is_positive: bool
    is_complete: bool
    start: float
    end: float


@dataclass(frozen=True)
class Findings:
    facts: dict[str, Any]
    """Seconds, LostSeconds, SearchedFrom, Rate, Expansion, Identity, Unheard and Notices."""
    candidates: Tensors
    """Columns: times, scores, labels (by number), channels, measurements and features."""

    @property
    def without_features(self) -> "Findings":
        return replace(self, candidates=self.candidates | {"features": np.empty((0, 0))})


@dataclass(frozen=True, eq=False)
class Job:
    """Plain data, so that a thread or a cluster's worker can run it."""

    target: TargetFile = field(repr=False)
    options: SearchOptions

    @cached_property
    def decoding(self) -> DecodingSettings:
        return DecodingSettings.of(self.target.model, self.options.threshold).for_candidates

    @cached_property
    def digest(self) -> str:
        """Of all that the findings depend on, apart from the recording."""
        channels = self.options.channel, self.options.each_channel
        causes = version("fiveshot"), self.target.digest, self.decoding, channels
        return hashlib.sha256(repr(causes).encode()).hexdigest()

    @cached_property
    def _model_digest(self) -> str:
        return self.target.model.digest

    @cached_property
    def _marks(self) -> dict[str, list[_Mark]]:
        """By recording. Filtering a table for each would cost a short one more than its scan."""
        marks = defaultdict(list)
        for key, *mark in self.target.marks[["Identity", *MARK_COLUMNS]].itertuples(index=False):
            marks[key].append(_Mark(*mark))
        return marks

    def run(self, source: Source, on_share: Advance = ignore) -> Findings:
        key = identity(source)
        marks = self._marks.get(key, [])
        parts: list[Tensors] = []
        channels = self._channels(source)
        for channel in channels:
            own = OnDisk(source.path, channel) if isinstance(source, OnDisk) else source
            with opened(own) as audio:
                facts = self._facts(audio, marks) | {"Identity": key}
                labels = [label for label in self.target.targets if label not in facts["Unheard"]]
                here = [m for m in marks if m.channel in (0, channel) or not channel]
                advance = _scaled(on_share, 1 / len(channels))
                parts += self._candidates(audio, labels, channel or 0, here, advance)
        joined = {name: np.concatenate([p.pop(name) for p in parts]) for name in list(parts[0])}
        return Findings(facts, joined)

    def _channels(self, source: Source) -> list[int | None]:
        options = self.options
        if options.channel or not (options.each_channel or self.target.channel):
            return [options.channel]
        with opened(source) as audio:
            count = audio.channels
        if options.each_channel:
            return list(range(1, count + 1))
        # A recorder without the shots' channel is searched in what it has.
        return [self.target.channel if count >= (self.target.channel or 1) else None]

    def _facts(self, audio: Audio, marks: list[_Mark]) -> dict[str, Any]:
        top_hz, notices, unheard = audio.rate / 2, list(audio.notices), []
        for label, (low, high) in self.target.bands_hz.items():
            call = f"{label or 'the call'} ({low:.0f} to {high:.0f} Hz)"
            reach = f"{audio.name}: it reaches only {top_hz:g} Hz,"
            if top_hz <= self.target.needed_hz[label]:
                unheard.append(label)
                notices.append(f"{reach} too low to search for {call}")
            elif top_hz < high:
                notices.append(f"{reach} so part of {call} is missing from it")
        if len(unheard) == len(self.target.targets):
            raise InputError(notices[-1])
        return {
            "Seconds": audio.seconds,
            "LostSeconds": audio.lost_seconds,
            "SearchedFrom": min(_marked_until(marks, label) for label in self.target.targets),
            "Rate": audio.rate,
            "Expansion": audio.expansion,
            "Unheard": unheard,
            "Notices": notices,
        }

    def _candidates(
        self, audio: Audio, labels: list[str], channel: int, marks: list[_Mark], on_share: Advance
    ) -> Iterator[Tensors]:
        targets = [self.target.targets[label] for label in labels]
        starts = [_marked_until(marks, label) for label in labels]
        method = _method(self.target.model, self._model_digest)
        scores = scan_together(method, targets, audio, starts, on_share)
        found = []
        for label, target in zip(labels, targets, strict=True):
            # The person has judged what they marked.
            marked = as_intervals([(m.start, m.end) for m in marks if m.label == label])
            found.append(decode(scores.pop(0), target.shot_seconds, self.decoding).outside(marked))
        bands_hz = [self._measured_band(label) for label in labels]
        measured = measure_each(audio, [events.times for events in found], bands_hz)
        for label, target, measurements in zip(labels, targets, measured, strict=True):
            events = found.pop(0)
            shape = len(events), target.shot_features.shape[1]
            yield {
                "times": events.times,
                "scores": events.scores.clip(max=SUREST),
                "labels": np.full(len(events), list(self.target.targets).index(label), np.int16),
                "channels": np.full(len(events), channel, np.int16),
                "measurements": measurements,
                "features": np.asarray(events.features[:, : shape[1]].reshape(shape), np.float16),
            }

    def _measured_band(self, label: str) -> tuple[float, float]:
        low, high = self.target.bands_hz[label]
        drawn = self.target.targets[label].band_hz
        return drawn or (low / MEASURING_MARGIN, high * MEASURING_MARGIN)


def _marked_until(marks: list[_Mark], label: str) -> float:
    """Where the marking is complete, only what follows it is searched."""
    ends = (m.end for m in marks if m.label == label and m.is_positive and m.is_complete)
    return max(ends, default=0.0)


def _scaled(advance: Advance, factor: float) -> Advance:
    return lambda amount: advance(amount * factor)


def _method(model: ModelFile, digest: str) -> Method:
    """Loaded once in each process, and again for another device."""
    # A review reads findings too, and must not pay for loading torch.
    from fiveshot.core.devices import device_name

    with _loading:
        if (key := (digest, device_name())) not in _methods:
            _methods.clear()
            _methods[key] = load_method(model)[0]
        return _methods[key]
