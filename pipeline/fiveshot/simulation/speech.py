"""A stand-in for speech: each reader says the same invented words in a voice of their own."""

from pathlib import Path

import numpy as np
import soundfile

from fiveshot.simulation.calls import Variation
from fiveshot.simulation.demo import Habitat, invent_for, perform

SPEECH = Habitat(16_000, ("stack", "rasp"), (0.2, 0.55), (500, 2500), (0.02, 0.15), (14, 30), 0.9)
WORDS = 12
REPEATS = 10


def write_speech(folder: Path, readers: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    vocabulary = [invent_for(rng, SPEECH) for _ in range(WORDS)]
    folder.mkdir(parents=True)
    for reader in range(readers):
        voice = [word.varied(rng, 1, Variation(length=0.1)) for word in vocabulary]
        take = perform(rng, SPEECH, voice, REPEATS)
        soundfile.write(folder / f"reader{reader}.wav", take.samples, take.rate, "PCM_16")
        table = take.events.assign(Label="word" + take.events["kind"].astype(str)).drop(
            columns="kind"
        )
        table.to_csv(folder / f"reader{reader}.csv", index=False, float_format="%.3f")
