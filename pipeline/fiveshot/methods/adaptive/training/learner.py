"""Trains the adaptive network end to end, through its closed-form head."""

from typing import Literal

import pandas as pd
import torch
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import channels_last, weights_of, with_weights
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.network.frame_encoder import shot_profile
from fiveshot.methods.adaptive.network.locator import (
    AdaptiveNetwork,
    AdaptiveNetworkSettings,
    Support,
    event_frames,
)
from fiveshot.methods.adaptive.training.muon import MuonWithAdam
from fiveshot.methods.adaptive.training.scene_episodes import (
    Episode,
    EpisodeSettings,
    SceneEpisodes,
    SceneSource,
)
from fiveshot.training.fitting import fit
from fiveshot.training.loop import Learner, LoopSettings, Run

RIDGE_LOSS_WEIGHT = 0.3
REACH_LOSS_WEIGHT = 0.5


class AdaptiveTraining(LoopSettings):
    """The defaults are the recipe of the bundled weights."""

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
        recorded: SceneSource | None,
    ) -> None:
        super().__init__(network, settings.steps, settings)
        self.is_fine_tuning = settings.start == "bundled"
        self.network, self._size = network, settings.batch
        self._episodes = [
            SceneEpisodes((seed, held_out), settings.episodes, settings.bands, recorded)
            for held_out in (False, True)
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
        levels = torch.stack([episode.levels for episode in batch])
        shots = [event_frames(episode.shots) for episode in batch]
        profiles = torch.stack([shot_profile(levels[i, shots[i][0]]) for i in range(len(levels))])
        encoded = self.network.encoder(levels, profiles).unbind()

        presence, reach = levels.new_zeros(levels.shape[:2]), levels.new_ones(*levels.shape[:2], 2)
        cues, summaries = [], []
        for i, (episode, (inside, shot_reach, shot)) in enumerate(zip(batch, shots, strict=True)):
            in_event, event_reach, _ = event_frames(episode.events)
            presence[i, in_event], reach[i, in_event] = 1, event_reach
            frames = encoded[i]
            unlabelled = None if episode.is_complete else frames[episode.is_query]
            gaps = frames[episode.is_gap]
            head = self.network.fit(Support(frames[inside], shot_reach, shot, gaps, unlabelled))
            cues.append(self.network.cues(head, frames))
            summaries.append(head.summary)
        all_cues = torch.stack(cues)
        logits, predicted = self.network.decode(all_cues, torch.stack(summaries))

        is_query = torch.stack([episode.is_query for episode in batch]).float()
        overlap = torch.minimum(predicted, reach).sum(-1) / torch.maximum(predicted, reach).sum(-1)
        # Events are what gets counted, so a short one weighs nearly as much as a long one.
        in_query_event = is_query * presence / reach.sum(-1).sqrt()

        def presence_loss(scores: Tensor) -> Tensor:
            total = binary_cross_entropy_with_logits(scores, presence, is_query, reduction="sum")
            return total / is_query.sum().clamp(min=1)

        losses = {
            "presence": presence_loss(logits),
            "ridge": presence_loss(4 * all_cues[..., 0]),
            "reach": ((1 - overlap) * in_query_event).sum() / in_query_event.sum().clamp(min=1),
        }
        extra = RIDGE_LOSS_WEIGHT * losses["ridge"] + REACH_LOSS_WEIGHT * losses["reach"]
        return {"loss": losses["presence"] + extra, **losses}


def train_adaptive(
    settings: AdaptiveTraining, run: Run, recorded: SceneSource | None = None
) -> tuple[ModelFile, pd.DataFrame]:
    torch.manual_seed(run.seed)
    network = channels_last(AdaptiveNetwork(settings.network, settings.bands.bands))
    if settings.start == "bundled":
        network = with_weights(network, ModelFile.load(BUNDLED_MODEL).tensors)
    curve = fit(
        AdaptiveLearner(network, settings, run.seed, recorded), run, "Training the adaptive network"
    )
    sections = {"features": settings.bands.model_dump(), "network": settings.network.model_dump()}
    return ModelFile("adaptive", sections, weights_of(network)), curve
