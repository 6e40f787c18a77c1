"""The adaptive detector: fit a head to the shots and their gaps, then scan block by block."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from pydantic import Field, PositiveInt

from fiveshot.arrays import Floats, ScoredIntervals
from fiveshot.corpus.events import run_starts
from fiveshot.corpus.shots import Shots
from fiveshot.detection.frames import Levels, Listener
from fiveshot.detection.proposals import propose, survivors
from fiveshot.features.audio import Audio
from fiveshot.features.bands import BandPower, BandSettings, Scale
from fiveshot.models.adaptive import (
    DECODER_CONTEXT,
    LONGEST_REACH,
    AdaptiveNetwork,
    AdaptiveNetworkSettings,
    Frames,
    Head,
    Support,
    event_frames,
    shot_profile,
)
from fiveshot.models.file import ModelFile
from fiveshot.models.precision import best_device
from fiveshot.models.weights import with_weights
from fiveshot.settings import Settings

CONTEXT = DECODER_CONTEXT + LONGEST_REACH + 2


class AdaptiveDetection(Settings):
    block_frames: int = Field(4096, ge=256)
    """Frames scanned at a time. It changes memory and speed, not the events."""
    hard_negatives: PositiveInt = 256
    """Of a long support, the frames most like the shots are kept,"""
    plain_negatives: PositiveInt = 128
    """and this many spread evenly over it."""


@dataclass(frozen=True)
class AdaptiveTarget:
    network: AdaptiveNetwork
    bands: BandSettings
    settings: AdaptiveDetection
    scale: Scale
    listener: Listener
    head: Head
    own_audio: Audio
    own_levels: Levels

    def score(self, audio: Audio, start: float) -> Iterator[ScoredIntervals]:
        is_own = audio is self.own_audio
        levels = self.own_levels if is_own else Levels(BandPower(audio, self.scale, self.bands))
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
            yield events * [levels.frame_seconds, levels.frame_seconds, 1]

    def _proposals(self, levels: Levels, first: int, last: int) -> Floats:
        """Rows of (start, end, score, rank), in frames."""
        start, stop = max(0, first - CONTEXT), min(levels.frames, last + CONTEXT)
        cues = self.network.cues(self.head, self.listener.encode(levels, start, stop))
        logits, reach = self.network.decode(cues[None], self.head.summary[None])
        frames, events, ranks = propose(logits[0].sigmoid().cpu().numpy(), reach[0].cpu().numpy())
        is_own = (frames + start >= first) & (frames + start < last)
        return np.column_stack([events + [start, start, 0], ranks])[is_own]


class AdaptiveMethod:
    settings_class: ClassVar[type[Settings]] = AdaptiveDetection

    def __init__(self, model: ModelFile, settings: AdaptiveDetection) -> None:
        self._settings = settings
        self._bands = BandSettings.parse(model.settings["features"], "features")
        layout = AdaptiveNetworkSettings.parse(model.settings["network"], "network")
        self._device = best_device()
        self._network = with_weights(AdaptiveNetwork(layout, self._bands.bands), model.tensors)
        self._network.requires_grad_(False).eval().to(self._device)

    @contextmanager
    def learn(
        self, audio: Audio, shots: Shots, stores: tuple[Path, ...]
    ) -> Iterator[AdaptiveTarget]:
        scale = Scale.following(shots.marks, audio.rate / 2, self._bands)
        levels = Levels(BandPower(audio, scale, self._bands))
        inside, reach, shot = event_frames(torch.from_numpy(shots.marks / levels.frame_seconds))
        spans = [
            (min(int(frames[0]), levels.frames - 1), min(int(frames[-1]) + 1, levels.frames))
            for frames in inside.split(shot.bincount().tolist())
        ]
        is_audible = torch.cat(
            [
                torch.arange(len(inside))[shot == i] - torch.arange(len(inside))[shot == i][0]
                < b - a
                for i, (a, b) in enumerate(spans)
            ]
        )
        peak = max(float(levels.power(*span).max()) for span in spans)
        heard = np.concatenate([levels.read(*span, peak) for span in spans])
        profile = shot_profile(torch.from_numpy(heard)).to(self._device)
        listener = Listener(self._network.encoder, peak, profile)
        positives = Frames.join([listener.encode(levels, *span) for span in spans])
        negatives = self._gap_frames(listener, levels, shots, positives)
        support = Support(
            positives,
            reach[is_audible].to(self._device),
            shot[is_audible].to(self._device),
            negatives,
        )
        head = self._network.fit(support)
        yield AdaptiveTarget(
            self._network, self._bands, self._settings, scale, listener, head, audio, levels
        )

    def _gap_frames(
        self, listener: Listener, levels: Levels, shots: Shots, positives: Frames
    ) -> Frames:
        settings = self._settings
        gaps = np.round(shots.gaps / levels.frame_seconds).astype(int).clip(0, levels.frames)
        total = int(np.diff(gaps).sum())
        is_short = total <= settings.hard_negatives + settings.plain_negatives
        stride = 1 if is_short else total // settings.plain_negatives
        plain, hard, seen = [positives[:0]], positives[:0], 0
        for start, end in gaps.tolist():
            for first in range(start, end, settings.block_frames):
                frames = listener.encode(levels, first, min(first + settings.block_frames, end))
                plain.append(frames[torch.arange(len(frames))[-seen % stride :: stride]])
                seen += len(frames)
                if not is_short:
                    hard = Frames.join([hard, frames])
                    nearness = (hard.embeddings @ positives.embeddings.T).amax(1)
                    hard = hard[nearness.topk(min(len(hard), settings.hard_negatives)).indices]
        return Frames.join([hard, *plain])
