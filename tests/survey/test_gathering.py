import shutil
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

from fiveshot import InputError
from fiveshot.audio.samples import AudioArray
from fiveshot.survey.gathering.gather import gather
from fiveshot.survey.gathering.options import ShotOptions

RATE = 8000
FIVE = [(second, second + 0.25) for second in range(1, 6)]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sound(name, seconds=10, channels=1, rate=RATE):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    noise = np.random.default_rng(list(name.encode())).normal(
        0, 0.1, (int(seconds * rate), channels)
    )
    soundfile.write(path, noise, rate, "PCM_16")
    return path


def table(name, *lines):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def gathered(audio, shots, folder=None, **options):
    return gather(Path(audio), shots, folder and Path(folder), ShotOptions(**options))


def starts(result, kind="positives"):
    return {
        (label, marked.source.name): spans[:, 0].round(4).tolist()
        for label, examples in result.examples.items()
        for marked in examples.recordings
        if len(spans := getattr(marked, kind))
    }


def labelled(*labels, **options):
    lines = [f"{second},{second}.5,{label}" for second, label in enumerate(labels)]
    return gathered(sound("a.wav"), table("t.csv", "start,end,label", *lines), **options)


def by_label(result, kind="positives"):
    return {label: times for (label, _), times in starts(result, kind).items()}


def test_rows_of_other_recordings_are_used_with_a_folder_and_named_without():
    sound("first.wav"), sound("season/b.wav"), sound("season/may/c.flac", rate=16_000)
    rows = ["first.wav,1,2", "b.wav,3,4", r"D:\card\C.WAV,5,6", "gone.wav,7,8"]
    shots = table("t.csv", "file,start,end", *rows)
    result = gathered("first.wav", shots, "season")
    assert starts(result) == {
        ("", "first.wav"): [1],
        ("", "season/b.wav"): [3],
        ("", "season/may/c.flac"): [5],
    }
    assert result.summary == (
        "Using 3 examples from 3 recordings; left out 1 of other recordings;"
        " columns read: file, start, end"
    )
    assert result.notices == ["t.csv, line 5: is of gone.wav, which is not in season; left out"]
    assert len(result.inputs) == 4
    assert len(starts(gathered("season", shots))) == 2
    alone = gathered("first.wav", shots)
    assert "left out 3 of other recordings" in alone.summary
    assert "--in FOLDER" in alone.notices[0]


def test_a_column_of_recordings_is_known_by_their_names():
    shots = table("t.csv", "take,start,end", "Pond,1,2", "marsh,3,4")
    assert starts(gathered(sound("pond.wav"), shots)) == {("", "pond.wav"): [1]}


def test_a_table_of_another_recording_is_refused_unless_it_was_renamed():
    shots = table("pond.txt", "Begin Path\tstart\tend", "E:\\marsh.wav\t1\t2")
    with pytest.raises(InputError, match=r"is of E:.marsh\.wav.*--column file=none"):
        gathered(sound("pond.wav"), shots)
    assert starts(gathered("pond.wav", shots, columns={"file": "none"})) == {("", "pond.wav"): [1]}
    sound("marsh.wav")
    with pytest.raises(InputError, match=r"is of marsh\.wav"):
        gathered("pond.wav", table("marsh.Table.1.selections.txt", "start\tend", "1\t2"))


@pytest.mark.parametrize("name", ["ME1.csv", "#97-113.wav"])
def test_the_challenges_tables_may_misname_their_recording(name):
    shots = table("ME1.csv", "Audiofilename,Starttime,Endtime,Q", f"{name},1,2,POS")
    assert starts(gathered(sound("ME1.wav"), shots)) == {("", "ME1.wav"): [1]}


