"""How DFSL and the metric methods cut windows: at a speed and a length that follow the shots."""

from dataclasses import asdict
from typing import Any, ClassVar

import numpy as np

from fiveshot.audio.measurements import measure
from fiveshot.audio.samples import Audio
from fiveshot.core.model_file import ModelFile
from fiveshot.core.settings import Settings
from fiveshot.detection.examples import Examples
from fiveshot.detection.method import Target
from fiveshot.methods.patches.detection.comparison import WindowComparison
from fiveshot.methods.patches.detection.negatives import NegativeSettings
from fiveshot.methods.patches.detection.sampling import in_surroundings, sampled
from fiveshot.methods.patches.detection.windows import EmbeddedWindows, Grid, WindowSettings
from fiveshot.methods.patches.front_end.mel import bands_outside
from fiveshot.methods.patches.front_end.spectrogram import Spectrogram
from fiveshot.methods.patches.front_end.speed import SpeedSettings, choose_speed, exact_speed
from fiveshot.methods.patches.network.few_shot import FewShotNetwork

MEASURED_SHOTS = 32


class PatchDetection(Settings):
    speed: SpeedSettings | None = SpeedSettings()
    """Null plays every recording at its own speed."""
    windows: WindowSettings = WindowSettings()
    negatives: NegativeSettings = NegativeSettings()


def measured_top_hz(examples: Examples) -> float:
    """The median upper bound of the shots' own sound, inside the band that was drawn."""
    tops = [
        measure(audio, marked.positives, examples.band_hz)["HighFreq"]
        for marked, audio in in_surroundings(sampled(examples, MEASURED_SHOTS, 0))
    ]
    return float(np.median(np.concatenate(tops)))


class PatchMethod(WindowComparison):
    settings_class: ClassVar[type[Settings]] = PatchDetection

    def __init__(self, model: ModelFile, settings: PatchDetection, network: FewShotNetwork) -> None:
        super().__init__(model, network, settings.negatives)
        self._settings = settings

    def _lay_out(self, examples: Examples) -> dict[str, Any]:
        median = float(np.median(examples.shot_seconds))
        speed, rate = 1.0, self._features.rate
        if self._settings.speed:
            speed = choose_speed(median, measured_top_hz(examples), rate / 2, self._settings.speed)
        frame_seconds = self._features.frame_seconds * exact_speed(speed, rate)
        widest = self._network.encoder.settings.frames
        grid = Grid.following(median, frame_seconds, widest, self._settings.windows)
        return {"speed": speed, "grid": asdict(grid)}

    def windows(self, target: Target, audio: Audio) -> EmbeddedWindows:
        speed, (low, high) = target.values["speed"], target.band_hz or (0, np.inf)
        return EmbeddedWindows(
            Spectrogram(audio, self._features, speed),
            Grid(**target.values["grid"]),
            self._network.encoder,
            is_ignored=bands_outside(low * speed, high * speed, self._features),
            shifts=self._settings.windows.shifts,
        )
