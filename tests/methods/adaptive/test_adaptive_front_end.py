import librosa
import numpy as np
import pytest
import soxr

from fiveshot.audio.samples import AudioArray
from fiveshot.methods.adaptive.detection.quiet import is_worth_hearing, quiet_limits
from fiveshot.methods.adaptive.front_end.bands import BandPower, BandSettings, Scale, band_edges
from fiveshot.methods.adaptive.front_end.floor import NOISE_LEVEL, running_levels
from fiveshot.methods.adaptive.front_end.levels import ClipLevels, Levels
from fiveshot.methods.adaptive.front_end.scale import HeardShots, choose_scale, frame_seconds_for

RATE, SETTINGS = 16_000, BandSettings()
SHORT_FRAMES, LONG_FRAMES = Scale(0.002, 6000), Scale(0.1, 6000)


def noise(seconds, rate=RATE):
    return np.random.default_rng(0).normal(0, 0.05, round(seconds * rate))


def tone(hz, seconds):
    return librosa.tone(hz, sr=RATE, duration=seconds)


def levels_of(samples, scale, rate=RATE, anchor_seconds=0):
    levels = Levels(AudioArray(samples, rate), scale, SETTINGS, anchor_seconds)
    return levels.read(0, levels.frames)


def band_of(hz, scale):
    return np.abs(band_edges(64)[1:-1] * scale.ceiling_hz - hz).argmin()


@pytest.fixture(scope="module")
def sound():
    return noise(4) + 0.3 * librosa.chirp(fmin=200, fmax=5000, sr=RATE, duration=4)


def test_any_stretch_of_levels_equals_its_part_of_the_whole(sound):
    power = BandPower(audio := AudioArray(sound, RATE), SHORT_FRAMES, SETTINGS)
    whole = running_levels(power.read(0, power.frames), SETTINGS)
    levels = Levels(audio, SHORT_FRAMES, SETTINGS)
    for first, last in ((0, 10), (1100, 1700), (1200, 1210), (power.frames - 40, power.frames)):
        np.testing.assert_allclose(levels.read(first, last), whole[first:last], atol=1e-4)


@pytest.mark.parametrize("scale", [SHORT_FRAMES, LONG_FRAMES])
def test_levels_ignore_gain_and_a_dc_offset(sound, scale):
    plain = levels_of(sound, scale)
    np.testing.assert_allclose(levels_of(sound * 1e-5, scale), plain, atol=1e-3)
    np.testing.assert_allclose(levels_of(sound + 0.5, scale), plain, atol=1e-3)


@pytest.mark.parametrize("rate", [22_050, 48_000, 96_000])
@pytest.mark.parametrize("scale", [SHORT_FRAMES, LONG_FRAMES])
def test_levels_hardly_depend_on_the_sample_rate(sound, scale, rate):
    resampled = levels_of(soxr.resample(sound, RATE, rate), scale, rate)
    assert np.abs(resampled - levels_of(sound, scale)).mean() < 0.15


def test_frames_that_follow_a_mark_do_not_depend_on_where_the_file_begins(sound):
    whole = levels_of(sound, SHORT_FRAMES, anchor_seconds=1)
    cut = levels_of(sound[13:], SHORT_FRAMES, anchor_seconds=1 - 13 / RATE)
    assert np.abs(cut[5:1990] - whole[5:1990]).mean() < 0.01


def test_a_knock_does_not_swamp_a_long_frame():
    samples = noise(30)
    samples[10 * RATE + 4000 :][:80] *= 100
    knock = levels_of(samples, Scale(1, 6000))[10].mean(axis=1)
    assert knock[0] < NOISE_LEVEL + 1 < 3 < knock[1]


def test_bands_that_hold_nothing_read_as_noise(sound):
    scale = Scale(0.002, 20_000)
    levels = levels_of(np.r_[sound, np.zeros(4 * RATE)], scale)
    np.testing.assert_allclose(levels[:, :, band_of(9000, scale) :], NOISE_LEVEL, atol=1e-4)
    np.testing.assert_allclose(levels[-500:], NOISE_LEVEL, atol=1e-4)


def test_a_tight_clip_stands_as_far_above_its_noise_as_it_did_in_place():
    samples, scale = noise(6), Scale(0.02, 6000)
    samples[3 * RATE :][:4000] += 0.2 * tone(2000, 0.25)
    clip = ClipLevels(AudioArray(samples[3 * RATE :][:4000], RATE), scale, SETTINGS)
    (span,) = clip.spans(np.array([[0, 0.25]]))
    cut_out, in_place = (
        clip.read(*span).mean(axis=0),
        levels_of(samples, scale)[151:161].mean(axis=0),
    )
    assert in_place[0, band_of(2000, scale)] > 5
    np.testing.assert_allclose(cut_out, in_place, atol=1)


@pytest.mark.parametrize("hz", [300, 1000, 3000])
def test_the_ceiling_follows_the_call_and_not_the_sample_rate(hz):
    samples = noise(5)
    samples[2 * RATE :][: RATE // 2] += 0.1 * tone(hz, 0.5)
    ceilings = [
        choose_scale(
            [HeardShots(audio.resampled(rate), np.array([[2, 2.5]]))], 0.04, None, SETTINGS
        ).ceiling_hz
        for audio in [AudioArray(samples, RATE)]
        for rate in (RATE, 44_100, 96_000)
    ]
    assert 1.5 * hz < min(ceilings) <= max(ceilings) < 5 * hz
    assert max(ceilings) == min(ceilings)


def test_the_briefest_shots_do_not_get_the_briefest_frames():
    assert frame_seconds_for(np.array([0.12, 0.24, 0.36]), SETTINGS) == pytest.approx(0.02)
    assert frame_seconds_for(np.array([0.0002]), SETTINGS) == 0.00005


def test_noise_is_passed_over_and_a_faint_call_is_not():
    samples, scale = noise(20), Scale(0.01, 6000)
    samples[10 * RATE :][:1920] += 0.025 * tone(2000, 0.12)
    levels = levels_of(samples, scale)
    limits = quiet_limits(levels[1000:1012, 0].mean(axis=0), scale, SETTINGS, spreads=4)
    is_heard = is_worth_hearing(levels, limits)
    assert is_heard[998:1014].all()
    assert is_heard.mean() < 0.3