@pytest.mark.parametrize(
    "lines",
    [
        ["path,start,end", r"E:\x\north\Data\a.wav,1,2", r"E:\x\south\Data\a.wav,3,4"],
        ["FOLDER,IN FILE,OFFSET,DURATION", r"north\Data,a.wav,1,1", r"south\Data,a.wav,3,1"],
    ],
)
def test_two_sites_with_one_file_name_are_kept_apart(lines):
    north, south = sound("s/north/Data/a.wav"), sound("s/south/Data/a.wav")
    shots = table("t.csv", *lines)
    assert starts(gathered(north, shots)) == {("", str(north)): [1]}
    assert starts(gathered("s", shots)) == {("", str(north)): [1], ("", str(south)): [3]}
    with pytest.raises(InputError, match=r"is of .*south"):
        gathered(north, table("south.csv", lines[0], lines[2]))
    with pytest.raises(InputError, match=r"both .*north.* and .*south.* could be"):
        gathered(sound("elsewhere/a.wav"), shots)


def test_a_bare_name_means_the_recording_beside_the_table():
    north, south = sound("s/north/a.wav"), sound("s/south/a.wav")
    beside = table("s/south/t.csv", "file,start,end", "a.wav,1,2")
    assert starts(gathered("s", beside)) == {("", str(south)): [1]}
    with pytest.raises(InputError, match=r"is of a\.wav"):
        gathered(north, beside)
    assert starts(gathered(shutil.copy(south, "a.wav"), beside)) == {("", "a.wav"): [1]}
    with pytest.raises(InputError, match=r"a\.wav could be .*north.* or .*south"):
        gathered("s", table("tables/t.csv", "file,start,end", "a.wav,1,2"))
    by_site = table("tables/u.csv", "site,file,start,end", "North,a.wav,1,2")
    assert starts(gathered("s", by_site)) == {("", str(north)): [1]}


def test_a_folder_of_tables_beside_their_audio():
    for name in ("north/a.wav", "south/a.wav", "rec.wav", "rec_1.wav"):
        sound(f"s/{name}")
    table("s/north/a.Table.1.selections.txt", "Begin Time (s)\tEnd Time (s)", "1\t2")
    table("s/south/a.txt", "2\t3")
    table("s/rec_1_labels.csv", "start,end", "3,4")
    table("s/rec_2.csv", "start,end", "4,5")
    table("s/CONFIG.TXT", "Sample rate (Hz) : 8000", "Recording period 1 : 00:00 - 24:00")
    table("s/found.csv", "Audiofilename,Starttime,Endtime,Confidence", "rec.wav,5,6,0.9")
    expected = {("", "s/north/a.wav"): [1], ("", "s/south/a.wav"): [2], ("", "s/rec_1.wav"): [3]}
    for audio in ("s", sound("other.wav")):
        result = gathered(audio, "s")
        assert starts(result) == expected
        assert [line.split(":")[0] for line in result.notices] == [
            f"s/{name}" for name in ("CONFIG.TXT", "found.csv", "rec_2.csv")
        ]


def test_a_folder_of_clips_whose_subfolders_are_labels():
    for name in ("owl/1.wav", "owl/far/2.flac", "frog/3.wav", "owl/no/4.wav", "noise/5.wav"):
        sound(f"clips/{name}", 0.5)
    table("clips/owl/broken.wav", "no sound")
    result = gathered(sound("a.wav"), "clips")
    assert sorted(starts(result)) == [
        ("frog", "clips/frog/3.wav"),
        ("owl", "clips/owl/1.wav"),
        ("owl", "clips/owl/far/2.flac"),
    ]
    assert sorted(starts(result, "negatives")) == [
        ("frog", "clips/noise/5.wav"),
        ("owl", "clips/noise/5.wav"),
        ("owl", "clips/owl/no/4.wav"),
    ]
    assert all(marked.is_clip for marked in result.examples["owl"].recordings)
    assert result.examples["owl"].shot_seconds.tolist() == [0.5, 0.5]
    assert "2 negatives from 5 clips; left out 1 that cannot be read" in result.summary


