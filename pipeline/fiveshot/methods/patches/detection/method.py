"""Detection for every network that compares windows with positive and negative examples."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from fiveshot.audio.samples import Audio
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.events import Events
from fiveshot.detection.examples import Examples
from fiveshot.detection.method import Target, shot_seconds
from fiveshot.methods.patches.detection.negatives import NegativeSettings, choose_negatives
from fiveshot.methods.patches.detection.windows import EmbeddedWindows, Grid, WindowSettings
from fiveshot.methods.patches.front_end.mel import MelSettings, bands_outside
from fiveshot.methods.patches.front_end.store import spectrogram_of
from fiveshot.methods.patches.network.few_shot import FewShotNetwork


class PatchDetection(Settings):
    windows: WindowSettings = WindowSettings()
    negatives: NegativeSettings = NegativeSettings()


def patch_target(
    examples: Examples, earlier: Target | None, grid: Grid, embedded: dict[str, list[Tensor]]
) -> Target:
    """`embedded` has the `positives` and the `negatives`, in blocks of (windows, size)."""
    tensors = {
        name: np.concatenate(
            ([earlier.tensors[name]] if earlier else []) + [b.cpu().numpy() for b in blocks]
        )
        for name, blocks in embedded.items()
    }
    band_hz = (earlier or examples).band_hz
    return Target(shot_seconds(examples, earlier), band_hz, {"grid": asdict(grid)}, tensors)


def compare_windows(
    network: FewShotNetwork, target: Target, windows: EmbeddedWindows, grid: Grid, start: float
) -> Iterator[Events]:
    positives, negatives = (
        network.summarise(torch.tensor(target.tensors[name], device=network.encoder.mean.device))
        for name in ("positives", "negatives")
    )
    for numbers, queries in windows.blocks(int(start / grid.frame_seconds / grid.hop)):
        probability = network.probability(positives, negatives, queries)
        yield Events.plain(grid.cells(numbers), probability.cpu().numpy())


class PatchMethod:
    settings_class: ClassVar[type[Settings]] = PatchDetection

    def __init__(self, model: ModelFile, settings: PatchDetection, network: FewShotNetwork) -> None:
        self._settings, self._network = settings, network
        self._seed = model.settings.get("seed", 0)
        self._features = MelSettings.parse(model.settings.get("features"), "features")

    def learn(self, examples: Examples, earlier: Target | None = None) -> Target:
        settings, encoder = self._settings, self._network.encoder
        if earlier:
            grid = Grid(**earlier.values["grid"])
        else:
            median = float(np.median(examples.shot_seconds))
            frame_seconds, widest = self._features.frame_seconds, encoder.settings.frames
            grid = Grid.following(median, frame_seconds, widest, settings.windows)
        is_ignored = bands_outside((earlier or examples).band_hz, self._features)
        rng, positives, negatives = np.random.default_rng(self._seed), [], []
        for marked, audio in examples.opened():
            with spectrogram_of(audio, self._features) as spectrogram:
                windows = EmbeddedWindows(spectrogram, grid, encoder, is_ignored)
                shots, rejected = (
                    [windows.at_frames(grid.covering(*s, settings.windows.shifts)) for s in spans]
                    for spans in (marked.positives, marked.negatives)
                )
                positives += shots
                negatives += rejected
                if shots:
                    in_gaps = grid.in_gaps(marked) if marked.complete else np.empty(0, int)
                    chosen = choose_negatives(
                        rng, windows.count, in_gaps, shots, windows.remember, settings.negatives
                    )
                    negatives.append(windows.remember(chosen))
        return patch_target(
            examples, earlier, grid, {"positives": positives, "negatives": negatives}
        )

    def scan(self, target: Target, audio: Audio, start: float) -> Iterator[Events]:
        grid = Grid(**target.values["grid"])
        is_ignored = bands_outside(target.band_hz, self._features)
        with spectrogram_of(audio, self._features) as spectrogram:
            windows = EmbeddedWindows(spectrogram, grid, self._network.encoder, is_ignored)
            yield from compare_windows(self._network, target, windows, grid, start)
