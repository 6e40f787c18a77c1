import struct
from datetime import datetime
from pathlib import Path

import pytest
import soundfile

from audio_files import chunk, comment, guano, write_wav
from fiveshot.audio.clock import clock_times, start_time, time_zone
from fiveshot.core.errors import InputError


def start_of(path, pattern=None):
    start = start_time(Path(path), pattern)
    return start and start.isoformat()


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("20250412_050607.WAV", "2025-04-12T05:06:07"),
        ("20250412_050607T.WAV", "2025-04-12T05:06:07"),
        ("24F319045FDC7E2A_20250412_050607.WAV", "2025-04-12T05:06:07"),
        ("20250412_050607_250.WAV", "2025-04-12T05:06:07.250000"),
        ("5E90A4D4.WAV", "2020-04-10T16:54:44+00:00"),
        ("S4A09154_20250412_050607.wav", "2025-04-12T05:06:07"),
        ("POND_0+1_20250412$050607.wav", "2025-04-12T05:06:07"),
        ("67416073.250412050607.wav", "2025-04-12T05:06:07"),
        ("SwiftOne_20250412_050607_-0500.wav", "2025-04-12T05:06:07-05:00"),
        ("Swift_20250412_050607(+0530).wav", "2025-04-12T05:06:07+05:30"),
        ("Swift_20250412_050607Z.flac", "2025-04-12T05:06:07+00:00"),
        ("20250412T050607+1000_REC.wav", "2025-04-12T05:06:07+10:00"),
        ("pond 2025-04-12 05.06.07.m4a", "2025-04-12T05:06:07"),
        ("20250412_050607-0001.wav", "2025-04-12T05:06:07"),
        ("20250412_050607_Zambia.wav", "2025-04-12T05:06:07"),
        ("20250412_050607Zambia.wav", "2025-04-12T05:06:07"),
        ("20250412_050607-060000.wav", "2025-04-12T05:06:07"),
        *((name, None) for name in ("night.wav", "20250412.wav", "050607.WAV", "60000001.wav")),
        *((name, None) for name in ("20251304_050607.wav", "19700101_000000.WAV", "DEADBEEF.wav")),
        # Day or year first? Only a pattern can say.
        ("250412_050607.wav", None),
        ("120425050607.wav", None),
        ("2025-04-12/night.wav", None),
    ],
)
def test_a_name_gives_the_time_and_zone_that_it_states(name, start):
    assert start_of(name) == start


def moth(zone):
    return comment(f"Recorded at 23:59:30 11/04/2025 ({zone}) by AudioMoth 24F3 at medium gain.")


@pytest.mark.parametrize(
    ("chunks", "start"),
    [
        (guano(Timestamp="2025-04-11T23:59:30.5-04:00"), "2025-04-11T23:59:30.500000-04:00"),
        (guano(Timestamp="2025-04-11 23:59:30"), "2025-04-11T23:59:30"),
        (guano(Timestamp="2025-04-11T23:59:30Z"), "2025-04-11T23:59:30+00:00"),
        (guano(Timestamp="2025-04-11T23:59:30") + moth("UTC+1"), "2025-04-11T23:59:30+01:00"),
        (moth("UTC"), "2025-04-11T23:59:30+00:00"),
        (moth("UTC-3:30"), "2025-04-11T23:59:30-03:30"),
        (moth("UTC+10"), "2025-04-11T23:59:30+10:00"),
        (chunk(b"bext", bytes(320) + b"2025:04:1123-59-30" + bytes(264)), "2025-04-11T23:59:30"),
        (
            chunk(b"wamd", struct.pack("<HI", 5, 25) + b"2025-04-11 23:59:30+02:00"),
            "2025-04-11T23:59:30+02:00",
        ),
        # These say nothing, which leaves the name.
        (guano(Timestamp="2025-04-11"), "2024-01-02T03:04:05"),
        (guano(Timestamp="at 9:30"), "2024-01-02T03:04:05"),
        (chunk(b"bext", bytes(602)), "2024-01-02T03:04:05"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_recorders_metadata_comes_before_the_name(tmp_path, chunks, start):
    assert start_of(write_wav(tmp_path / "20240102_030405.wav", [0], before=chunks)) == start
    assert start_of(write_wav(tmp_path / "20240102_030405.wav", [0], after=chunks)) == start


def test_a_flac_keeps_the_comment_of_the_wav_that_it_was(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.flac", "w", 8000, 1) as file:
        file.comment = "Recorded at 23:59:30 11/04/2025 (UTC+2) by AudioMoth 24F3"
        file.write([0.0] * 100)
    assert start_of(tmp_path / "a.flac") == "2025-04-11T23:59:30+02:00"


@pytest.mark.parametrize(
    ("name", "pattern", "start"),
    [
        ("pond7_120425-0506.wav", "%d%m%y-%H%M", "2025-04-12T05:06:00"),
        ("2025-04-12/rec_050607.wav", "%Y-%m-%d/*%H%M%S", "2025-04-12T05:06:07"),
        ("12Apr2025 0506PM +0100.wav", "%d%b%Y %I%M%p %z", "2025-04-12T17:06:00+01:00"),
        ("2025_102_05.wav", "%Y_%j_%H", "2025-04-12T05:00:00"),
        ("20250412_050607.wav", "%Y%d%m_%H%M%S", "2025-12-04T05:06:07"),
        ("120425-0506/other.wav", "%d%m%y-%H%M", None),
        ("9120425-0506.wav", "%d%m%y-%H%M", None),
        ("320425-0506.wav", "%d%m%y-%H%M", None),
    ],
)
def test_a_users_pattern(name, pattern, start):
    assert start_of(name, pattern) == start


@pytest.mark.parametrize(
    "pattern", ["%H%M%S", "%m%d_%H%M", "%Y%m%d", "%Y%m%d%I", "%Q", "%Y%m%d%H%m"]
)
def test_a_pattern_that_would_need_a_guess_is_refused(pattern):
    with pytest.raises(InputError, match="time pattern"):
        start_time(Path("a.wav"), pattern)


@pytest.mark.parametrize(
    ("start", "zone", "later"),
    [
        ("2024-12-31T23:59:30", None, "2025-01-01T00:01:00.250"),
        ("2025-03-30T00:59:30+00:00", None, "2025-03-30T01:01:00.250+00:00"),
        ("2025-03-30T00:59:30+00:00", "Europe/London", "2025-03-30T02:01:00.250+01:00"),
        ("2025-03-30T00:59:30", "Europe/London", "2025-03-30T02:01:00.250+01:00"),
        ("2025-10-26T01:59:30+01:00", "Europe/London", "2025-10-26T01:01:00.250+00:00"),
        ("2025-04-12T01:00:00+00:00", "UTC-3", "2025-04-11T22:01:30.250-03:00"),
    ],
)
def test_times_cross_midnight_and_changes_of_summer_time(start, zone, later):
    assert clock_times(datetime.fromisoformat(start), [90.25], zone and time_zone(zone)) == [later]


def test_no_start_gives_no_time():
    assert clock_times(None, [1, 2]) == ["", ""]


@pytest.mark.parametrize("name", ["Mars/Olympus", "Europe", "../x", "", "UTC+25"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(InputError, match="not a time zone"):
        time_zone(name)