@pytest.mark.parametrize(
    ("start", "seconds", "span"),
    [(5, 0.045, [0.02, 0.025]), (5, 0.75, [0.25, 0.5]), (5, 5, [1, 4]), (0.1, 0.7, [0.1, 0.4])],
)
def test_fiveshots_own_clips_lose_their_margins(start, seconds, span):
    sound("s/north/a.wav"), sound(f"clips/north/a_{start:011.4f}s_owl.wav", seconds)
    (marked,) = gathered("s", "clips").examples["owl"].recordings
    assert marked.positives[0] == pytest.approx(span, abs=1e-3)


def test_a_folder_of_recordings_is_not_its_own_clips():
    for audio in (sound("s/a.wav"), "s"):
        with pytest.raises(InputError, match="s: holds no tables"):
            gathered(audio, "s")


def test_several_sources_add_up():
    frame = pd.DataFrame({"Starttime": [2, 3, 4], "Endtime": [2.5, 3.5, 4.5]})
    shots = [table("t.csv", "start,end", "1,1.5"), frame.assign(Q=["POS", "NEG", "UNK"]), [(5, 6)]]
    result = gathered(sound("a.wav"), shots, band_hz=(100, 900))
    kinds = [by_label(result, kind)[""] for kind in ("positives", "negatives", "unknown")]
    assert kinds == [[1, 2, 5], [3], [4]]
    assert result.examples[""].band_hz == (100, 900)


@pytest.mark.parametrize("shots", [[(1, 2, 3)], [("a", "b")], [(2, 1)], [(1, np.nan)], [], 3])
def test_bad_pairs_are_refused(shots):
    with pytest.raises(InputError, match="shots"):
        gathered(sound("a.wav"), shots)


def test_negatives_alone_can_only_extend_a_target():
    shots = table("t.csv", "start,end,Confidence,Label,Verdict", "1,2,.9,owl,no", "3,4,.8,owl,")
    with pytest.raises(InputError, match="holds no shots; left out 1 without a verdict"):
        gathered(sound("a.wav"), shots)
    assert by_label(gathered("a.wav", shots, needs_positives=False), "negatives") == {"owl": [1]}
    assert by_label(labelled("NEG", needs_positives=False), "negatives") == {"": [0]}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Pé", "pe\u0301.", "PÉ"], {"Pé": [0, 1, 2]}),
        (["OWL", "owl\u200b", "owl"], {"owl": [0, 1, 2]}),
        (["owl", "", ""], {"owl": [0, 1, 2]}),
        (["1", "2", "3"], {"": [0, 1, 2]}),
        (["owl 1", "owl 2", "frog 1"], {"owl": [0, 1], "frog": [2]}),
        (["type 1", "type 2", "type 1"], {"type 1": [0, 2], "type 2": [1]}),
        (["owl", "frog", "owl", ""], {"owl": [0, 2], "frog": [1]}),
        (["owl", "NEG", "Unknown"], {"owl": [0]}),
        (["unknown", "unknown"], {"unknown": [0, 1]}),
    ],
)
def test_labels_as_people_type_them(labels, expected):
    assert by_label(labelled(*labels)) == expected


def test_labels_can_be_chosen_and_doubtful_ones_are_refused():
    result = labelled("owl", "frog", "", "NEG", label="OWL")
    assert (by_label(result), by_label(result, "negatives")) == ({"owl": [0]}, {"owl": [3]})
    assert "left out 1 with another label, 1 without a label" in result.summary
    with pytest.raises(InputError, match="no label 'bat'; it has 'owl'"):
        labelled("owl", label="bat")
    with pytest.raises(InputError, match=r"2 of 4 rows have no label.*--label-column none"):
        labelled("owl", "", "frog", "")
    with pytest.raises(InputError, match="51 different labels; the limit is 50"):
        labelled(*("a" * length for length in range(1, 52)))


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        ((7, 7), "without length"),
        ((7, 7.0001), "too short or too long"),
        ((7, 7.005), "of odd length"),
        ((9.9, 10.15), "past the end"),
    ],
)
def test_one_odd_shot_is_left_out_with_a_warning(odd, reason):
    result = gathered(sound("a.wav"), [*FIVE, odd])
    assert by_label(result) == {"": [1, 2, 3, 4, 5]}
    assert f"left out 1 {reason}" in result.summary
    assert result.notices[0].startswith("shots, pair 6: the shot from")


