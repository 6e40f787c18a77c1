"""Encodes examples, in time and memory that stop growing with their number."""

from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from pydantic import PositiveInt

from fiveshot.audio.source import opened
from fiveshot.core.settings import Settings
from fiveshot.detection.examples import Examples
from fiveshot.methods.adaptive.detection.encoding import TargetEncoder, Tuning
from fiveshot.methods.adaptive.detection.features import describe_each
from fiveshot.methods.adaptive.detection.marking import MarkingSettings
from fiveshot.methods.adaptive.detection.negatives import NegativePool
from fiveshot.methods.adaptive.detection.selection import Chosen, choose
from fiveshot.methods.adaptive.detection.surroundings import Surroundings, surroundings
from fiveshot.methods.adaptive.detection.target import Learnt
from fiveshot.methods.adaptive.detection.tuning import ShotSample
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.front_end.levels import ClipLevels, Levels
from fiveshot.methods.adaptive.network.frame_encoder import FrameEncoder, Frames

SHORTEST_SKIMMED_FRAMES = 200
BLOCKS_AT_ONCE = 32


class SupportSettings(Settings):
    shots: PositiveInt = 200
    """Of more shots, this many are heard, spread evenly over the recordings."""
    negatives: PositiveInt = 1000
    """The same for marked negatives."""
    positive_frames: PositiveInt = 1024
    hard_negatives: PositiveInt = 320
    """Of many negative frames, this many that are most like the shots are kept,"""
    plain_negatives: PositiveInt = 128
    """and this many others."""
    surrounding_frames: PositiveInt = 12_000
    """The first look is at about this many frames around the shots."""
    unlabelled_frames: PositiveInt = 800
    """The heads are fitted to this many of those: half the loudest, and half spread evenly."""
    quiet_spreads: float = 4
    """A stretch is passed over unless it rises this many deviations above plain noise."""
    marking: MarkingSettings = MarkingSettings()


class _Sampled(NamedTuple):
    """A recording that is still open from tuning, with those of its shots that were encoded."""

    levels: Levels
    shots: list[Frames]


class Hearing:
    """The frames of one set of examples.

    An earlier target, or the tuning that a family has in common, lends its scale and its profile.
    """

    def __init__(
        self,
        network: FrameEncoder,
        bands: BandSettings,
        settings: SupportSettings,
        examples: Examples,
        earlier: Learnt | None,
        common: Tuning | None = None,
    ) -> None:
        self._settings = settings
        self._held: dict[int, _Sampled] = {}
        self.shots: list[Frames] = []
        self.around: list[Surroundings] = []
        self.shot_features = self.rival_features = describe_each([])
        with ExitStack() as stack:
            positives = [earlier.fit.support.positives] if earlier else []
            if earlier and not len(examples.shot_seconds):
                self.encoder = TargetEncoder(network, earlier.tuning)
            else:
                sample = ShotSample(examples, bands, stack, earlier.tuning if earlier else common)
                tuning = sample.tuning(settings.quiet_spreads, next(network.parameters()).device)
                tuning = earlier.tuning.with_later(tuning) if earlier else tuning
                positives += self._tune(network, sample, tuning)
            self.negatives = NegativePool(
                Frames.join(positives), settings.hard_negatives, settings.plain_negatives
            )
            for chosen in choose(examples, settings.shots, settings.negatives):
                if held := self._held.pop(id(chosen.marked), None):
                    is_whole = len(held.shots) == len(chosen.shots)
                    self._hear(chosen, held.levels, held.shots if is_whole else None)
                    continue
                with opened(chosen.marked.source) as audio:
                    self._hear(chosen, chosen.levels(audio, self.encoder.tuning.scale, bands))

    def _tune(self, network: FrameEncoder, sample: ShotSample, tuning: Tuning) -> list[Frames]:
        """Tune the encoder, and return the sample's frames."""
        self.encoder = TargetEncoder(network, tuning)
        for part, (levels, frames) in zip(sample.parts, sample.spans, strict=True):
            self._held[id(part.marked)] = _Sampled(levels, self.encoder.encode(levels, frames))
        return [shot for held in self._held.values() for shot in held.shots]

    def _hear(self, chosen: Chosen, levels: Levels, shots: list[Frames] | None = None) -> None:
        shots = shots or self.encoder.encode(levels, levels.spans(chosen.shots))
        rivals = self.encoder.encode(levels, chosen.rivals(levels))
        self.shots += shots
        self.shot_features = np.r_[self.shot_features, describe_each(shots)]
        self.rival_features = np.r_[self.rival_features, describe_each(rivals)]
        blocks = chosen.negative_blocks(levels)
        is_long = blocks[:, 1] - blocks[:, 0] >= SHORTEST_SKIMMED_FRAMES
        short = blocks[~is_long]
        for at in range(0, len(short), BLOCKS_AT_ONCE):
            self.negatives.add(
                Frames.join(self.encoder.encode(levels, short[at:][:BLOCKS_AT_ONCE]))
            )
        for first, last in blocks[is_long].tolist():
            self.negatives.add(self.encoder.skim(levels.read(first, last)).encoded)
        if len(chosen.shots) and not isinstance(levels, ClipLevels):
            frames = chosen.share * self._settings.surrounding_frames
            self.around += surroundings(chosen, levels, self.encoder, frames)
