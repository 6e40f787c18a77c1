"""Whole scenes: who calls when, among what, and how a person would mark it.

The first few calls of a recording come from one bout of one animal, so they understate how far
the later ones stray. Scenes have that structure, so that a detector can learn how far to reach.
Times are in `beats`, the length of a typical target call.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.settings import Settings
from fiveshot.simulation.calls import Call, Variation, coarse_spectra
from fiveshot.simulation.chance import Range, happens, log_normal, log_uniform, uniform
from fiveshot.simulation.noise import NoiseSettings, amplitude, background, echoed, recorded
from fiveshot.simulation.species import SpeciesSettings, invent_call


class SceneSettings(Settings):
    species: SpeciesSettings = SpeciesSettings()
    variation: Variation = Variation()
    noise: NoiseSettings = NoiseSettings()

    centre_share: Range = (0.03, 0.7)
    """The target's centre frequency, as a share of the Nyquist frequency."""
    level_db: Range = (8, 48)
    faintest_db: float = 5
    masked_db: float = 1
    """A target this weak, against all else in its own bands, is marked as uncertain."""
    call_level_db: Range = (1, 6)
    bout_level_db: Range = (3, 13)
    fade_db: Range = (0.3, 3)
    """The steady rise or fall from call to call within a bout."""
    call_variation: Range = (0.1, 1)
    bout_variation: Range = (0.35, 1.8)
    length_variation: Range = (0.02, 0.45)
    repertoire_probability: float = 0.25
    """How often the target has two or three kinds of call."""
    bout_calls: Range = (1.5, 12)
    gap_beats: Range = (0.15, 8)
    rest_beats: Range = (2, 16)

    song_probability: float = 0.17
    """How often the target is one syllable of a stereotyped song."""
    song_syllables: Range = (3, 9)
    song_variation: Range = (0.08, 0.4)
    look_alike_variation: Range = (1.2, 3)

    alone_probability: float = 0.22
    neighbours: Range = (1, 6)
    neighbour_beats: Range = (0.2, 4)
    neighbour_rest_beats: Range = (3, 60)
    same_band_probability: float = 0.45
    look_alike_probability: float = 0.08
    passer_by_probability: float = 0.5
    passers_by: Range = (2, 30)
    take_turns_probability: float = 0.6

    loose_marking_probability: float = 0.55
    margin_beats: Range = (0.02, 0.45)
    marking_jitter_beats: Range = (0.01, 0.1)


@dataclass(frozen=True)
class Scene:
    samples: Floats
    rate: int
    targets: Intervals
    uncertain: Intervals


@dataclass(frozen=True)
class Utterance:
    start: float
    wave: Floats
    level_db: float
    is_target: bool = False


def mix(utterances: list[Utterance], length: int, rate: int) -> Floats:
    sound = np.zeros(length, np.float32)
    for utterance in utterances:
        start = round(utterance.start * rate)
        wave = utterance.wave[max(0, -start) : max(0, length - start)]
        sound[max(0, start) :][: len(wave)] += wave * amplitude(utterance.level_db)
    return sound


