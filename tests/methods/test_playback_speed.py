from dataclasses import replace

import numpy as np
import pytest
import torch

from fiveshot.audio.samples import AudioArray
from fiveshot.detection.examples import Examples, Marked
from fiveshot.methods.catalogue import load_method
from fiveshot.methods.patches.front_end.clips import InNoise
from fiveshot.methods.patches.front_end.mel import MelSettings, spectrogram_blocks
from fiveshot.methods.patches.front_end.spectrogram import Spectrogram
from fiveshot.methods.patches.front_end.speed import Played, SpeedSettings, choose_speed
from fiveshot.methods.patches.network.encoders import Encoder, EncoderSettings
from patch_models import found, untrained


@pytest.mark.parametrize(
    ("seconds", "top_hz", "speed"),
    [
        pytest.param(0.1, 6000, 1, id="a bird stays"),
        pytest.param(0.003, 100_000, 1 / 16, id="a bat comes under the ceiling"),
        pytest.param(0.001, 8000, 1 / 2, id="a click gets one octave"),
        pytest.param(1.3, 200, 8, id="a whale is shortened"),
        pytest.param(0.2, 300, 4, id="a fish is raised"),
        pytest.param(0.05, 300, 1, id="a low pulse stays long enough"),
        pytest.param(10, 5000, 2, id="a long song stays audible"),
    ],
)
def test_the_speed_by_hand(seconds, top_hz, speed):
    assert choose_speed(seconds, top_hz, 11_025, SpeedSettings()) == speed


@pytest.mark.parametrize(("rate", "hz", "speed"), [(384_000, 64_000, 1 / 16), (96_000, 125, 32)])
def test_playing_moves_pitch_and_length_together(rate, hz, speed):
    tone = np.sin(2 * np.pi * hz * np.arange(round(rate * speed)) / rate)
    played = Played(AudioArray(tone, rate), speed, 22_050)
    assert played.seconds == pytest.approx(1, rel=1e-3)
    assert np.abs(np.fft.rfft(played.read(0, 22_050))).argmax() == 4000


@pytest.mark.parametrize("factor", [16, 1 / 16])
def test_the_same_calls_are_found_as_a_bats_or_a_whales(night, factor):
    audio, calls = AudioArray(night.samples, round(night.rate * factor)), night.calls / factor
    model = untrained("protonet", negatives={"strategy": "gaps"})
    assert found(model, Marked(audio, calls[:5], complete=True), calls[5:]) > 0.8


def test_the_speed_follows_the_shots_and_not_the_files_rate(night):
    method, _ = load_method(untrained("protonet", negatives={"strategy": "random", "count": 1}))
    audio = AudioArray(night.samples, night.rate)
    speeds = {
        method.learn(Examples((Marked(source, night.calls[:5]),))).values["speed"]
        for source in (audio, audio.resampled(192_000))
    }
    assert len(speeds) == 1


@pytest.mark.parametrize("method", ["dfsl", "protonet"])
def test_a_model_of_format_1_keeps_its_speed_and_its_reselection(method):
    _, model = load_method(replace(untrained(method, negatives={"count": 7}), format_version=1))
    detection = model.settings["detection"]
    assert detection["speed"] is None
    assert (detection["negatives"]["quiet_share"], detection["negatives"]["count"]) == (0, 7)


def test_any_stretch_of_a_spectrogram_equals_its_part_of_the_whole():
    rng = np.random.default_rng(0)
    swell = np.repeat(10 ** rng.uniform(-3, 0, 50), 22_050)
    audio = AudioArray(swell * rng.standard_normal(len(swell)), 22_050)
    whole = np.concatenate(list(spectrogram_blocks(audio, MelSettings())))
    spectrogram = Spectrogram(audio, MelSettings())
    for part in (slice(3072, 3080), slice(1000, 2100), slice(2090, 3100), slice(4200, None)):
        np.testing.assert_allclose(spectrogram[part], whole[part], atol=1e-5)


def test_a_clip_is_set_in_noise_as_loud_as_its_own_without_its_call():
    noise = np.random.default_rng(0).normal(0, 0.01, 4000)
    clip = AudioArray(0.1 + noise + 0.5 * np.sin(np.arange(4000)), 8000)
    surrounded = InNoise(clip)
    start = round(surrounded.margin_seconds * 8000)
    assert (surrounded.read(start, start + 4000) == clip.read(0, 4000)).all()
    before = surrounded.read(0, start)
    assert (before.mean(), before.std()) == pytest.approx((0.1, 0.01), rel=0.2)


@pytest.mark.parametrize(("frames", "pooled"), [(17, (4, 2)), (51, (3, 8)), (8, (1, 5))])
def test_pooling_equals_torchs_adaptive_pooling(frames, pooled):
    encoder, maps = Encoder(EncoderSettings(kind="cnn", pooled=pooled)), []
    encoder.blocks.register_forward_hook(lambda module, inputs, output: maps.append(output))
    ours = encoder(torch.randn(2, frames, 128))
    theirs = torch.nn.functional.adaptive_avg_pool2d(maps[0].float(), pooled)
    torch.testing.assert_close(ours, theirs.flatten(1))
