"""Draws docs/adaptive.png: the detector's steps on one simulated scene."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure

from fiveshot.audio.samples import AudioArray
from fiveshot.core.model_file import ModelFile
from fiveshot.core.weights import with_weights
from fiveshot.detection.examples import Examples, Marked
from fiveshot.detection.scanning import scan
from fiveshot.methods.adaptive.detection.encoding import TargetEncoder
from fiveshot.methods.adaptive.detection.target import Learnt
from fiveshot.methods.adaptive.front_end.bands import BandSettings
from fiveshot.methods.adaptive.front_end.levels import Levels
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL
from fiveshot.methods.adaptive.network.locator import AdaptiveNetwork, AdaptiveNetworkSettings
from fiveshot.methods.catalogue import load_method
from fiveshot.simulation.scenes import SceneComposer, SceneSettings
from fiveshot.simulation.voices import VoiceSettings

SEED = 7
voices = VoiceSettings(
    level_db=(22, 26), gap_lengths=(1.5, 2.5), alone_probability=0, song_probability=0
)
composer = SceneComposer(np.random.default_rng(SEED), 16_000, 0.2, SceneSettings(voices=voices))
scene = composer.recording(14)
audio, shots = AudioArray(scene.samples, scene.rate), scene.targets[:5]

method, model = load_method(ModelFile.load(BUNDLED_MODEL))
target = method.learn(Examples((Marked(audio, shots),)))
events = scan(method, target, audio, shots.max())

learnt = Learnt.of(target, torch.device("cpu"))
bands = BandSettings(**model.settings["features"])
network = with_weights(AdaptiveNetwork(AdaptiveNetworkSettings(), bands.bands), model.tensors)
network.requires_grad_(False)
levels = Levels(audio, learnt.tuning.scale, bands)
values = levels.read(0, levels.frames)
stretch = TargetEncoder(network.encoder, learnt.tuning).skim(values)
frames = stretch[np.arange(len(stretch))]
first_look, _ = replace(learnt.fit, refined=network.unrefined()).locate(network, stretch)
second_look, _ = learnt.fit.locate(network, stretch)

figure = Figure(figsize=(11, 6), layout="constrained")
sound, cues, decoder = figure.subplots(3, sharex=True, height_ratios=[2, 1, 1.2])
time = (np.arange(levels.frames) + 0.5) * learnt.tuning.scale.frame_seconds
extent = (0, audio.seconds, 0, bands.bands)
sound.imshow(values[:, 0].T, "gray_r", aspect="auto", origin="lower", extent=extent)
sound.hlines([bands.bands - 2] * len(shots), *shots.T, "#d55e00", linewidth=6, label="shots")
sound.set(ylabel="Band", title="Level above the noise, twelve frames to a shot")
cues.plot(time, learnt.fit.head(frames)[:, 0], label="ridge score")
cues.plot(time, (frames.correlations[:, 1] + 1) / 3, label="correlation")
cues.set_title("Two of the cues that compare each frame with the shots")
decoder.plot(time, first_look, color="silver", label="first look")
decoder.plot(time, second_look, color="dimgrey", label="second look")
kept, rest = events.times[events.scores >= 0.5], scene.targets[len(shots) :]
decoder.hlines([1.15] * len(kept), *kept.T, "#0072b2", linewidth=6, label="detections")
decoder.hlines([1.35] * len(rest), *rest.T, "#009e73", linewidth=6, label="truth")
decoder.set(xlabel="Time (s)", yticks=[0, 0.5, 1], title="The decoder's presence, and the events")
for axes in (sound, cues, decoder):
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
figure.savefig(Path(__file__).with_name("adaptive.png"), dpi=110)
