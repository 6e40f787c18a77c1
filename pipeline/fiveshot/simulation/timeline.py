"""Renders audio for an existing annotation table: invented calls at real times, of any length."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator

from fiveshot.audio.file import AudioFile
from fiveshot.core.arrays import Floats, Intervals
from fiveshot.core.intervals import lengths
from fiveshot.core.outputs import replacing
from fiveshot.core.settings import Settings
from fiveshot.simulation.calls import Call, Variation, coarse_spectra
from fiveshot.simulation.chance import Range, log_uniform, uniform
from fiveshot.simulation.noise import NoiseSettings, at_hiss_level, background, hiss
from fiveshot.simulation.species import CALL_MODELS, SpeciesSettings, invent_call
from fiveshot.simulation.voices import Utterance, mix

BLOCK_SECONDS = 60
# A call that is longer than this on average is a drone, like a mosquito's.
DRONE_SECONDS = 2
HISS = 0.5
FULL_SCALE = 2000
DRONE = SpeciesSettings(
    models={
        "stack": CALL_MODELS["stack"].model_copy(
            update={"centre_harmonic": (1, 2), "contour_octaves": (0.02, 0.08)}
        )
    },
    phrase_probability=0,
    vibrato_probability=1,
    decay_probability=0,
    edge_share=(0.03, 0.08),
)
FLIGHT_CALL = SpeciesSettings(models={"whistle": CALL_MODELS["whistle"]}, phrase_probability=0)


class TimelineSettings(Settings):
    rate: int = 44_100
    level_db: Range = (10, 22)
    """Above the noise at the call's own frequency."""
    variation: float = 0.5
    distractor_kinds: int = 6
    distractors_per_minute: float = 6
    distractor_seconds: Range = (0.03, 1)


def render_timeline(
    path: Path,
    classes: Sequence[Intervals],
    seconds: float,
    rng: Generator,
    settings: TimelineSettings,
    backgrounds: Sequence[Path] = (),
) -> None:
    """One kind of call for each class, among distractors, over recorded or simulated noise."""
    rate = settings.rate
    planned = sorted(_plan(rng, classes, seconds, settings), key=lambda event: -event[0])
    ambience = _ambience(rng, rate, backgrounds)
    spectrum = 10 * np.log10(coarse_spectra(ambience).mean(axis=0) + HISS**2)

    def noise_db(hz: float) -> float:
        return float(np.interp(hz, np.linspace(0, rate / 2, len(spectrum)), spectrum))

    sounding: list[Utterance] = []
    with replacing(path) as partial, soundfile.SoundFile(partial, "w", rate, 1, "PCM_16") as file:
        for begin in range(0, int(np.ceil(seconds)), BLOCK_SECONDS):
            length = round(min(BLOCK_SECONDS, seconds - begin) * rate)
            while planned and planned[-1][0] < begin + BLOCK_SECONDS:
                start, end, call = planned.pop()
                wave = call.lasting(end - start).render(rng, rate)
                level = uniform(rng, settings.level_db) + noise_db(call.centre_hz)
                sounding.append(Utterance(start - begin, wave, level))
            # Fresh hiss keeps the looped ambience from ever repeating exactly.
            noise = np.resize(np.roll(ambience, -begin * rate), length) + HISS * hiss(rng, length)
            file.write(((mix(sounding, length, rate) + noise) / FULL_SCALE).clip(-1, 1))
            sounding = [
                Utterance(u.start - BLOCK_SECONDS, u.wave, u.level_db)
                for u in sounding
                if u.start + len(u.wave) / rate > BLOCK_SECONDS
            ]


def _plan(
    rng: Generator, classes: Sequence[Intervals], seconds: float, settings: TimelineSettings
) -> Iterator[tuple[float, float, Call]]:
    for spans in filter(len, classes):
        voice = _voice(rng, spans, settings.rate)
        for start, end in spans:
            yield start, end, voice.varied(rng, settings.variation, Variation())
    others = []
    for _ in range(settings.distractor_kinds):
        length, share = log_uniform(rng, settings.distractor_seconds), log_uniform(rng, (0.01, 0.2))
        others.append(invent_call(rng, length, share * settings.rate, SpeciesSettings()))
    for start in rng.uniform(0, seconds, round(settings.distractors_per_minute * seconds / 60)):
        other = others[rng.integers(len(others))].varied(rng, settings.variation, Variation())
        yield start, start + other.seconds, other


def _voice(rng: Generator, spans: Intervals, rate: int) -> Call:
    seconds = max(0.005, float(lengths(spans).mean()))
    if seconds > DRONE_SECONDS:
        return invent_call(rng, seconds, log_uniform(rng, (400, 900)), DRONE)
    return invent_call(rng, seconds, rate * log_uniform(rng, (0.07, 0.2)), FLIGHT_CALL)


def _ambience(rng: Generator, rate: int, backgrounds: Sequence[Path]) -> Floats:
    if not backgrounds:
        return background(rng, BLOCK_SECONDS * rate, rate / 2, NoiseSettings())
    with AudioFile(backgrounds[int(rng.integers(len(backgrounds)))]) as file:
        audio = file.resampled(rate)
        return at_hiss_level(audio.read(0, min(audio.length, 5 * BLOCK_SECONDS * rate)))
