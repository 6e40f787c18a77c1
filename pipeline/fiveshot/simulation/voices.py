"""Who calls when, and how loudly: the target, in bouts or in song, and everyone else.

The first few calls of a recording come from one bout of one animal, so they understate how far
the later ones stray. Voices have that structure, so that a detector can learn how far to
generalise. A setting in `lengths` is a multiple of a typical target call's.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings
from fiveshot.simulation.calls import Call, Variation
from fiveshot.simulation.chance import Range, happens, log_normal, log_uniform, uniform
from fiveshot.simulation.noise import amplitude
from fiveshot.simulation.species import SpeciesSettings, invent_call

CALL_LENGTHS = (1 / 8, 9)


class VoiceSettings(Settings):
    species: SpeciesSettings = SpeciesSettings()
    other_species: SpeciesSettings = SpeciesSettings()
    variation: Variation = Variation()

    centre_share: Range = (0.03, 0.7)
    """The target's centre frequency, as a share of the Nyquist frequency."""
    level_db: Range = (8, 48)
    faintest_db: float = 5
    call_level_db: Range = (1, 6)
    bout_level_db: Range = (3, 13)
    fade_db: Range = (0.3, 3)
    """The steady rise or fall from call to call within a bout."""
    call_variation: Range = (0.1, 1)
    bout_variation: Range = (0.35, 1.8)
    length_variation: Range = (0.02, 0.6)
    repertoire_probability: float = 0.25
    """How often the target has further kinds of call."""
    further_kinds: Range = (1, 3)
    kind_lengths: Range = (0.35, 2.5)
    switch_probability: Range = (0, 0.6)
    bout_calls: Range = (1.5, 12)
    gap_lengths: Range = (0.15, 8)
    gap_variation: Range = (0.2, 0.9)
    """How far the pace differs from bout to bout: lone calls in one, a dense train in the next."""
    rest_lengths: Range = (2, 16)

    song_probability: float = 0.17
    """How often the target is one syllable of a stereotyped song."""
    song_syllables: Range = (3, 9)
    song_variation: Range = (0.08, 0.4)
    look_alike_variation: Range = (1.2, 3)

    alone_probability: float = 0.22
    neighbours: Range = (1, 6)
    neighbour_lengths: Range = (0.2, 4)
    neighbour_rest_lengths: Range = (3, 60)
    same_band_probability: float = 0.45
    look_alike_probability: float = 0.08
    passer_by_probability: float = 0.5
    passers_by: Range = (2, 30)
    """In every hundred lengths."""


@dataclass(frozen=True)
class Utterance:
    start: float
    """In seconds."""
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


