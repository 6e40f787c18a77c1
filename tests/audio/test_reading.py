import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
import scipy.signal
import soundfile
import soxr

from audio_files import encode
from chirps import RATE, chirp_in_noise, save
from fiveshot.audio.clips import clip_bytes, is_own_clip
from fiveshot.audio.file import AudioFile
from fiveshot.audio.reading import decoded
from fiveshot.audio.samples import AudioArray
from fiveshot.core import stopping
from fiveshot.core.errors import InputError


@pytest.fixture(scope="module")
def sound():
    return chirp_in_noise()


@pytest.mark.parametrize("rate", [2000, 22_050, 96_000])
def test_any_resampled_stretch_equals_its_part_of_the_whole(sound, rate):
    whole = soxr.resample(sound, RATE, rate)
    part = AudioArray(sound, RATE).resampled(rate).read(1234, 5678)
    np.testing.assert_allclose(part, whole[1234:5678], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "subtype"),
    [
        *(
            ("a.WAV", subtype)
            for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW")
        ),
        *(
            (f"a.{suffix}", None)
            for suffix in ("wavex", "rf64", "w64", "aiff", "caf", "au", "flac", "ogg", "mp3")
        ),
    ],
)
def test_every_format_reads_alike_in_any_order(sound, tmp_path, name, subtype):
    path = save(tmp_path / name, sound, subtype=subtype)
    whole = soundfile.read(path, dtype="float32")[0]
    with AudioFile(path) as audio:
        assert audio.length == len(whole)
        for start in (100_001, 104_097, 7, len(whole) - 5000):
            np.testing.assert_allclose(
                audio.read(start, start + 5000), whole[start:][:5000], atol=1e-5
            )


