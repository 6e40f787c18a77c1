"""The adaptive detector: fit a head to the shots and their gaps, then scan block by block."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import ClassVar

import numpy as np
from pydantic import Field, NonNegativeFloat
from scipy.special import expit, logit

from fiveshot.audio.samples import Audio
from fiveshot.audio.source import opened
from fiveshot.core.arrays import Floats
from fiveshot.core.devices import best_device
from fiveshot.core.intervals import run_starts
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.core.weights import with_weights
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.method import Target, shot_seconds
from fiveshot.methods.adaptive.detection.encoding import ShotEncoder
from fiveshot.methods.adaptive.detection.features import describe
from fiveshot.methods.adaptive.detection.proposals import propose, survivors
from fiveshot.methods.adaptive.detection.reselection import fit_with_reselection
from fiveshot.methods.adaptive.detection.support import (
    Fit,
    Heard,
    SupportBuilder,
    SupportSettings,
    fit_to_gaps,
)
from fiveshot.methods.adaptive.detection.target import Learnt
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


class AdaptiveMethod:
    settings_class: ClassVar[type[Settings]] = AdaptiveDetection

    def __init__(self, model: ModelFile, settings: AdaptiveDetection) -> None:
        self._settings = settings
        self._bands = BandSettings.parse(model.settings.get("features"), "features")
        layout = AdaptiveNetworkSettings.parse(model.settings.get("network"), "network")
        self._network = with_weights(AdaptiveNetwork(layout, self._bands.bands), model.tensors)
        self._network.requires_grad_(False).eval().to(best_device())

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        network = self._network
        before = Learnt.of(earlier, network) if earlier else None
        with ExitStack() as stack:
            sounds = [(m, stack.enter_context(opened(m.source))) for m in examples.recordings]
            scale = before.scale if before else self._scale(examples, sounds)
            heard = [Heard(marked, Levels(audio, scale, self._bands)) for marked, audio in sounds]
            shots = [(each.levels, each.shots) for each in heard]
            encoder = before.encoder if before else ShotEncoder.following(network.encoder, shots)
            support = before.fit.support if before else None
            builder = SupportBuilder(encoder, heard, support, self._settings.support)
            if before and not len(examples.shot_seconds):
                support = builder.marked_alone
                fit = Fit([network.fit(support)], support, before.fit.density)
            elif all(marked.complete for marked in examples.recordings):
                fit = fit_to_gaps(network, builder)
            else:
                fit = fit_with_reselection(network, builder)
        return Learnt(scale, encoder, fit).as_target(shot_seconds(examples, earlier))

    def _scale(self, examples: Examples, sounds: list[tuple[Marked, Audio]]) -> Scale:
        marked, audio = max(sounds, key=lambda sound: len(sound[0].positives))
        scale, _ = attuned(audio, marked.positives, examples.band_hz, self._bands)
        shots = np.concatenate([marked.positives for marked in examples.recordings])
        frame_seconds = Scale.following(shots, scale.ceiling_hz, self._bands).frame_seconds
        return replace(scale, frame_seconds=frame_seconds)

    def scan(self, target: Target, audio: Audio, start: float) -> Iterator[Events]:
        learnt = Learnt.of(target, self._network)
        levels = Levels(audio, learnt.scale, self._bands)
        size, waiting = self._settings.block_frames, []
        for first in range(int(start / levels.frame_seconds), levels.frames, size):
            last = min(first + size, levels.frames)
            proposed = [*waiting, self._proposals(learnt, levels, first, last)]
            pending = Events.join(events for events, _ in proposed)
            order = np.argsort(pending.times[:, 0], kind="stable")
            pending, ranks = pending[order], np.concatenate([r for _, r in proposed])[order]
            # Proposals that the next block could still compete with wait for it.
            horizon = last - LONGEST_REACH - 1 if last < levels.frames else np.inf
            run = np.cumsum(run_starts(pending.times, gap=1))
            is_settled = run < run[pending.times[:, 1] >= horizon].min(initial=len(run) + 1)
            settled, waiting = pending[is_settled], [(pending[~is_settled], ranks[~is_settled])]
            events = settled[survivors(settled.times, ranks[is_settled])]
            scores = expit(logit(events.scores.clip(0, 1)) + self._prior_shift(learnt.fit))
            yield Events(events.times * levels.frame_seconds, scores, events.features)

    def _prior_shift(self, fit: Fit) -> float:
        """The change in log-odds. It is partial, since where the target is rare, so is all else."""
        rarity = np.clip(fit.density, RAREST_DENSITY, TRAINING_DENSITY) / TRAINING_DENSITY
        return self._settings.rarity_weight * float(np.log(rarity))

    def _proposals(
        self, learnt: Learnt, levels: Levels, first: int, last: int
    ) -> tuple[Events, Floats]:
        """Events whose times are in frames, and their ranks."""
        start, stop = max(0, first - CONTEXT), min(levels.frames, last + CONTEXT)
        encoded = learnt.encoder.encode(levels, start, stop)
        frames, rows, ranks = propose(*self._network.locate(learnt.fit.heads, encoded))
        is_own = (frames + start >= first) & (frames + start < last)
        spans, scores = rows[is_own, :2], rows[is_own, 2]
        return Events(spans + start, scores, describe(encoded, spans)), ranks[is_own]