class Voices:
    """A new species whose call lasts about `call_seconds`, as heard in one recording or several."""

    def __init__(
        self, rng: Generator, rate: int, call_seconds: float, settings: VoiceSettings
    ) -> None:
        self._rng, self._rate, self._length, self._settings = rng, rate, call_seconds, settings
        self._level_db = uniform(rng, settings.level_db)
        self._call = invent_call(rng, call_seconds, self._any_frequency(), settings.species)
        self.centre_hz = self._call.centre_hz
        self._repertoire = [self._call]
        if happens(rng, settings.repertoire_probability):
            count = int(log_uniform(rng, settings.further_kinds))
            self._repertoire += [
                self._other_call(settings.kind_lengths, 1, settings.species) for _ in range(count)
            ]
        self._switch_probability = uniform(rng, settings.switch_probability)
        self._within = log_uniform(rng, settings.call_variation)
        self._between = log_uniform(rng, settings.bout_variation)
        self._length_spread = log_uniform(rng, settings.length_variation)
        self._gap = call_seconds * log_uniform(rng, settings.gap_lengths)
        self._motif = self._invent_motif() if happens(rng, settings.song_probability) else None

    def target(self, seconds: float) -> list[Utterance]:
        """One recording of the species. The next is of another animal, at another distance."""
        voice = list(self._song(self._motif, seconds) if self._motif else self._bouts(seconds))
        self._level_db = (self._level_db + uniform(self._rng, self._settings.level_db)) / 2
        return voice

    def others(self, seconds: float) -> list[Utterance]:
        """Neighbours, who call in bouts throughout, and passers-by, who call once or twice."""
        rng, settings = self._rng, self._settings
        others: list[Utterance] = []
        if happens(rng, settings.alone_probability):
            return others
        for _ in range(round(log_uniform(rng, settings.neighbours))):
            rest = log_uniform(rng, settings.neighbour_rest_lengths) * self._length
            others += self._visitor(seconds, rest, log_uniform(rng, settings.bout_calls) / 2)
        if happens(rng, settings.passer_by_probability):
            for _ in range(
                round(log_uniform(rng, settings.passers_by) * seconds / self._length / 100)
            ):
                others += self._visitor(seconds, None, 0.5)
        return others

    def _any_frequency(self) -> float:
        lowest, highest = (share * self._rate / 2 for share in self._settings.centre_share)
        # Halfway between linear and logarithmic, with room for a few cycles in a call.
        lowest = min(max(lowest, 8 / self._length), highest / 2)
        return uniform(self._rng, (lowest**0.25, highest**0.25)) ** 4

    def _other_call(
        self, lengths: Range, same_band_probability: float, species: SpeciesSettings
    ) -> Call:
        rng = self._rng
        nearby = min(self.centre_hz * log_normal(rng, 0.25), 0.4 * self._rate)
        centre = nearby if happens(rng, same_band_probability) else self._any_frequency()
        seconds = self._length * log_uniform(rng, lengths)
        return invent_call(rng, seconds, centre, species)

    def _varied(self, call: Call, amount: float) -> Call:
        varied = call.varied(self._rng, amount, self._settings.variation)
        shortest, longest = (self._length * multiple for multiple in CALL_LENGTHS)
        return varied.lasting(min(max(varied.seconds, shortest), longest))

    def _look_alike(self) -> Call:
        return self._varied(self._call, uniform(self._rng, self._settings.look_alike_variation))

    def _bouts(self, seconds: float) -> Iterator[Utterance]:
        rng, settings = self._rng, self._settings
        call_db = uniform(rng, settings.call_level_db)
        bout_db = uniform(rng, settings.bout_level_db)
        bout_calls = log_uniform(rng, settings.bout_calls)
        gap_spread, irregularity = uniform(rng, settings.gap_variation), uniform(rng, (0.05, 0.8))
        rest = self._length * log_uniform(rng, settings.rest_lengths)
        time = self._length * uniform(rng, (0, 2))
        while True:
            kinds = [self._varied(call, self._between) for call in self._repertoire]
            kind = int(rng.integers(len(kinds)))
            level = self._level_db + rng.normal(0, bout_db)
            fade = rng.normal(0, log_uniform(rng, settings.fade_db))
            gap = self._gap * log_normal(rng, gap_spread)
            for _ in range(1 + rng.poisson(bout_calls * log_normal(rng, 0.3))):
                if happens(rng, self._switch_probability):
                    kind = int(rng.integers(len(kinds)))
                # Calls drift through a bout as well as scattering.
                call = kinds[kind] = self._varied(kinds[kind], self._within / 3)
                call = call.lasting(call.seconds * log_normal(rng, self._length_spread))
                wave = self._varied(call, self._within).render(rng, self._rate)
                if time + len(wave) / self._rate > seconds:
                    return
                level += fade
                # Folded back at the limit of hearing, so that faint calls do not pile up on it.
                above = level + rng.normal(0, call_db) - settings.faintest_db
                heard = settings.faintest_db + max(above, -0.4 * above)
                yield Utterance(time, wave, heard, is_target=True)
                time += len(wave) / self._rate + gap * log_normal(rng, irregularity)
            time += rng.exponential(rest)

    def _invent_motif(self) -> list[Call]:
        """The target, then the other syllables of its song."""
        count = round(log_uniform(self._rng, self._settings.song_syllables)) - 1
        return [self._call] + [
            self._look_alike()
            if happens(self._rng, 0.3)
            else self._other_call((0.4, 2), 0.9, self._settings.species)
            for _ in range(count)
        ]

    def _song(self, motif: list[Call], seconds: float) -> Iterator[Utterance]:
        rng = self._rng
        levels = max(self._level_db, 20) + rng.normal(0, 5, len(motif))
        repeats = rng.choice([1, 1, 1, 2, 3], len(motif))
        order = [i for i in rng.permutation(len(motif)) for _ in range(repeats[i])]
        within = log_uniform(rng, self._settings.song_variation)
        gap = self._length * log_uniform(rng, (0.08, 0.8))
        time, distance_db = 0.0, 0.0
        while True:
            for index in order:
                if happens(rng, 0.3 if index else 0.05):
                    continue
                wave = self._varied(motif[index], within).render(rng, self._rate)
                if time + len(wave) / self._rate > seconds:
                    return
                level = levels[index] + distance_db + rng.normal(0, 1.5)
                yield Utterance(time, wave, level, is_target=index == 0)
                time += len(wave) / self._rate + gap * log_normal(rng, 0.3)
            if happens(rng, 0.3):
                time += self._length * rng.exponential(2)
                distance_db = rng.normal(0, 3)

    def _visitor(
        self, seconds: float, rest: float | None, bout_calls: float
    ) -> Iterator[Utterance]:
        rng, settings = self._rng, self._settings
        if rest is not None and happens(rng, settings.look_alike_probability):
            call, rest = self._look_alike(), min(rest, 6 * self._length)
        else:
            call = self._other_call(
                settings.neighbour_lengths, settings.same_band_probability, settings.other_species
            )
        within = log_uniform(rng, settings.call_variation)
        waves = [
            self._varied(call, within).render(rng, self._rate) for _ in range(3 if rest else 1)
        ]
        level = uniform(rng, (settings.faintest_db, max(self._level_db + 6, 30)))
        gap = call.seconds * log_uniform(rng, settings.gap_lengths)
        time = rng.exponential(rest) - 2 * self._length if rest else rng.random() * seconds
        while time < seconds:
            bout_level = level + rng.normal(0, 4)
            for _ in range(1 + rng.poisson(bout_calls)):
                wave = waves[rng.integers(len(waves))]
                yield Utterance(time, wave, bout_level + rng.normal(0, 3))
                time += len(wave) / self._rate + gap * log_normal(rng, 0.3)
            time += rng.exponential(rest) if rest else seconds
