import librosa
import numpy as np
import pytest

from chirps import RATE, chirp_in_noise, save
from fiveshot.audio.samples import AudioArray
from fiveshot.methods.patches.front_end import mel
from fiveshot.methods.patches.front_end.excerpts import official_starts, resized
from fiveshot.methods.patches.front_end.mel import MelSettings
from fiveshot.methods.patches.front_end.spectrogram import Spectrogram
from fiveshot.methods.patches.front_end.store import read_store, write_store


@pytest.fixture(scope="module")
def sound():
    return chirp_in_noise()


@pytest.mark.parametrize("rate", [22_050, 44_100, 48_000])
def test_pcen_in_blocks_equals_the_official_librosa_calls(sound, rate, tmp_path, monkeypatch):
    monkeypatch.setattr(mel, "BLOCK_FRAMES", 100)
    path = save(tmp_path / "a.flac", sound, rate)
    write_store((path, tmp_path / "a.h5"), MelSettings())
    samples, _ = librosa.load(path, sr=22_050)
    power = librosa.feature.melspectrogram(
        y=samples * 2.0**32, sr=22_050, n_fft=1024, hop_length=256
    )
    with read_store(tmp_path / "a.h5") as (ours, settings):
        assert settings == MelSettings()
        np.testing.assert_allclose(ours[:], librosa.pcen(power, sr=22_050).T, atol=1e-4)


def test_log_mel_equals_librosa(sound):
    settings = MelSettings(scaling="log", rate=16_000, window=400, hop=160)
    samples = librosa.resample(sound, orig_sr=RATE, target_sr=16_000)
    power = librosa.feature.melspectrogram(
        y=samples, sr=16_000, n_fft=1024, win_length=400, hop_length=160
    )
    ours = Spectrogram(AudioArray(sound, RATE), settings)
    np.testing.assert_allclose(ours[:], np.log(power + 1e-8).T, atol=2e-3)


def test_patches_by_hand():
    frames = np.array([[0.0], [3], [6]])
    assert resized(frames, 2).ravel() == pytest.approx([1, 5])
    assert official_starts(40, 17, 9) == [0, 9, 18, 23]
    assert official_starts(17, 17, 9) == official_starts(5, 17, 9) == [0]
