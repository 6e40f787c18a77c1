import librosa
import numpy as np
import pytest
import soundfile

from fiveshot.simulation.calls import coarse_spectra
from fiveshot.simulation.genres import GENRES
from fiveshot.simulation.scenes import SceneComposer
from fiveshot.simulation.species import CALL_MODELS, SpeciesSettings, invent_call
from fiveshot.simulation.timeline import TimelineSettings, render_timeline


@pytest.mark.parametrize("model", CALL_MODELS)
def test_a_call_has_the_length_and_roughly_the_frequency_asked_for(model):
    rng, settings = (
        np.random.default_rng(0),
        SpeciesSettings(models={model: CALL_MODELS[model]}, phrase_probability=0),
    )
    waves = [invent_call(rng, 0.25, 2000, settings).render(rng, 16_000) for _ in range(30)]
    assert {len(wave) for wave in waves} == {4000}
    peaks = [np.abs(librosa.stft(wave, n_fft=256)).mean(axis=1).argmax() * 62.5 for wave in waves]
    assert 1400 < np.median(peaks) < 2800


def test_unit_white_noise_has_unit_spectra():
    noise = np.random.default_rng(0).standard_normal(100_000)
    assert coarse_spectra(noise).mean() == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("seed", range(12))
def test_a_scene_follows_its_seed_and_its_marks_are_in_order(seed):
    genre = list(GENRES.values())[seed % len(GENRES)]
    first, second = (
        SceneComposer(np.random.default_rng(seed), 8000, 0.08, genre).compose(4) for _ in range(2)
    )
    np.testing.assert_array_equal(first.samples, second.samples)
    assert np.isfinite(first.samples).all()
    assert (np.diff(np.r_[0, first.targets.ravel(), 4.001]) >= -1e-3).all()


def test_a_rendered_timeline_sounds_at_its_times_even_across_blocks(tmp_path):
    spans = np.array([[10.0, 14], [58, 63]])
    settings = TimelineSettings(rate=8000, level_db=(40, 40), distractors_per_minute=0)
    render_timeline(tmp_path / "a.wav", [spans], 70, np.random.default_rng(0), settings)
    loudness = soundfile.read(tmp_path / "a.wav")[0].reshape(70, 8000).std(axis=1)
    assert sorted(np.argsort(-loudness)[:9]) == [10, 11, 12, 13, 58, 59, 60, 61, 62]
