import struct

import librosa
import numpy as np
import pytest
import soundfile
import soxr

from fiveshot import InputError
from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import AudioArray

RATE = 44_100


@pytest.fixture(scope="module")
def sound():
    noise = np.random.default_rng(0).normal(0, 0.05, 4 * RATE)
    return (noise + 0.3 * librosa.chirp(fmin=200, fmax=9000, sr=RATE, duration=4)).astype("f4")


def save(path, samples, rate=RATE, **options):
    with soundfile.SoundFile(path, "w", rate, np.atleast_2d(samples.T).shape[0], **options) as file:
        for block in np.array_split(samples, 16):
            file.write(block)
    return path


@pytest.mark.parametrize("rate", [2000, 22_050, 96_000])
def test_any_resampled_stretch_equals_its_part_of_the_whole(sound, rate):
    whole = soxr.resample(sound, RATE, rate)
    part = AudioArray(sound, RATE).resampled(rate).read(1234, 5678)
    np.testing.assert_allclose(part, whole[1234:5678], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "subtype"),
    [
        *(("a.WAV", subtype) for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT")),
        *((f"a.{suffix}", None) for suffix in ("rf64", "flac", "ogg", "mp3")),
    ],
)
def test_every_format_reads_alike_in_any_order(sound, tmp_path, name, subtype):
    path = save(tmp_path / name, sound, subtype=subtype)
    whole = soundfile.read(path, dtype="float32")[0]
    with AudioFile(path) as audio:
        assert audio.length == len(whole)
        for start in (100_001, 104_097, 7, len(whole) - 5000):
            np.testing.assert_allclose(
                audio.read(start, start + 5000), whole[start:][:5000], atol=1e-6
            )


@pytest.mark.parametrize("suffix", ["wav", "rf64", "flac", "ogg", "mp3"])
def test_a_cut_off_file_is_refused_or_salvaged(sound, tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", sound)
    whole = soundfile.read(path, dtype="float32")[0]
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(InputError, match=f"a.{suffix}: the file is cut off"):
        AudioFile(path)
    with AudioFile(path, salvage=True) as audio:
        assert 2 < audio.seconds < 3.1
        np.testing.assert_allclose(audio.read(0, audio.length), whole[: audio.length], atol=1e-6)


@pytest.mark.parametrize("stated_bytes", [0, 1000])
def test_a_wav_whose_header_was_never_updated_is_read_whole(sound, tmp_path, stated_bytes):
    path = save(tmp_path / "a.wav", sound)
    whole, content = soundfile.read(path, dtype="float32")[0], bytearray(path.read_bytes())
    content[4:8], content[40:44] = (
        struct.pack("<I", 36 + stated_bytes),
        struct.pack("<I", stated_bytes),
    )
    path.write_bytes(content)
    with AudioFile(path, salvage=True) as audio:
        assert audio.is_cut_off
        np.testing.assert_array_equal(audio.read(0, audio.length), whole)


def test_channels_integers_and_broken_samples():
    stereo = np.array([[1, 3], [np.nan, 5], [2, np.inf]])
    assert AudioArray(stereo, 8000).read(-1, 4).tolist() == [0, 2, 0, 0, 0]
    assert AudioArray(stereo, 8000, channel=2).read(0, 3).tolist() == [3, 5, 0]
    assert AudioArray(np.array([0, 128, 192], np.uint8), 8000).read(0, 3).tolist() == [-1, 0, 0.5]
    with pytest.raises(InputError, match="no channel 3; it has 2"):
        AudioArray(stereo, 8000, channel=3)