@pytest.mark.parametrize(
    "suffix", ["wav", "rf64", "w64", "aiff", "caf", "au", "flac", "ogg", "mp3"]
)
def test_a_cut_off_file_is_refused_or_salvaged(sound, tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", sound)
    whole = soundfile.read(path, dtype="float32")[0]
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(InputError, match=f"a.{suffix}: the file is cut off"):
        AudioFile(path)
    with AudioFile(path, salvage=True) as audio:
        assert 2 < audio.seconds < 3.1
        # An MP3's last frame is itself cut.
        kept = audio.length - 1152
        np.testing.assert_allclose(audio.read(0, kept), whole[:kept], atol=1e-5)


def test_integers_and_broken_samples():
    stereo = np.array([[1, 3], [np.nan, 5], [2, np.inf]])
    assert AudioArray(stereo[:, [0, 0]], 8000).read(-1, 4).tolist() == [0, 1, 0, 2, 0]
    assert AudioArray(stereo, 8000, channel=2).read(0, 3).tolist() == [3, 5, 0]
    assert AudioArray(np.array([0, 128, 192], np.uint8), 8000).read(0, 3).tolist() == [-1, 0, 0.5]
    with pytest.raises(InputError, match="no channel 3; it has 2"):
        AudioArray(stereo, 8000, channel=3)


def lag_and_likeness(samples, original):
    correlation = scipy.signal.correlate(samples, original)
    likeness = correlation.max() / np.linalg.norm(samples) / np.linalg.norm(original)
    return correlation.argmax() - len(original) + 1, likeness


@pytest.mark.parametrize(
    ("name", "codec", "options", "most_lag"),
    [
        ("a.m4a", "aac", None, 0),
        ("a.m4a", "alac", None, 0),
        ("a.caf", "alac", None, 0),
        ("a.opus", "libopus", None, 0),
        ("a.webm", "libopus", None, 0),
        ("a.wv", "wavpack", None, 0),
        ("a.mp3", "libmp3lame", None, 0),
        ("a.wav", "adpcm_ima_wav", None, 0),
        # These do not state their encoder's delay.
        ("a.mp3", "libmp3lame", {"write_xing": "0"}, 1105),
        ("a.wav", "libmp3lame", None, 1105),
        ("a.aac", "aac", None, 1024),
        ("a.wma", "wmav2", None, 2048),
    ],
)
def test_compressed_sound_is_read_whole_and_in_time(
    sound, tmp_path, name, codec, options, most_lag
):
    path = encode(tmp_path / name, sound, 48_000, codec, options=options)
    with AudioFile(path.rename(tmp_path / "no extension")) as audio:
        lag, likeness = lag_and_likeness(audio.read(0, audio.length), sound)
        assert (audio.rate, audio.notices) == (48_000, [])
    assert abs(lag) <= most_lag and likeness > 0.9
    assert audio.seconds == pytest.approx(len(sound) / 48_000, abs=0.06)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_videos_sound_keeps_the_pictures_time(sound, tmp_path, name):
    with AudioFile(encode(tmp_path / name, sound, RATE, "aac", film_lead=1)) as audio:
        lag, likeness = lag_and_likeness(audio.read(0, audio.length), sound)
    assert lag / RATE == pytest.approx(1, abs=0.002) and likeness > 0.9


def test_amr_is_read(tmp_path):
    (tmp_path / "a.amr").write_bytes(b"#!AMR\n" + (b"\x3c" + bytes(range(31))) * 100)
    with AudioFile(tmp_path / "a.amr") as audio:
        assert (audio.rate, audio.seconds) == (8000, 2)


def test_an_mp3_with_no_header_is_read_past_the_length_that_its_start_suggests(sound, tmp_path):
    bare = {"write_xing": "0", "id3v2_version": "0"}
    parts = [
        encode(
            tmp_path / "part.mp3", samples, rate, "libmp3lame", options=bare, bit_rate=bits
        ).read_bytes()
        for samples, rate, bits in [
            (sound, RATE, 320_000),
            (sound, RATE, 32_000),
            (np.c_[sound, sound], 32_000, 64_000),
        ]
    ]
    for order in (parts, parts[::-1]):
        path = tmp_path / f"{len(order[0])}.mp3"
        path.write_bytes(b"".join(order))
        with AudioFile(path) as audio:
            assert audio.seconds == pytest.approx(8 + len(sound) / 32_000, abs=0.2)


def test_ogg_files_that_were_joined_are_read_whole(sound, tmp_path):
    parts = [save(tmp_path / f"{number}.ogg", sound).read_bytes() for number in (1, 2)]
    (tmp_path / "a.ogg").write_bytes(b"".join(parts))
    with AudioFile(tmp_path / "a.ogg") as audio:
        assert audio.seconds == pytest.approx(8, abs=0.05)


def test_a_flac_that_states_no_length_is_whole(sound, tmp_path):
    path = save(tmp_path / "a.flac", sound)
    whole, content = soundfile.read(path, dtype="float32")[0], bytearray(path.read_bytes())
    content[22:26] = bytes(4)
    path.write_bytes(content)
    with AudioFile(path) as audio:
        np.testing.assert_array_equal(audio.read(0, audio.length), whole)


def test_tags_around_an_mp3_raise_no_warning(sound, tmp_path):
    path = save(tmp_path / "a.mp3", sound)
    path.write_bytes(b"ID3\3\0\0\0\4\0\0" + bytes(2**16) + path.read_bytes() + b"TAG" + bytes(125))
    with AudioFile(path) as audio:
        assert audio.length == len(sound)


def test_a_title_need_not_be_utf8(sound, tmp_path):
    path = tmp_path / "a.ogg"
    with av.open(path, "w") as container:
        container.metadata["title"] = os.fsdecode(b"\xe9tang")
        stream = container.add_stream("libopus", 48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(sound[None], "flt", "mono")
        frame.sample_rate = 48_000
        container.mux(stream.encode(frame) + stream.encode(None))
    with AudioFile(path) as audio:
        assert audio.length == len(sound)


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.opus", "libopus")])
def test_sound_after_damage_keeps_its_time(sound, tmp_path, name, codec):
    path = encode(tmp_path / name, sound, 48_000, codec)
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 2000] = bytes(2000)
    path.write_bytes(content)
    with AudioFile(path, salvage=True) as audio:
        assert ["count as silence" in notice for notice in audio.notices] == [True]
        assert audio.lost_seconds > 0.1
        end = audio.read(len(sound) - 20_000, len(sound))
    assert lag_and_likeness(end, sound[-20_000:])[0] == 0


@pytest.mark.parametrize(("name", "codec"), [("a.mp3", "libmp3lame"), ("a.aac", "aac")])
def test_damage_in_a_bare_stream_is_timed_by_its_bytes(sound, tmp_path, name, codec):
    path = encode(tmp_path / name, sound, 48_000, codec)
    content = bytearray(path.read_bytes())
    content[20_000:32_000] = bytes(12_000)
    path.write_bytes(content)
    with AudioFile(path, salvage=True) as audio:
        assert not audio.is_cut_off and len(audio.notices) == 1
        assert audio.seconds == pytest.approx(len(sound) / 48_000, abs=0.1)
        assert audio.lost_seconds == pytest.approx(1, abs=0.1)


def test_mp3_files_that_were_joined_with_their_tags_are_whole(sound, tmp_path):
    part = b"ID3\3\0\0\0\4\0\0" + bytes(2**16) + save(tmp_path / "part.mp3", sound).read_bytes()
    (tmp_path / "a.mp3").write_bytes(2 * part)
    with AudioFile(tmp_path / "a.mp3") as audio:
        assert audio.seconds == pytest.approx(8, abs=0.1)


@pytest.mark.parametrize("level", [0.0001, 0.001, 0.1])
def test_bare_samples_are_refused_not_decoded_as_noise(tmp_path, level):
    samples = np.random.default_rng(1).normal(0, level * 2**15, 200_000).astype("<i2")
    (tmp_path / "night.raw").write_bytes(samples.tobytes())
    with pytest.raises(InputError, match=r"night\.raw: not readable as audio: bare samples"):
        AudioFile(tmp_path / "night.raw", salvage=True)


@pytest.mark.parametrize(
    "content", [b"", b"RIFF", b"RIFF\0\0\0\0WAVEdata\0\0\0\0", b"fLaC", b"OggS", b"a,b\n1,2\n"]
)
def test_what_is_not_audio_is_refused_in_one_line(tmp_path, content, capfd):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(InputError, match=r"^.*a\.wav: not readable as audio: .*$"):
        AudioFile(tmp_path / "a.wav", salvage=True)
    assert capfd.readouterr().err == ""


def test_a_playlist_opens_no_other_file(sound, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "other.wav", sound)
    (tmp_path / "a.mp3").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError, match="not readable"):
        AudioFile(tmp_path / "a.mp3")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3"])
