"""The adaptive detector: fit a head to the shots and their gaps, then scan block by block."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
from pydantic import Field, NonNegativeFloat
from scipy.special import expit, logit

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats, ScoredIntervals
from fiveshot.core.devices import best_device
from fiveshot.core.intervals import run_starts
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.core.weights import with_weights
from fiveshot.detection.shots import Shots
from fiveshot.methods.adaptive.detection.encoding import Listener
from fiveshot.methods.adaptive.detection.proposals import propose, survivors
from fiveshot.methods.adaptive.detection.reselection import fit_with_reselection
from fiveshot.methods.adaptive.detection.support import (
    Fit,
    SupportBuilder,
    SupportSettings,
    fit_to_gaps,
)
from fiveshot.methods.adaptive.front_end.bands import BandSettings, Scale
from fiveshot.methods.adaptive.front_end.levels import Levels, attuned
from fiveshot.methods.adaptive.network.locator import (
    DECODER_CONTEXT,
    LONGEST_REACH,
    AdaptiveNetwork,
    AdaptiveNetworkSettings,
)

CONTEXT = DECODER_CONTEXT + LONGEST_REACH + 2
# Shares of time that a target fills: in a sparse training scene, and the least that counts.
TRAINING_DENSITY, RAREST_DENSITY = 0.1, 0.005


class AdaptiveDetection(Settings):
    block_frames: int = Field(default=8192, ge=256)
    """Frames scanned at a time. It changes memory and speed, not the events."""
    rarity_weight: NonNegativeFloat = 0.4
    """How far a target that is rarer than in training lowers every score."""
    support: SupportSettings = SupportSettings()


@dataclass(frozen=True)
class AdaptiveTarget:
    network: AdaptiveNetwork
    bands: BandSettings
    settings: AdaptiveDetection
    scale: Scale
    listener: Listener
    fit: Fit
    own_audio: Audio
    own_levels: Levels

    def score(self, audio: Audio, start: float) -> Iterator[ScoredIntervals]:
        is_own = audio is self.own_audio
        levels = self.own_levels if is_own else Levels(audio, self.scale, self.bands)
        size, pending = self.settings.block_frames, np.empty((0, 4))
        for first in range(int(start / levels.frame_seconds), levels.frames, size):
            last = min(first + size, levels.frames)
            pending = np.concatenate([pending, self._proposals(levels, first, last)])
            pending = pending[np.argsort(pending[:, 0], kind="stable")]
            # Proposals that the next block could still compete with wait for it.
            horizon = last - LONGEST_REACH - 1 if last < levels.frames else np.inf
            run = np.cumsum(run_starts(pending, gap=1))
            is_settled = run < run[pending[:, 1] >= horizon].min(initial=len(run) + 1)
            settled, pending = pending[is_settled], pending[~is_settled]
            events = settled[survivors(settled, settled[:, 3]), :3]
            events[:, 2] = expit(logit(events[:, 2].clip(0, 1)) + self._prior_shift)
            yield events * [levels.frame_seconds, levels.frame_seconds, 1]

    @property
    def _prior_shift(self) -> float:
        """The change in log-odds. It is partial, since where the target is rare, so is all else."""
        rarity = np.clip(self.fit.density, RAREST_DENSITY, TRAINING_DENSITY) / TRAINING_DENSITY
        return self.settings.rarity_weight * float(np.log(rarity))

    def _proposals(self, levels: Levels, first: int, last: int) -> Floats:
        """Rows of (start, end, score, rank), in frames."""
        start, stop = max(0, first - CONTEXT), min(levels.frames, last + CONTEXT)
        encoded = self.listener.encode(levels, start, stop)
        frames, events, ranks = propose(*self.network.locate(self.fit.heads, encoded))
        is_own = (frames + start >= first) & (frames + start < last)
        return np.column_stack([events + [start, start, 0], ranks])[is_own]


class AdaptiveMethod:
    settings_class: ClassVar[type[Settings]] = AdaptiveDetection

    def __init__(self, model: ModelFile, settings: AdaptiveDetection) -> None:
        self._settings = settings
        self._bands = BandSettings.parse(model.settings["features"], "features")
        layout = AdaptiveNetworkSettings.parse(model.settings["network"], "network")
        self._network = with_weights(AdaptiveNetwork(layout, self._bands.bands), model.tensors)
        self._network.requires_grad_(False).eval().to(best_device())

    @contextmanager
    def learn(
        self, audio: Audio, shots: Shots, stores: tuple[Path, ...]
    ) -> Iterator[AdaptiveTarget]:
        network, settings = self._network, self._settings
        scale, levels = attuned(audio, shots.marks, shots.band_hz, self._bands)
        builder = SupportBuilder(network.encoder, levels, shots.marks, settings.support)
        if shots.complete:
            fit = fit_to_gaps(network, builder, shots)
        else:
            fit = fit_with_reselection(network, builder, shots.unknown)
        yield AdaptiveTarget(
            network, self._bands, settings, scale, builder.listener, fit, audio, levels
        )
