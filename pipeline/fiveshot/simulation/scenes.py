"""Whole scenes: voices among noise, in one recording or several, as a person would mark them.

A setting in `lengths` is a multiple of a typical target call's.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.intervals import overlaps
from fiveshot.core.settings import Settings
from fiveshot.simulation.calls import coarse_spectra
from fiveshot.simulation.chance import Range, happens, log_uniform
from fiveshot.simulation.noise import (
    NoiseSettings,
    background,
    coloured,
    echoed,
    recorded,
)
from fiveshot.simulation.voices import Utterance, Voices, VoiceSettings, mix


class SceneSettings(Settings):
    voices: VoiceSettings = VoiceSettings()
    noise: NoiseSettings = NoiseSettings()

    call_samples: Range = (300, 9000)
    masked_db: float = 1
    """A target this weak, against all else in its own bands, is marked as uncertain."""
    take_turns_probability: float = 0.6
    several_probability: float = 0.4
    """How often a scene is several recordings, joined end to end."""
    recordings: Range = (2, 5)
    absent_probability: float = 0.3
    """How often one of several lacks the target."""
    unlike_recorders_probability: float = 0.5

    loose_marking_probability: float = 0.55
    margin_lengths: Range = (0.02, 0.45)
    marking_jitter_lengths: Range = (0.01, 0.1)


@dataclass(frozen=True)
class Scene:
    samples: Floats
    rate: int
    targets: Intervals
    uncertain: Intervals
    joins: Floats = field(default_factory=lambda: np.empty(0))
    """The seconds at which one recording gives way to the next."""


class SceneComposer:
    """Composes scenes around a new kind of call that lasts about `call_seconds`."""

    def __init__(
        self, rng: Generator, rate: int, call_seconds: float, settings: SceneSettings
    ) -> None:
        self._rng, self._rate, self._settings = rng, rate, settings
        self._call_seconds = call_seconds
        self._voices = Voices(rng, rate, call_seconds, settings.voices)
        self._margins = np.zeros(2)
        if happens(rng, settings.loose_marking_probability):
            self._margins = np.array([log_uniform(rng, settings.margin_lengths) for _ in range(2)])

    def compose(self, seconds: float) -> Scene:
        """One recording or several, over simulated noise."""
        rng, settings = self._rng, self._settings
        if not happens(rng, settings.several_probability):
            return self.recording(seconds)
        shares = rng.dirichlet([8] * int(log_uniform(rng, settings.recordings)))
        is_absent = rng.random(len(shares)) < settings.absent_probability
        is_absent[shares.argmax()] = False
        parts = [
            self.recording(seconds * share, is_absent=absent)
            for share, absent in zip(shares, is_absent, strict=True)
        ]
        starts = np.cumsum([0] + [len(part.samples) for part in parts[:-1]]) / self._rate
        sounds = [part.samples for part in parts]
        if happens(rng, settings.unlike_recorders_probability):
            sounds = [coloured(rng, sound, settings.noise) for sound in sounds]
        return Scene(
            np.concatenate(sounds),
            self._rate,
            np.concatenate([p.targets + start for p, start in zip(parts, starts, strict=True)]),
            np.concatenate([p.uncertain + start for p, start in zip(parts, starts, strict=True)]),
            starts[1:],
        )

    def recording(
        self, seconds: float, ambience: Floats | None = None, is_absent: bool = False
    ) -> Scene:
        """One recording, over simulated noise or over `ambience` scaled to the level of hiss."""
        rng, settings = self._rng, self._settings
        voice, others = (
            self._voices.target(0 if is_absent else seconds),
            self._voices.others(seconds),
        )
        targets = [utterance for utterance in voice if utterance.is_target]
        spans = self._spans(targets)
        if happens(rng, settings.take_turns_probability):
            others = [others[i] for i in np.flatnonzero(~overlaps(self._spans(others), spans))]
        length, call_samples = round(seconds * self._rate), self._call_seconds * self._rate
        calls = mix(voice + others, length, self._rate)
        if ambience is None:
            ambience = background(rng, length, call_samples, settings.noise)
        sound = echoed(rng, calls, call_samples, settings.noise) + ambience[:length]
        maskers = calls - mix(targets, length, self._rate) + ambience[:length]
        is_clear = np.array([self._is_clear(target, maskers) for target in targets], dtype=bool)
        marks = self._marked(spans).clip(0, seconds)
        samples = recorded(rng, sound, call_samples, settings.noise)
        return Scene(samples, self._rate, marks[is_clear], marks[~is_clear])

    def _spans(self, utterances: list[Utterance]) -> Intervals:
        pairs = [(u.start, u.start + len(u.wave) / self._rate) for u in utterances]
        return np.reshape(pairs, (-1, 2))

    def _is_clear(self, target: Utterance, maskers: Floats) -> bool:
        start = min(round(target.start * self._rate), len(maskers) - len(target.wave))
        own = coarse_spectra(target.wave)
        against = coarse_spectra(maskers[start:][: len(target.wave)])
        ratio = np.sum(own * own) / np.sum(own * against)
        return bool(ratio > 10 ** ((self._settings.masked_db - target.level_db) / 10))

    def _marked(self, spans: Intervals) -> Intervals:
        """The spans with one person's habitual margins and unsteady hand."""
        jitter = log_uniform(self._rng, self._settings.marking_jitter_lengths) + self._margins / 4
        margins = self._margins + jitter * self._rng.standard_normal(spans.shape)
        marks = spans + np.maximum(self._call_seconds * margins, -np.diff(spans) / 4) * [-1, 1]
        halfway = (spans[:-1, 1] + spans[1:, 0]) / 2
        marks[:-1, 1] = np.minimum(marks[:-1, 1], halfway)
        marks[1:, 0] = np.maximum(marks[1:, 0], halfway)
        return marks