def test_a_name_need_not_be_utf8_nor_have_the_right_extension(sound, tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", sound).rename(tmp_path / os.fsdecode(b"for\xeat.raw"))
    with AudioFile(path) as audio:
        assert audio.length == len(sound)


def test_decoding_and_reading_can_be_stopped(sound, tmp_path):
    signal = threading.Event()
    signal.set()
    path = save(tmp_path / "a.mp3", sound)
    with ThreadPoolExecutor(1, initializer=stopping.obey, initargs=[signal]) as pool:
        for work in (pool.submit(AudioFile, path), pool.submit(AudioArray(sound, RATE).read, 0, 9)):
            assert isinstance(work.exception(), stopping.Stopped)


@pytest.mark.parametrize("peak", [0.5, 3])
def test_a_clip_is_known_wherever_it_is_moved(tmp_path, peak):
    samples = np.linspace(-peak, peak, 101, dtype="f4")
    (tmp_path / "clip").write_bytes(clip_bytes(samples, 8000))
    with AudioFile((tmp_path / "clip").rename(tmp_path / "night.wav")) as audio:
        assert audio.is_own_clip and is_own_clip(tmp_path / "night.wav")
        np.testing.assert_allclose(audio.read(0, audio.length), samples, atol=1e-6)
    assert not is_own_clip(save(tmp_path / "other.wav", samples))


@pytest.mark.parametrize(
    ("rate", "channels", "bit_rate", "options"),
    [(44_100, 2, None, {}), (48_000, 1, 32_000, {"write_xing": "0"}), (8000, 1, 8000, {})],
)
def test_an_mp3_of_known_length_reads_alike_without_being_decoded_whole(
    tmp_path, monkeypatch, rate, channels, bit_rate, options
):
    noise = np.random.default_rng(0).normal(0, 0.1, (6 * rate, channels))
    path = tmp_path / "a.mp3"
    if bit_rate:
        encode(path, noise, rate, "libmp3lame", options=options, bit_rate=bit_rate)
    else:
        soundfile.write(path, noise, rate, bitrate_mode="VARIABLE")
    with AudioFile(path, channels) as audio:
        whole = audio.read(0, audio.length)
    monkeypatch.setattr(decoded, "open_decoded", None)
    for start in (5 * rate + 1, 0, len(whole) - 3000, rate // 3):
        with AudioFile(path, channels, length=len(whole)) as audio:
            assert (audio.rate, audio.length) == (rate, len(whole))
            np.testing.assert_allclose(
                audio.read(start, start + 3000), whole[start:][:3000], atol=1e-5
            )


@pytest.mark.parametrize("fault", ["joined", "damaged", "cut off", "replaced", "another format"])
def test_a_known_length_changes_nothing_that_is_read_from_an_odd_file(sound, tmp_path, fault):
    codec, form = ("aac", "adts") if fault == "another format" else ("libmp3lame", "mp3")
    content = encode(path := tmp_path / "a.mp3", sound, RATE, codec, form=form).read_bytes()
    third = len(content) // 3
    odd = {
        "joined": content * 2,
        "damaged": content[:third] + bytes(10_000) + content[third + 10_000 :],
        "cut off": content[: 2 * third],
    }
    path.write_bytes(odd.get(fault, content))
    with AudioFile(path, salvage=True) as audio:
        whole, notices = audio.read(0, audio.length), audio.notices
    with AudioFile(path, salvage=True, length=len(whole) + 500 * (fault == "replaced")) as audio:
        assert (audio.length, audio.notices) == (len(whole), notices)
        np.testing.assert_allclose(
            audio.read(len(whole) - 9000, len(whole)), whole[-9000:], atol=1e-5
        )
