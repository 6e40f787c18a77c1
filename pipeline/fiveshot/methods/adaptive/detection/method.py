"""The adaptive detector: fit heads to the examples, then scan block by block."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
import torch
from pydantic import Field

from fiveshot.audio.samples import Audio
from fiveshot.core.arrays import Floats
from fiveshot.core.devices import best_device
from fiveshot.core.intervals import run_starts
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.core.thinning import even_middles
from fiveshot.core.weights import with_weights
from fiveshot.detection.events import LOWEST_SCORE, Events
from fiveshot.detection.examples import Examples
from fiveshot.detection.method import LONGEST_STEP_SAMPLES, Target, shot_seconds
from fiveshot.methods.adaptive.detection.confidence import ConfidenceSettings, confidence, log_odds
from fiveshot.methods.adaptive.detection.consensus import with_consensus
from fiveshot.methods.adaptive.detection.encoding import TargetEncoder
from fiveshot.methods.adaptive.detection.fitting import fit_heads
from fiveshot.methods.adaptive.detection.hearing import Hearing, SupportSettings
from fiveshot.methods.adaptive.detection.proposals import Proposals, survivors
from fiveshot.methods.adaptive.detection.target import Learnt
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.locator import (
    DECODER_CONTEXT,
    LONGEST_EXTENT,
    AdaptiveNetwork,
    AdaptiveNetworkSettings,
)

CONTEXT_FRAMES = DECODER_CONTEXT + LONGEST_EXTENT + 2


class AdaptiveDetection(ConfidenceSettings):
    block_frames: int = Field(default=8192, ge=256)
    """The most frames scanned at a time. It changes memory and speed, not the events."""
    support: SupportSettings = SupportSettings()


class AdaptiveMethod:
    settings_class: ClassVar[type[Settings]] = AdaptiveDetection

    def __init__(self, model: ModelFile, settings: AdaptiveDetection) -> None:
        self._settings, self._device = settings, best_device()
        self.most_examples = settings.support.shots, settings.support.negatives
        self._bands = BandSettings.parse(model.settings.get("features"), "features")
        layout = AdaptiveNetworkSettings.parse(model.settings.get("network"), "network")
        self._network = with_weights(AdaptiveNetwork(layout, self._bands.bands), model.tensors)
        self._network.requires_grad_(False).eval().to(self._device)

    @torch.inference_mode()
    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        settings = self._settings.support
        before = Learnt.of(earlier, self._device) if earlier else None
        heard = Hearing(self._network.encoder, self._bands, settings, examples, before)
        with_shots = [marked for marked in examples.recordings if len(marked.positives)]
        is_complete = all(marked.complete for marked in with_shots)
        learnt = fit_heads(self._network, heard, is_complete, before, settings)
        if is_complete and with_shots:
            marked_seconds = sum(marked.end for marked in with_shots)
            learnt = replace(learnt, density=float(examples.shot_seconds.sum() / marked_seconds))
        features = heard.shot_features
        if earlier:
            features = np.concatenate([earlier.shot_features, features])
        kept = even_middles(len(features), settings.shots)
        return learnt.as_target(shot_seconds(examples, earlier), features[kept])

    def scan(self, target: Target, audio: Audio, start: float) -> Iterator[tuple[Events, float]]:
        learnt, settings = Learnt.of(target, self._device), self._settings
        frame_seconds = learnt.tuning.scale.frame_seconds
        candidates = self._candidates(learnt, target.shot_features, audio, start)
        for events, reached in with_consensus(candidates, settings.consensus_weight):
            # Its neighbours may lower a candidate, but review must still get to see it.
            scores = confidence(events.scores, settings).clip(min=LOWEST_SCORE)
            seconds = events.times * frame_seconds
            yield Events(seconds, scores, events.features), reached * frame_seconds

    def _candidates(
        self, learnt: Learnt, shot_features: Floats, audio: Audio, start: float
    ) -> Iterator[tuple[Events, float]]:
        """As `scan`, but in frames and log-odds, and with each event judged alone."""
        scale = learnt.tuning.scale
        levels, frame_seconds = Levels(audio, scale, self._bands), scale.frame_seconds
        step_frames = int(LONGEST_STEP_SAMPLES / audio.rate / frame_seconds)
        size = min(self._settings.block_frames, max(step_frames, 4 * CONTEXT_FRAMES))
        waiting: list[tuple[Events, Floats]] = []
        for first in range(int(start / frame_seconds), levels.frames, size):
            last = min(first + size, levels.frames)
            proposed = [*waiting, self._proposals(learnt, levels, first, last)]
            pending = Events.join(events for events, _ in proposed)
            order = np.argsort(pending.times[:, 0], kind="stable")
            pending, ranks = pending[order], np.concatenate([r for _, r in proposed])[order]
            # Proposals that the next block could still compete with wait for it.
            horizon = last - LONGEST_EXTENT - 1 if last < levels.frames else np.inf
            run = np.cumsum(run_starts(pending.times, gap=1))
            is_settled = run < run[pending.times[:, 1] >= horizon].min(initial=len(run) + 1)
            settled, waiting = pending[is_settled], [(pending[~is_settled], ranks[~is_settled])]
            events = settled[survivors(settled.times, ranks[is_settled])]
            odds = log_odds(events, learnt, shot_features, self._settings)
            is_candidate = confidence(odds, self._settings) >= LOWEST_SCORE
            yield replace(events, scores=odds)[is_candidate], last

    @torch.inference_mode()
    def _proposals(
        self, learnt: Learnt, levels: Levels, first: int, last: int
    ) -> tuple[Events, Floats]:
        """Events whose times are in frames, and their ranks."""
        start, stop = max(0, first - CONTEXT_FRAMES), min(levels.frames, last + CONTEXT_FRAMES)
        stretch = TargetEncoder(self._network.encoder, learnt.tuning).skim(levels.read(start, stop))
        found = Proposals.of(*learnt.fit.locate(self._network, stretch))
        own = found[(found.frames + start >= first) & (found.frames + start < last)]
        features = stretch.describe(own.spans)
        return Events(own.spans + start, own.scores, features), own.ranks
