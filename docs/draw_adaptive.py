"""Draws docs/adaptive.png: the detector's steps on one simulated scene."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from fiveshot.audio.samples import AudioArray
from fiveshot.core.model_file import ModelFile
from fiveshot.detection.shots import Shots
from fiveshot.methods.adaptive.detection.method import AdaptiveDetection, AdaptiveMethod
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.simulation.scenes import SceneComposer, SceneSettings

settings = SceneSettings(
    level_db=(22, 26), gap_beats=(1.5, 2.5), alone_probability=0, song_probability=0
)
scene = SceneComposer(np.random.default_rng(7), 16_000, 14, 0.2, settings).compose()
audio, shots = AudioArray(scene.samples, scene.rate), Shots(scene.targets[:5], scene.uncertain)
method = AdaptiveMethod(ModelFile.load(BUNDLED_MODEL), AdaptiveDetection())
with method.learn(audio, shots, ()) as target:
    levels = target.own_levels
    frames = target.listener.encode(levels, 0, levels.frames)
    cues = target.network.cues(target.fit.heads[0], frames).cpu().numpy()
    presence, _ = target.network.locate(target.fit.heads, frames)
    events = np.concatenate(list(target.score(audio, shots.end)))

figure = Figure(figsize=(11, 6), layout="constrained")
sound, head, decoder = figure.subplots(3, sharex=True, height_ratios=[2, 1, 1.2])
time = (np.arange(levels.frames) + 0.5) * levels.frame_seconds
extent = (0, audio.seconds, 0, 64)
sound.imshow(
    levels.read(0, levels.frames, 0).T, "gray_r", aspect="auto", origin="lower", extent=extent
)
sound.hlines([62] * 5, *shots.marks.T, "#d55e00", linewidth=6, label="shots")
sound.set(ylabel="Band", title="Level above the noise, twelve frames to a shot")
head.plot(time, cues[:, 0], label="ridge score")
head.plot(time, cues[:, 6], label="nearer a shot than a gap")
head.set_title("Two cues from the head, which is fitted to the shaded part")
decoder.plot(time, presence, color="grey", label="presence")
kept = events[events[:, 2] >= 0.5]
decoder.hlines([1.15] * len(kept), *kept[:, :2].T, "#0072b2", linewidth=6, label="detections")
rest = scene.targets[5:]
decoder.hlines([1.35] * len(rest), *rest.T, "#009e73", linewidth=6, label="truth")
decoder.set(xlabel="Time (s)", yticks=[0, 0.5, 1], title="The decoder's output")
for axes in (sound, head, decoder):
    axes.axvspan(0, shots.end, color="#e69f00", alpha=0.12, linewidth=0)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
figure.savefig(Path(__file__).with_name("adaptive.png"), dpi=110)
