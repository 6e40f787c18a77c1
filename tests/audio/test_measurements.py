import numpy as np
import pytest
import scipy.signal

from fiveshot.audio.measurements import STRETCH_SAMPLES, bouts, measure, measure_each
from fiveshot.audio.samples import AudioArray

RATE = 16_000
NOISE = 0.01


def sweep(low_hz, high_hz, seconds=0.25, amplitude=0.2, rate=RATE):
    time = np.arange(round(seconds * rate)) / rate
    taper = scipy.signal.windows.tukey(len(time), 0.1)
    return amplitude * taper * scipy.signal.chirp(time, low_hz, seconds, high_hz)


def measured(call, rate=RATE, band_hz=None, background=None, repeats=8):
    """The call, several times over in white noise, with four times its length between."""
    samples = np.tile(np.pad(call, 2 * len(call) + 8000), repeats)
    starts = np.arange(repeats) * len(samples) // repeats + 2 * len(call) + 8000
    samples = samples + np.random.default_rng(0).normal(0, NOISE, len(samples))
    if background:
        samples += background(np.arange(len(samples)) / rate)
    return measure(AudioArray(samples, rate), np.c_[starts, starts + len(call)] / rate, band_hz)


@pytest.mark.parametrize(
    ("rate", "hz", "seconds"),
    [
        (RATE, 3210, 0.25),
        (RATE, 440, 1),
        (48_000, 52, 1),
        (250_000, 45_300, 0.005),
        (2000, 90, 200),
    ],
)
def test_a_tones_peak_is_its_frequency(rate, hz, seconds):
    table = measured(sweep(hz, hz, seconds, rate=rate), rate, repeats=2)
    np.testing.assert_allclose(table["PeakFreq"], hz, rtol=0.005)
    assert table["LowFreq"].between(0.7 * hz, hz).all()
    assert table["HighFreq"].between(hz, 1.3 * hz).all()


@pytest.mark.parametrize(
    ("rate", "low", "high", "seconds", "amplitude"),
    [
        (RATE, 2000, 5000, 0.25, 0.2),
        (RATE, 2000, 3000, 0.25, 0.02),
        (250_000, 40e3, 80e3, 0.004, 0.2),
    ],
)
def test_a_sweeps_bounds_are_its_ends(rate, low, high, seconds, amplitude):
    table = measured(sweep(high, low, seconds, amplitude, rate), rate)
    np.testing.assert_allclose(table["LowFreq"], low, atol=0.15 * (high - low))
    np.testing.assert_allclose(table["HighFreq"], high, atol=0.15 * (high - low))


@pytest.mark.parametrize("amplitude", [0.02, 0.2, 20])
def test_snr_is_the_calls_power_over_the_noise_between_its_bounds(amplitude):
    call = sweep(2000, 4000, amplitude=amplitude)
    table = measured(call)
    noise_power = NOISE**2 * (table["HighFreq"] - table["LowFreq"]) / (RATE / 2)
    np.testing.assert_allclose(table["SNR"], 10 * np.log10(np.mean(call**2) / noise_power), atol=1)


def test_hum_an_offset_and_the_next_call_are_not_measured():
    def background(time):
        is_next_call = (time % 2.25 > 1.27) & (time % 2.25 < 1.6)
        hum = 0.5 + 0.5 * np.sin(2 * np.pi * 700 * time)
        return hum + 0.3 * is_next_call * np.sin(2 * np.pi * 3000 * time)

    call = sweep(3000, 3000, amplitude=0.1)
    plain, disturbed = measured(call), measured(call, background=background)
    np.testing.assert_allclose(disturbed.iloc[:, :3], plain.iloc[:, :3], atol=70)
    np.testing.assert_allclose(disturbed["SNR"], plain["SNR"], atol=2)


@pytest.mark.parametrize(("overtone", "high"), [(0.05, 4000), (0.005, 2000)])
def test_an_overtone_counts_within_20_db(overtone, high):
    table = measured(sweep(2000, 2000) + sweep(4000, 4000, amplitude=overtone))
    np.testing.assert_allclose(table["HighFreq"], high, atol=200)
    np.testing.assert_allclose(table["PeakFreq"], 2000, atol=10)


def test_only_the_band_is_measured():
    table = measured(sweep(1000, 1000, amplitude=1) + sweep(5000, 5000), band_hz=(4000, 20_000))
    np.testing.assert_allclose(table.iloc[:, :3], 5000, atol=200)


def test_noise_keeps_the_band_and_silence_has_no_measurements():
    table = measured(np.zeros(4000), band_hz=(1000, 3000), repeats=50)
    assert table[["LowFreq", "HighFreq"]].drop_duplicates().to_numpy().tolist() == [[1000, 3000]]
    assert table["SNR"].max() < -5
    silence = AudioArray(np.zeros(RATE), RATE)
    row = measure(silence, np.array([[0, 0.1], [0.5, 0.5], [0.9, 1]]), None).drop_duplicates()
    np.testing.assert_array_equal(row, [[0, 8000, np.nan, np.nan]])
    assert measure(silence, np.empty((0, 2)), None).shape == (0, 4)


def test_a_clip_with_no_background_still_has_bounds():
    row = measure(AudioArray(sweep(2000, 3000), RATE), np.array([[0, 0.25]]), None).iloc[0]
    assert (row["LowFreq"], row["HighFreq"]) == pytest.approx((2000, 3000), abs=150)
    assert np.isnan(row["SNR"])


def test_an_event_measures_the_same_alone_as_among_others():
    rng = np.random.default_rng(1)
    audio = AudioArray(
        np.tile(np.pad(sweep(2000, 3000), 2000), 9) + rng.normal(0, NOISE, 72_000), RATE
    )
    starts = rng.uniform(0, 4, 30)
    times = np.c_[starts, starts + rng.uniform(0.001, 0.5, 30)]
    alone = np.concatenate([measure(audio, pair[None], None) for pair in times])
    np.testing.assert_allclose(measure(audio, times, None), alone, atol=0.11)


def test_calls_join_into_bouts_across_gaps_up_to_the_limit():
    times = np.array([[9, 9.1], [0, 3], [1, 1.1], [3.3, 3.4], [3.8, 3.9]])
    assert bouts(times, 0.3).tolist() == [3, 1, 1, 1, 2]
    assert bouts(np.empty((0, 2)), 1).tolist() == []


def test_kinds_of_event_keep_their_order_and_their_bands_over_a_long_recording():
    samples = np.random.default_rng(0).normal(0, NOISE, 2 * STRETCH_SAMPLES + RATE)
    starts = np.array([2 * STRETCH_SAMPLES, RATE, STRETCH_SAMPLES - 100])
    for start, hz in zip(starts, (1000, 1200, 1400), strict=True):
        samples[start : start + 4000] += sweep(hz, hz) + sweep(4 * hz, 4 * hz)
    times = np.c_[starts, starts + 4000] / RATE
    bands = [(500, 2000), (3000, 7000), None]
    low, high, none = measure_each(AudioArray(samples, RATE), [times, times[1:], times[:0]], bands)
    np.testing.assert_allclose(low[:, 2], [1000, 1200, 1400], rtol=0.01)
    np.testing.assert_allclose(high[:, 2], [4800, 5600], rtol=0.01)
    assert none.shape == (0, 4)
