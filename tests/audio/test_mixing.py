import numpy as np
import pytest
import scipy.signal

from fiveshot.audio.samples import AudioArray

RATE = 16_000
TIME = np.arange(RATE) / RATE
ENVELOPE = scipy.signal.windows.tukey(RATE // 4, 0.2)


def mixed(*channels):
    return AudioArray(np.transpose(channels), RATE).read(0, len(channels[0]))


def call(low_hz, high_hz):
    sweep = scipy.signal.chirp(TIME[: RATE // 4], low_hz, 0.25, high_hz)
    return np.pad(sweep * ENVELOPE, (RATE // 4, RATE // 2))


def noise(seed, length=RATE):
    return np.random.default_rng(seed).normal(0, 0.01, length)


def test_channels_that_agree_are_averaged():
    sound = call(2000, 3000) + noise(0)
    np.testing.assert_array_equal(mixed(sound, sound), sound.astype("f4"))
    np.testing.assert_allclose(mixed(sound, 0.5 * sound), 0.75 * sound, atol=1e-6)
    np.testing.assert_allclose(mixed(0 * sound, sound), 0.5 * sound, atol=1e-6)


@pytest.mark.parametrize("signs", [(1, -1), (1, -1, 1, -1), (1, 1, -1)])
def test_an_inverted_channel_is_turned_back(signs):
    sound = call(2000, 3000) + noise(0)
    np.testing.assert_allclose(mixed(*np.outer(signs, sound)), sound, atol=1e-5)


@pytest.mark.parametrize("delay", [1, 2, 3, 4, 12, 20, 36, 100])
@pytest.mark.parametrize("hz", [(2000, 2000), (1500, 4000)], ids=["tone", "sweep"])
def test_microphones_that_stand_apart_lose_no_part_of_a_call(delay, hz):
    # At 2 kHz, a delay of 4, 12, 20, 36 or 100 samples cancels a plain average.
    sound = mixed(call(*hz) + noise(1), np.roll(call(*hz), delay) + noise(2))
    levels = sound[4600:7600].reshape(-1, 200).std(axis=1) * np.sqrt(2)
    assert levels.min() > 0.5
    assert max(sound[:3900].std(), sound[8200:].std()) < 0.01


def test_a_call_on_one_channel_is_kept_whole():
    sound = mixed(noise(1), call(2000, 3000) + noise(2))
    assert np.abs(sound - call(2000, 3000) / 2).max() < 0.05


def test_any_stretch_equals_its_part_of_the_whole():
    audio = AudioArray(np.c_[noise(1, 150_000), noise(2, 150_000)], RATE)
    whole = audio.read(0, audio.length)
    for start, stop in [(0, 1), (255, 257), (1234, 70_001), (149_000, 150_000)]:
        np.testing.assert_allclose(audio.read(start, stop), whole[start:stop], atol=1e-7)
