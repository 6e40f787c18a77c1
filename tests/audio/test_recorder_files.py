import os
import struct

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from audio_files import chunk, comment, guano, silence_marker, write_wav
from fiveshot.audio.file import AudioFile
from fiveshot.core.errors import InputError

SAMPLES = np.random.default_rng(0).integers(-3000, 3000, 20_480)
SIZE = 2 * len(SAMPLES)
TRIGGERED = "Recorded at 05:00:00 12/04/2025 (UTC) by AudioMoth 24. Amplitude threshold was 512."


def whole(audio):
    return audio.read(0, audio.length) * 2**15


@pytest.mark.parametrize(
    "after", [b"", guano(Make="Moth"), bytes(2**21)], ids=["last", "GUANO", "reserved room"]
)
@pytest.mark.parametrize("stated_riff", [None, 0, 36])
@pytest.mark.parametrize("stated", [0, 44, 1001, SIZE // 2])
def test_a_header_that_was_never_finished_hides_no_audio(tmp_path, stated, stated_riff, after):
    path = write_wav(
        tmp_path / "a.wav", SAMPLES, after=after, stated=stated, stated_riff=stated_riff
    )
    with AudioFile(path, salvage=True) as audio:
        assert audio.is_cut_off and len(audio.notices) == 1
        np.testing.assert_array_equal(whole(audio), SAMPLES)


@pytest.mark.parametrize(
    "form",
    [
        *({"stated": size} for size in (SIZE + 36, SIZE + 44, 2**32 - 1, 2**31 - 1, 0x7FFFF000)),
        *({"stated_riff": size} for size in (0, 36, SIZE, 2**32 - 1)),
        {"after": chunk(b"iXML", b"<a/>" * 30_000)},
        {"after": b"ID3\3\0" + b"picture" * 20_000},
        {"after": b"TAG" + b"title" * 25},
        {"after": bytes(100_000)},
        {"after": b"\xff" * 100_000},
        {"before": chunk(b"JUNK", bytes(33))},
        {"before": chunk(b"note", b"odd")[:-1]},
    ],
    ids=lambda form: str(form)[:30],
)
def test_a_whole_file_gets_no_warning(tmp_path, form):
    with AudioFile(write_wav(tmp_path / "a.wav", SAMPLES, **form)) as audio:
        np.testing.assert_array_equal(whole(audio), SAMPLES)


@pytest.mark.parametrize(
    ("form", "subtype", "size_at"),
    [
        ("WAVEX", "PCM_24", b"data"),
        ("WAV", "FLOAT", b"data"),
        ("WAV", "IMA_ADPCM", b"data"),
        ("RF64", "PCM_16", b"ds64"),
        ("AIFF", "PCM_16", b"SSND"),
    ],
)
def test_other_encodings_with_unfinished_headers_are_read_whole(tmp_path, form, subtype, size_at):
    path = tmp_path / "a.wav"
    soundfile.write(path, np.c_[SAMPLES, -SAMPLES] / 2**15, 8000, subtype, format=form)
    expected, content = soundfile.read(path)[0][:, 1], bytearray(path.read_bytes())
    position = content.index(size_at) + (16 if form == "RF64" else 4)
    content[position : position + 4] = bytes(4)
    path.write_bytes(content)
    with AudioFile(path, 2, salvage=True) as audio:
        np.testing.assert_allclose(audio.read(0, audio.length), expected, atol=1e-3)


@pytest.mark.parametrize("kept", [0, 1000])
@pytest.mark.parametrize("suffix", ["aiff", "w64", "rf64", "caf"])
def test_a_header_from_early_in_the_recording_hides_no_audio(tmp_path, suffix, kept):
    path = tmp_path / f"a.{suffix}"
    soundfile.write(path, SAMPLES[:kept].astype("i2"), 8000)
    header = path.read_bytes()[: path.stat().st_size - 2 * kept]
    soundfile.write(path, SAMPLES.astype("i2"), 8000)
    path.write_bytes(header + path.read_bytes()[len(header) :])
    with AudioFile(path, salvage=True) as audio:
        np.testing.assert_array_equal(whole(audio), SAMPLES)


@pytest.mark.parametrize("stated", [SIZE, 2**32 - 1, 0], ids=["wrapped", "saturated", "unfinished"])
def test_a_wav_over_4_gib_is_read_to_its_end(tmp_path, stated):
    path = write_wav(tmp_path / "a.wav", np.tile(SAMPLES, 2), stated=stated)
    with path.open("r+b") as file:
        file.seek(44 + 2**32)  # Leaves a hole, which takes no room.
        file.write(SAMPLES.astype("<i2").tobytes() + guano(Make="Moth"))
    with AudioFile(path, salvage=True) as audio:
        assert (audio.length, audio.is_cut_off) == (2**31 + len(SAMPLES), stated == 0)
        np.testing.assert_array_equal(audio.read(2**31, audio.length) * 2**15, SAMPLES)
    path.unlink()


@given(
    st.lists(st.tuples(st.integers(0, 130), st.integers(0, 255)), max_size=4), st.integers(0, 5000)
)
def test_any_damage_to_a_header_gives_audio_or_one_line(tmp_path_factory, changes, length):
    path = tmp_path_factory.mktemp("damage") / "20250412_050000T.WAV"
    write_wav(path, SAMPLES[:2000], before=comment("AudioMoth") + guano(TE=10))
    content = bytearray(path.read_bytes())
    for position, value in changes:
        content[position] = value
    path.write_bytes(content[:length])
    try:
        with AudioFile(path, salvage=True) as audio:
            assert np.isfinite(audio.read(0, min(audio.length, 9999))).all() and audio.seconds > 0
    except InputError as error:
        assert str(error).startswith(os.fspath(path)) and "\n" not in str(error)


@pytest.mark.parametrize("is_aligned_to_file", [True, False])
@pytest.mark.parametrize(
    ("name", "before"), [("20250412_050000T.WAV", b""), ("renamed.wav", comment(TRIGGERED))]
)
def test_a_triggered_file_gets_its_silences_back(tmp_path, name, before, is_aligned_to_file):
    lead = np.zeros(-(44 + len(before)) // 2 % 256 if is_aligned_to_file else 0)
    stored = np.r_[
        lead, silence_marker(640), SAMPLES, silence_marker(3), SAMPLES, silence_marker(9)
    ]
    real = np.r_[lead, np.zeros(640 * 256), SAMPLES, np.zeros(3 * 256), SAMPLES, np.zeros(9 * 256)]
    with AudioFile(write_wav(tmp_path / name, stored, before=before)) as audio:
        np.testing.assert_array_equal(whole(audio), real)
        np.testing.assert_array_equal(audio.read(170_001, 190_000) * 2**15, real[170_001:190_000])
        assert audio.lost_seconds == 0


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        ("20250412_050000T.WAV", SAMPLES),
        ("20250412_050000T.WAV", np.r_[SAMPLES, np.resize([1, -1, 1], 32), np.zeros(224), SAMPLES]),
        ("20250412_050000T.WAV", np.r_[SAMPLES, 7, silence_marker(64), SAMPLES]),
        ("FOREST.WAV", np.r_[SAMPLES, silence_marker(64), SAMPLES]),
    ],
    ids=["no marker", "dither", "not on a block", "not an AudioMoth's"],
)
def test_a_plain_file_that_looks_triggered_is_left_alone(tmp_path, name, samples):
    with AudioFile(write_wav(tmp_path / name, samples)) as audio:
        np.testing.assert_array_equal(whole(audio), samples)


@pytest.mark.parametrize(
    ("file_rate", "after", "rate", "expansion"),
    [
        (25_000, guano(TE=10, Samplerate=250_000), 250_000, 10),
        (25_000, guano(TE=10), 250_000, 10),
        (25_000, chunk(b"wamd", struct.pack("<HIH", 15, 2, 8)), 200_000, 8),
        (250_000, guano(TE=10, Samplerate=250_000), 250_000, 1),
        *((25_000, guano(TE=factor), 25_000, 1) for factor in (1, 0, "", "nan", "ten")),
    ],
)
def test_time_expansion_is_undone(tmp_path, file_rate, after, rate, expansion):
    with AudioFile(write_wav(tmp_path / "a.wav", SAMPLES, file_rate, after=after)) as audio:
        assert (audio.rate, audio.expansion, audio.length) == (rate, expansion, len(SAMPLES))
        assert audio.resampled(8000).expansion == expansion
