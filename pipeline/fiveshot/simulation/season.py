"""A small synthetic season, to try a search, its review and its summary on.

An owl calls at two of three sites, most around midnight. Two other sounds resemble it.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from numpy.random import Generator

from fiveshot.core.arrays import Floats
from fiveshot.simulation.calls import FILTER_OCTAVES, Call, Syllable, Variation
from fiveshot.simulation.chance import uniform
from fiveshot.simulation.noise import NoiseSettings, background
from fiveshot.simulation.voices import Utterance, mix

RECORDINGS, SHOTS, CALLS = "season", "season_shots.csv", "season_calls.csv"
LABEL = "owl"
RATE, SECONDS, PEAK = 8000, 12, 0.7
FIRST_NOON, NIGHTS, SHOT_COUNT = datetime(2025, 4, 12, 12), 4, 5
GAP_SECONDS, LEVEL_DB, VARIATION = (0.35, 1.1), (18, 34), 0.3
NOISE = NoiseSettings(gust_db=(-8, 0), gust_swing_db=(1, 3), chorus_probability=0, knock_db=(3, 10))

_HOOT = Syllable(
    seconds=0.32,
    pause_seconds=0,
    pitch_hz=900,
    contour_octaves=np.array([-0.3, 0.1, 0.2, 0.1, -0.2]),
    vibrato=(0, 0),
    jitter_octaves=0.004,
    harmonics_db=np.array([0, -9, -18.0]),
    noisiness=0.03,
    envelope_db=np.zeros(3),
    edges=(0.15, 0.25),
    tremolo=(0, 0),
    centre_hz=900,
    filter_db=np.zeros_like(FILTER_OCTAVES),
)
# The owl, a whistle that rises where the owl's falls, and one that quavers.
VOICES = (
    _HOOT,
    replace(_HOOT, contour_octaves=np.array([-0.3, 0.05, 0.15, 0.2, 0.35])),
    replace(_HOOT, vibrato=(5, 0.09), harmonics_db=np.array([0, -20.0])),
)
# At each site: the pitch of its voices, and how much each of them is heard.
SITES = {
    "wood": (1, (0.7, 0.2, 0.1)),
    "marsh": (1.12, (0.5, 0.15, 0.35)),
    "ridge": (0.95, (0, 0.35, 0.25)),
}
# Hours after noon at which the recorders start, and how active the owl is then.
ACTIVITY = {9: 0.5, 12: 1.4, 15: 0.8}


def write_season(folder: Path) -> pd.DataFrame:
    """The recordings, five shots from one of them, and every true call, which is also returned."""
    rng, calls = np.random.default_rng(0), []
    for site, night, hour in product(SITES, range(NIGHTS), ACTIVITY):
        start = FIRST_NOON + timedelta(days=night, hours=hour)
        name = f"{site}/{start:%Y%m%d_%H%M%S}.WAV"
        sounds = list(_sounds(rng, site, ACTIVITY[hour]))
        _record(rng, folder / RECORDINGS / name, sounds)
        spans = [(s.start, s.start + len(s.wave) / RATE) for s in sounds if s.is_target]
        # A row without times says that the recording was checked, and holds no call.
        calls += [(name, *span, LABEL) for span in spans] or [(name, np.nan, np.nan, "")]
    table = pd.DataFrame(calls, columns=["Audiofilename", "Starttime", "Endtime", "Label"])
    busiest = table[table["Audiofilename"] == table["Audiofilename"].mode()[0]]
    for name, rows in ((CALLS, table), (SHOTS, busiest.head(SHOT_COUNT))):
        rows.to_csv(folder / name, index=False, float_format="%.3f", lineterminator="\n")
    return table.dropna()


def _sounds(rng: Generator, site: str, activity: float) -> Iterator[Utterance]:
    pitch, (owl, *others) = SITES[site]
    shares = np.array([owl * activity, *others])
    time = uniform(rng, GAP_SECONDS)
    while time < SECONDS - 1:
        voice = rng.choice(len(VOICES), p=shares / shares.sum())
        local = replace(VOICES[voice], pitch_hz=VOICES[voice].pitch_hz * pitch)
        wave = Call((local,)).varied(rng, VARIATION, Variation()).render(rng, RATE)
        yield Utterance(time, wave, uniform(rng, LEVEL_DB), is_target=voice == 0)
        time += len(wave) / RATE + uniform(rng, GAP_SECONDS) / min(1, shares.sum())


def _record(rng: Generator, path: Path, sounds: list[Utterance]) -> None:
    length = SECONDS * RATE
    samples: Floats = mix(sounds, length, RATE) + background(rng, length, RATE / 2, NOISE)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, PEAK * samples / np.abs(samples).max(), RATE, "PCM_16")