@pytest.mark.parametrize(
    ("lengths", "kept"),
    [([0.002] * 5 + [0.18], 5), ([0.05] * 5 + [0.55], 6), ([0.0002] * 3, 3), ([0.002, 0.18], 2)],
)
def test_honest_variation_in_length_is_kept(lengths, kept):
    shots = [(second + 0.3, second + 0.3 + length) for second, length in enumerate(lengths)]
    assert len(gathered(sound("a.wav"), shots).examples[""].shot_seconds) == kept


def test_shots_that_do_not_fit_their_recording_are_refused():
    with pytest.raises(InputError, match=r"past the end of a\.wav, which lasts 3 s"):
        gathered(sound("a.wav", 3), FIVE)
    with pytest.raises(InputError, match=r"not in b\.wav, which reaches 4000 Hz"):
        gathered(sound("b.wav"), FIVE, band_hz=(5000, 6000))
    with pytest.raises(InputError, match="digitally silent"):
        gather(AudioArray(np.zeros(10 * RATE), RATE), FIVE)


def test_each_rows_channel_is_followed():
    def channels(audio, *rows, **options):
        result = gathered(audio, table("t.csv", "start,end,channel", *rows), **options)
        return [marked.source.channel for marked in result.examples[""].recordings], result.channel

    pair = sound("pair.wav", channels=2)
    assert channels(pair, "1,2,2", "3,4,2") == ([2], 2)
    assert channels(pair, "1,2,1", "3,4,2") == ([1, 2], None)
    assert channels(pair, "1,2,1", channel=2) == ([2], 2)
    assert channels(sound("mono.wav"), "1,2,1") == ([None], None)
    with pytest.raises(InputError, match="there is no channel 2"):
        channels("mono.wav", "1,2,2")


def test_units_that_only_the_recording_can_settle():
    shots = table("t.csv", "start_sample,end_sample,low,high", "8000,16000,15,23")
    result = gathered(sound("whale.wav"), shots)
    assert (by_label(result), result.examples[""].band_hz) == ({"": [1]}, (15, 23))
    with pytest.raises(InputError, match="could be in Hz or kHz; give --frequency-unit"):
        gathered(sound("cricket.wav", 1, rate=48_000), shots)
    result = gathered("cricket.wav", shots, frequency_unit="kHz")
    assert result.examples[""].band_hz == (15_000, 23_000)


def test_a_slowed_recordings_marks_become_real_time_and_frequency():
    content, guano = sound("slow.wav").read_bytes(), b"GUANO|Version: 1.0\nTE: 10\n"
    body = content[8:] + b"guan" + struct.pack("<I", len(guano)) + guano
    Path("slow.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    result = gathered("slow.wav", table("t.csv", "start,end,low,high", "5,6,2000,3000"))
    assert (by_label(result), result.examples[""].band_hz) == ({"": [0.5]}, (20_000, 30_000))


@pytest.mark.parametrize("shots", ["tables/a.csv", "tables"])
def test_a_column_of_stems_names_the_recordings_under_any_heading(shots):
    sound("season/a.wav"), sound("season/b.wav")
    table("tables/a.csv", "take,start,end", "a,1,2", "b,3,4")
    assert starts(gathered("season", shots)) == {
        ("", "season/a.wav"): [1],
        ("", "season/b.wav"): [3],
    }
