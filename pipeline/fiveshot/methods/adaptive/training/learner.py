"""Trains the adaptive network end to end, through its closed-form head."""

import sys
from collections.abc import Sequence
from typing import Literal

import pandas as pd
import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from fiveshot.core.labelled import LabelledRecording
from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import channels_last, weights_of, with_weights
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.network.frame_encoder import Frames
from fiveshot.methods.adaptive.network.locator import (
    REFINED_CUES,
    REFINED_SUMMARY_CUES,
    AdaptiveNetwork,
    AdaptiveNetworkSettings,
)
from fiveshot.methods.adaptive.network.support import Support, event_frames
from fiveshot.methods.adaptive.network.templates import Templates
from fiveshot.methods.adaptive.training.episodes import Episode, Episodes, EpisodeSettings
from fiveshot.methods.adaptive.training.muon import MuonWithAdam
from fiveshot.methods.adaptive.training.recorded_scenes import split_scenes
from fiveshot.training.fitting import fit
from fiveshot.training.loop import Learner, LoopSettings, Run

TASK = "Training the adaptive network"
LOSS_WEIGHTS = {"presence": 0.7, "first_look": 0.3, "ridge": 0.25, "extents": 0.4}


class AdaptiveTraining(LoopSettings):
    start: Literal["scratch", "bundled"] = "scratch"
    steps: NonNegativeInt = 26_000
    batch: PositiveInt = 4
    learning_rate: PositiveFloat = 0.003
    weight_decay: NonNegativeFloat = 0.03
    rounds: PositiveInt = 20
    held_out_batches: PositiveInt = 64
    bands: BandSettings = BandSettings()
    network: AdaptiveNetworkSettings = AdaptiveNetworkSettings()
    episodes: EpisodeSettings = EpisodeSettings()


class AdaptiveLearner(Learner[list[Episode]]):
    def __init__(
        self,
        network: AdaptiveNetwork,
        settings: AdaptiveTraining,
        seed: int,
        recordings: Sequence[LabelledRecording] = (),
    ) -> None:
        super().__init__(network, settings.steps, settings)
        self.network, self._size = network, settings.batch
        self._episodes = [
            Episodes((seed, held_out), settings.episodes, settings.bands, recorded)
            for held_out, recorded in enumerate(split_scenes(recordings))
        ]

    def batch(self, number: int, held_out: bool) -> list[Episode]:
        return [self._episodes[held_out][number * self._size + i] for i in range(self._size)]

    def optimiser(self) -> torch.optim.Optimizer:
        return MuonWithAdam(
            self.network.parameters(), self.loop.learning_rate, self.loop.weight_decay
        )

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)

    def measure(self, batch: list[Episode]) -> dict[str, Tensor]:
        network = self.network
        supports, frames, cues, summaries = zip(*map(self._fitted, batch), strict=True)
        both = torch.stack(cues), torch.stack(summaries)
        first, first_extents = network.decode(
            pad(both[0], (0, REFINED_CUES)), pad(both[1], (0, REFINED_SUMMARY_CUES))
        )
        refined = [
            network.refine(support, presence[episode.is_unlabelled])
            for episode, support, presence in zip(
                batch, supports, first.detach().sigmoid(), strict=True
            )
        ]
        new_cues = torch.stack([head(own) for head, own in zip(refined, frames, strict=True)])
        second, second_extents = network.decode(
            torch.cat([both[0], new_cues], dim=-1),
            torch.cat([both[1], torch.stack([head.summary for head in refined])], dim=-1),
        )

        truth = _Truth(batch)
        losses = {
            "presence": truth.presence_loss(second),
            "first_look": truth.presence_loss(first),
            "ridge": truth.presence_loss(4 * both[0][..., 0]),
            "extents": truth.extents_loss(first_extents) / 3 + truth.extents_loss(second_extents),
        }
        loss = torch.stack([LOSS_WEIGHTS[name] * value for name, value in losses.items()]).sum()
        return {"loss": loss, **losses}

    def _fitted(self, episode: Episode) -> tuple[Support, Frames, Tensor, Tensor]:
        """The episode's support and frames, and its head's cues and summary."""
        templates = Templates.cut(episode.levels, episode.shots)
        frames = self.network.encoder(episode.levels, templates)
        inside, extents, shot = event_frames(episode.shots)
        negatives, unlabelled = frames[episode.is_negative], frames[episode.is_unlabelled]
        support = Support(frames[inside], extents, shot, negatives, unlabelled, episode.is_complete)
        head = self.network.fit(support, templates)
        return support, frames, self.network.cues(head, support, frames), head.summary


class _Truth:
    """What the decoder should say of a batch, and how far its answers are from that."""

    def __init__(self, batch: list[Episode]) -> None:
        self._is_query = torch.stack([episode.is_query for episode in batch]).float()
        self._presence = torch.zeros_like(self._is_query)
        self._extents = self._presence.new_ones(*self._presence.shape, 2)
        for row, episode in enumerate(batch):
            inside, extents, _ = event_frames(episode.events)
            self._presence[row, inside], self._extents[row, inside] = 1, extents

    def presence_loss(self, logits: Tensor) -> Tensor:
        losses = binary_cross_entropy_with_logits(logits, self._presence, reduction="none")
        return _weighted_mean(losses, self._is_query)

    def extents_loss(self, extents: Tensor) -> Tensor:
        overlap = extents.minimum(self._extents).sum(-1) / extents.maximum(self._extents).sum(-1)
        # Events are what gets counted, so a short one weighs nearly as much as a long one.
        weights = self._is_query * self._presence / self._extents.sum(-1).sqrt()
        return _weighted_mean(1 - overlap, weights)


def _weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def train_adaptive(
    settings: AdaptiveTraining,
    run: Run,
    start: ModelFile | None = None,
    recordings: Sequence[LabelledRecording] = (),
) -> tuple[ModelFile, pd.DataFrame]:
    """Train from the weights of `start`, or from scratch, and return the model and its curve."""
    torch.manual_seed(run.seed)
    network = channels_last(AdaptiveNetwork(settings.network, settings.bands.bands))
    if start:
        network = with_weights(network, start.tensors)
    learner = AdaptiveLearner(network, settings, run.seed, recordings)
    learner.is_fine_tuning = start is not None
    curve = fit(learner, run, TASK)
    if start and len(curve) and curve["held_out_loss"].idxmin() == 0:
        print(
            f"{TASK}: no round lowered the held-out loss; kept the starting weights",
            file=sys.stderr,
        )
    sections = {"features": settings.bands.model_dump(), "network": settings.network.model_dump()}
    return ModelFile("adaptive", sections, weights_of(network)), curve
