"""The demo data set: synthetic recordings in the challenge's layout, shaped like its real ones."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from numpy.random import Generator
from pydantic import Field, PositiveInt

from fiveshot.challenge.data.layout import CHALLENGE_SHOTS, SET_FOLDERS
from fiveshot.core.arrays import Floats
from fiveshot.core.settings import Settings
from fiveshot.simulation.calls import Call, Variation
from fiveshot.simulation.chance import Range, log_normal, log_uniform, uniform
from fiveshot.simulation.noise import NoiseSettings, background
from fiveshot.simulation.species import CALL_MODELS, SpeciesSettings, invent_call
from fiveshot.simulation.voices import Utterance, mix

NOISE = NoiseSettings(gust_db=(-8, 0), gust_swing_db=(1, 3), chorus_probability=0, knock_db=(3, 10))
NOISE_BEAT_SECONDS = 0.5
PEAK = 0.7


class DemoSettings(Settings):
    seed: int = 0
    training_files: PositiveInt = 4
    classes_per_file: PositiveInt = 4
    files_per_subset: PositiveInt = 2
    calls_per_file: int = Field(default=20, ge=10)


@dataclass(frozen=True)
class Habitat:
    """What one recording is made of."""

    rate: int
    models: tuple[str, ...]
    call_seconds: Range
    centre_hz: Range
    gap_seconds: Range
    level_db: Range
    variation: float = 0.3
    look_alikes: int = 0


SUBSETS = {
    # Like the mosquitoes: long calls that fill 70% of the file.
    "LONG": Habitat(8_000, ("stack",), (2, 3), (500, 900), (0.7, 1.4), (22, 30)),
    # Like the night flight calls: brief, faint and far apart.
    "FAINT": Habitat(44_100, ("whistle",), (0.03, 0.11), (4000, 8000), (0.8, 3), (12, 18), 0.4),
    # Like the meerkats: one call among others that resemble it.
    "SIMILAR": Habitat(16_000, ("stack",), (0.12, 0.2), (900, 2500), (0.2, 0.6), (24, 34), 0.2, 2),
}
TRAINING = Habitat(22_050, tuple(CALL_MODELS), (0.05, 0.5), (500, 7000), (0.1, 0.4), (16, 36), 0.5)
SAMPLE = Habitat(22_050, ("whistle", "stack"), (0.2, 0.4), (1500, 6000), (0.1, 0.5), (18, 34))


@dataclass(frozen=True)
class Take:
    samples: Floats
    rate: int
    events: pd.DataFrame
    """Starttime, Endtime and `kind`, the number of the call heard."""


def invent_for(rng: Generator, habitat: Habitat) -> Call:
    models = {name: CALL_MODELS[name] for name in habitat.models}
    seconds, centre = log_uniform(rng, habitat.call_seconds), log_uniform(rng, habitat.centre_hz)
    return invent_call(rng, seconds, centre, SpeciesSettings(models=models, phrase_probability=0))


def perform(rng: Generator, habitat: Habitat, calls: list[Call], turns: int) -> Take:
    utterances, rows, time = [], [], uniform(rng, habitat.gap_seconds)
    for kind in np.concatenate([rng.permutation(len(calls)) for _ in range(turns)]):
        call = calls[kind].varied(rng, habitat.variation, Variation())
        wave = call.lasting(call.seconds * log_normal(rng, 0.1)).render(rng, habitat.rate)
        utterances.append(Utterance(time, wave, uniform(rng, habitat.level_db)))
        rows.append((time, time + len(wave) / habitat.rate, kind))
        time = rows[-1][1] + uniform(rng, habitat.gap_seconds)
    length = round(time * habitat.rate)
    noise = background(rng, length, NOISE_BEAT_SECONDS * habitat.rate, NOISE)
    samples = mix(utterances, length, habitat.rate) + noise
    events = pd.DataFrame(rows, columns=["Starttime", "Endtime", "kind"])
    return Take(PEAK * samples / np.abs(samples).max(), habitat.rate, events)


def target_take(rng: Generator, habitat: Habitat, calls: int) -> Take:
    """A recording whose events are its target's; look-alikes go unlisted."""
    target = invent_for(rng, habitat)
    others = [target.varied(rng, 3, Variation(length=0.05)) for _ in range(habitat.look_alikes)]
    take = perform(rng, habitat, [target, *others], calls)
    return Take(
        take.samples, take.rate, take.events[take.events["kind"] == 0].reset_index(drop=True)
    )


def _write(path: Path, take: Take, labels: dict[str, list[str]]) -> None:
    """The audio, and a table of as many events as there are labels."""
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, take.samples, take.rate, "PCM_16")
    table = take.events[["Starttime", "Endtime"]].join(pd.DataFrame(labels), how="inner")
    table.insert(0, "Audiofilename", path.name)
    table.to_csv(path.with_suffix(".csv"), index=False, float_format="%.4f", lineterminator="\n")


def write_sample(audio: Path, shots: Path) -> int:
    """One recording with five calls marked here and there. Returns how many it holds in all."""
    rng = np.random.default_rng(0)
    calls = [invent_for(rng, SAMPLE) for _ in range(3)]
    take = perform(rng, SAMPLE, calls, turns=16)
    targets = take.events[take.events["kind"] == 0]
    audio.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(audio, take.samples, take.rate, "PCM_16")
    targets[["Starttime", "Endtime"]].iloc[1::3].to_csv(shots, index=False, float_format="%.3f")
    return len(targets)


def write_demo(folder: Path, settings: DemoSettings) -> None:
    rng = np.random.default_rng(settings.seed)
    for subset, habitat in SUBSETS.items():
        for number in range(settings.files_per_subset):
            labels = ["POS"] * settings.calls_per_file
            # One UNK among the shots and one after them, as real tables have.
            labels[2] = labels[-3] = "UNK"
            path = folder / SET_FOLDERS["validation"] / subset / f"{subset.lower()}_{number}.wav"
            _write(path, target_take(rng, habitat, settings.calls_per_file), {"Q": labels})
        path = folder / SET_FOLDERS["evaluation"] / subset / f"{subset.lower()}_unseen.wav"
        take = target_take(rng, habitat, settings.calls_per_file // 2)
        _write(path, take, {"Q": ["POS"] * CHALLENGE_SHOTS})
    for number in range(settings.training_files):
        calls = [invent_for(rng, TRAINING) for _ in range(settings.classes_per_file)]
        take = perform(rng, TRAINING, calls, settings.calls_per_file)
        columns = {
            f"CALL_{number}_{kind}": np.where(take.events["kind"] == kind, "POS", "NEG").tolist()
            for kind in range(len(calls))
        }
        _write(folder / SET_FOLDERS["training"] / "MIXED" / f"mixed_{number}.wav", take, columns)