class SceneComposer:
    """Composes one scene of `seconds`, around a new kind of call that lasts about `beat`."""

    def __init__(
        self, rng: Generator, rate: int, seconds: float, beat: float, settings: SceneSettings
    ) -> None:
        self._rng, self._rate, self._seconds, self._beat = rng, rate, seconds, beat
        self._settings = settings
        self._level_db = uniform(rng, settings.level_db)
        self._call = invent_call(rng, beat, self._any_frequency(), settings.species)

    def compose(self, ambience: Floats | None = None) -> Scene:
        """The scene, over simulated noise or over `ambience` scaled to the level of hiss."""
        rng, settings = self._rng, self._settings
        is_song = happens(rng, settings.song_probability)
        voice = list(self._song() if is_song else self._target_bouts())
        targets = [utterance for utterance in voice if utterance.is_target]
        spans = np.reshape(
            [(u.start, u.start + len(u.wave) / self._rate) for u in targets], (-1, 2)
        )
        length, beat = round(self._seconds * self._rate), self._beat * self._rate
        calls = mix(voice + self._others(spans), length, self._rate)
        noise = background(rng, length, beat, settings.noise) if ambience is None else ambience
        sound = echoed(rng, calls, beat, settings.noise) + noise[:length]
        maskers = calls - mix(targets, length, self._rate) + noise[:length]
        is_clear = np.array([self._is_clear(target, maskers) for target in targets], dtype=bool)
        marks = self._marked(spans)
        samples = recorded(rng, sound, beat, settings.noise)
        return Scene(samples, self._rate, marks[is_clear], marks[~is_clear])

    def _is_clear(self, target: Utterance, maskers: Floats) -> bool:
        start = min(round(target.start * self._rate), len(maskers) - len(target.wave))
        own = coarse_spectra(target.wave)
        against = coarse_spectra(maskers[start:][: len(target.wave)])
        ratio = np.sum(own * own) / np.sum(own * against)
        return bool(ratio > 10 ** ((self._settings.masked_db - target.level_db) / 10))

    def _any_frequency(self) -> float:
        lowest, highest = (share * self._rate / 2 for share in self._settings.centre_share)
        # Halfway between linear and logarithmic, with room for a few cycles in a call.
        root = uniform(self._rng, (max(lowest, 8 / self._beat) ** 0.25, highest**0.25))
        return root**4

    def _other_call(self, beats: Range, same_band_probability: float) -> Call:
        rng = self._rng
        nearby = min(self._call.centre_hz * log_normal(rng, 0.25), 0.4 * self._rate)
        centre = nearby if happens(rng, same_band_probability) else self._any_frequency()
        return invent_call(
            rng, self._beat * log_uniform(rng, beats), centre, self._settings.species
        )

    def _varied(self, call: Call, amount: float) -> Call:
        varied = call.varied(self._rng, amount, self._settings.variation)
        return varied.lasting(float(np.clip(varied.seconds, self._beat / 8, self._beat * 6)))

    def _look_alike(self) -> Call:
        return self._varied(self._call, uniform(self._rng, self._settings.look_alike_variation))

    def _target_bouts(self) -> Iterator[Utterance]:
        rng, settings = self._rng, self._settings
        repertoire = [self._call]
        if happens(rng, settings.repertoire_probability):
            repertoire += [self._other_call((0.35, 2.5), 1) for _ in range(rng.integers(1, 3))]
        switch_probability = uniform(rng, (0, 0.6))
        within = log_uniform(rng, settings.call_variation)
        between = log_uniform(rng, settings.bout_variation)
        length_spread = log_uniform(rng, settings.length_variation)
        call_db, bout_db = (
            uniform(rng, settings.call_level_db),
            uniform(rng, settings.bout_level_db),
        )
        bout_calls, gap = (
            log_uniform(rng, settings.bout_calls),
            log_uniform(rng, settings.gap_beats),
        )
        irregularity, rest = uniform(rng, (0.05, 0.8)), log_uniform(rng, settings.rest_beats)
        time = self._beat * uniform(rng, (0, 2))
        while True:
            kinds = [self._varied(call, between) for call in repertoire]
            kind = int(rng.integers(len(kinds)))
            level = self._level_db + rng.normal(0, bout_db)
            fade = rng.normal(0, log_uniform(rng, settings.fade_db))
            bout_gap = gap * log_normal(rng, 0.4)
            for _ in range(1 + rng.poisson(bout_calls * log_normal(rng, 0.3))):
                if happens(rng, switch_probability):
                    kind = int(rng.integers(len(kinds)))
                # Calls drift through a bout as well as scattering.
                kinds[kind] = self._varied(kinds[kind], within / 3)
                call = kinds[kind].lasting(kinds[kind].seconds * log_normal(rng, length_spread))
                wave = self._varied(call, within).render(rng, self._rate)
                if time + len(wave) / self._rate > self._seconds:
                    return
                level += fade
                heard = level + rng.normal(0, call_db)
                # Folded back at the limit of hearing, so that faint calls do not pile up on it.
                heard = settings.faintest_db + abs(heard - settings.faintest_db) * (
                    1 if heard > settings.faintest_db else 0.4
                )
                yield Utterance(time, wave, heard, is_target=True)
                time += len(wave) / self._rate + self._beat * bout_gap * log_normal(
                    rng, irregularity
                )
            time += self._beat * rng.exponential(rest)

    def _song(self) -> Iterator[Utterance]:
        rng, settings = self._rng, self._settings
        motif = [self._call]
        for _ in range(round(log_uniform(rng, settings.song_syllables)) - 1):
            is_alike = happens(rng, 0.3)
            motif.append(self._look_alike() if is_alike else self._other_call((0.4, 2), 0.9))
        levels = max(self._level_db, 20) + rng.normal(0, 5, len(motif))
        repeats = rng.choice([1, 1, 1, 2, 3], len(motif))
        order = [i for i in rng.permutation(len(motif)) for _ in range(repeats[i])]
        within, gap = log_uniform(rng, settings.song_variation), log_uniform(rng, (0.08, 0.8))
        time, distance_db = 0.0, 0.0
        while True:
            for index in order:
                if happens(rng, 0.3 if index else 0.05):
                    continue
                wave = self._varied(motif[index], within).render(rng, self._rate)
                if time + len(wave) / self._rate > self._seconds:
                    return
                level = levels[index] + distance_db + rng.normal(0, 1.5)
                yield Utterance(time, wave, level, is_target=index == 0)
                time += len(wave) / self._rate + self._beat * gap * log_normal(rng, 0.3)
            if happens(rng, 0.3):
                time += self._beat * rng.exponential(2)
                distance_db = rng.normal(0, 3)

    def _others(self, targets: Intervals) -> list[Utterance]:
        """Neighbours, who call in bouts throughout, and passers-by, who call once or twice."""
        rng, settings = self._rng, self._settings
        others: list[Utterance] = []
        if happens(rng, settings.alone_probability):
            return others
        for _ in range(round(log_uniform(rng, settings.neighbours))):
            rest = log_uniform(rng, settings.neighbour_rest_beats) * self._beat
            others += self._visitor(rest, log_uniform(rng, settings.bout_calls) / 2)
        if happens(rng, settings.passer_by_probability):
            for _ in range(round(log_uniform(rng, settings.passers_by))):
                others += self._visitor(None, 0.5)
        if happens(rng, settings.take_turns_probability):
            others = [
                u
                for u in others
                if not np.any(
                    (targets[:, 0] < u.start + len(u.wave) / self._rate) & (targets[:, 1] > u.start)
                )
            ]
        return others

    def _visitor(self, rest: float | None, bout_calls: float) -> Iterator[Utterance]:
        rng, settings = self._rng, self._settings
        if rest is not None and happens(rng, settings.look_alike_probability):
            call, rest = self._look_alike(), min(rest, 6 * self._beat)
        else:
            call = self._other_call(settings.neighbour_beats, settings.same_band_probability)
        within = log_uniform(rng, settings.call_variation)
        waves = [
            self._varied(call, within).render(rng, self._rate) for _ in range(3 if rest else 1)
        ]
        level = uniform(rng, (settings.faintest_db, max(self._level_db + 6, 30)))
        gap = call.seconds * log_uniform(rng, settings.gap_beats)
        time = rng.exponential(rest) - 2 * self._beat if rest else rng.random() * self._seconds
        while time < self._seconds:
            bout_level = level + rng.normal(0, 4)
            for _ in range(1 + rng.poisson(bout_calls)):
                wave = waves[rng.integers(len(waves))]
                yield Utterance(time, wave, bout_level + rng.normal(0, 3))
                time += len(wave) / self._rate + gap * log_normal(rng, 0.3)
            time += rng.exponential(rest) if rest else self._seconds

    def _marked(self, spans: Intervals) -> Intervals:
        """The spans with one person's habitual margins and unsteady hand."""
        rng, settings = self._rng, self._settings
        margins = np.zeros(2)
        if happens(rng, settings.loose_marking_probability):
            margins = np.array([log_uniform(rng, settings.margin_beats) for _ in range(2)])
        jitter = log_uniform(rng, settings.marking_jitter_beats) + margins / 4
        reach = self._beat * (margins + jitter * rng.standard_normal(spans.shape))
        marks = spans + np.maximum(reach, -np.diff(spans) / 4) * [-1, 1]
        halfway = (spans[:-1, 1] + spans[1:, 0]) / 2
        marks[:-1, 1] = np.minimum(marks[:-1, 1], halfway)
        marks[1:, 0] = np.maximum(marks[1:, 0], halfway)
        return marks.clip(0, self._seconds)
