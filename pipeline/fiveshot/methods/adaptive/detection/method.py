"""The adaptive detector: fit heads to the examples, then scan block by block."""

from collections.abc import Sequence
from contextlib import ExitStack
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
from fiveshot.detection.method import Scan, Target, shot_seconds
from fiveshot.methods.adaptive.detection.blocks import Block, Blocks
from fiveshot.methods.adaptive.detection.confidence import ConfidenceSettings, confidence, log_odds
from fiveshot.methods.adaptive.detection.consensus import with_consensus
from fiveshot.methods.adaptive.detection.encoding import TargetEncoder, Tuning
from fiveshot.methods.adaptive.detection.fitting import fit_heads
from fiveshot.methods.adaptive.detection.hearing import Hearing, SupportSettings
from fiveshot.methods.adaptive.detection.proposals import Proposals, survivors
from fiveshot.methods.adaptive.detection.target import Learnt, with_common_limits
from fiveshot.methods.adaptive.detection.tuning import ShotSample
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.network.locator import (
    LONGEST_EXTENT,
    AdaptiveNetwork,
    AdaptiveNetworkSettings,
)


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

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        return self._learn(examples, earlier, None)

    @torch.inference_mode()
    def learn_family(self, family: Sequence[Examples]) -> list[Target]:
        with ExitStack() as stack:
            sample = ShotSample(Examples.pooled(family), self._bands, stack)
            common = sample.tuning(self._settings.support.quiet_spreads, self._device)
        return with_common_limits([self._learn(examples, None, common) for examples in family])

    @torch.inference_mode()
    def _learn(self, examples: Examples, earlier: Target | None, common: Tuning | None) -> Target:
        settings = self._settings.support
        before = Learnt.of(earlier, self._device) if earlier else None
        heard = Hearing(self._network.encoder, self._bands, settings, examples, before, common)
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
        band_hz = earlier.band_hz if earlier else examples.band_hz
        return learnt.as_target(shot_seconds(examples, earlier), band_hz, features[kept])

    def scan(self, target: Target, audio: Audio, start: float) -> Scan:
        return self.scan_each([target], audio, [start])[0]

    def scan_each(
        self, targets: Sequence[Target], audio: Audio, starts: Sequence[float]
    ) -> list[Scan]:
        passes: list[Blocks] = []
        scans = {}
        for number in np.argsort(starts):
            learnt, start = Learnt.of(targets[number], self._device), starts[number]
            if blocks := next((b for b in passes if b.tuning.listens_like(learnt.tuning)), None):
                blocks.is_shared = True
            else:
                size = self._settings.block_frames
                passes.append(blocks := Blocks(audio, learnt.tuning, self._bands, size, start))
            scans[number] = self._scan(learnt, targets[number].shot_features, blocks, start)
        return [scans[number] for number in sorted(scans)]

    def _scan(self, learnt: Learnt, shot_features: Floats, blocks: Blocks, start: float) -> Scan:
        settings, frame_seconds = self._settings, learnt.tuning.scale.frame_seconds
        candidates = self._candidates(learnt, shot_features, blocks, start)
        for events, reached in with_consensus(candidates, settings.consensus_weight):
            # Its neighbours may lower a candidate, but review must still get to see it.
            scores = confidence(events.scores, settings).clip(min=LOWEST_SCORE)
            seconds = events.times * frame_seconds
            yield Events(seconds, scores, events.features), reached * frame_seconds

    def _candidates(
        self, learnt: Learnt, shot_features: Floats, blocks: Blocks, start: float
    ) -> Scan:
        """As `_scan`, but in frames and log-odds, and with each event judged alone."""
        waiting: list[tuple[Events, Floats]] = []
        for block in blocks.since(start):
            proposed = [*waiting, self._proposals(learnt, blocks, block)]
            pending = Events.join(events for events, _ in proposed)
            order = np.argsort(pending.times[:, 0], kind="stable")
            pending, ranks = pending[order], np.concatenate([r for _, r in proposed])[order]
            # Proposals that the next block could still compete with wait for it.
            horizon = block.last - LONGEST_EXTENT - 1 if block.last < block.stop else np.inf
            run = np.cumsum(run_starts(pending.times, gap=1))
            is_settled = run < run[pending.times[:, 1] >= horizon].min(initial=len(run) + 1)
            settled, waiting = pending[is_settled], [(pending[~is_settled], ranks[~is_settled])]
            events = settled[survivors(settled.times, ranks[is_settled])]
            odds = log_odds(events, learnt, shot_features, self._settings)
            is_candidate = confidence(odds, self._settings) >= LOWEST_SCORE
            yield replace(events, scores=odds)[is_candidate], block.last

    @torch.inference_mode()
    def _proposals(self, learnt: Learnt, blocks: Blocks, block: Block) -> tuple[Events, Floats]:
        """Events whose times are in frames, and their ranks."""
        stretch = blocks.encoded(block, TargetEncoder(self._network.encoder, learnt.tuning))
        found = Proposals.of(*learnt.fit.locate(self._network, stretch))
        frames = found.frames + block.start
        own = found[(frames >= block.first) & (frames < block.last)]
        return Events(own.spans + block.start, own.scores, stretch.describe(own.spans)), own.ranks
