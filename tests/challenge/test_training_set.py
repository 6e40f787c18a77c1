import numpy as np
import pytest
import soundfile

from fiveshot import InputError
from fiveshot.challenge.data.training_set import read_training_set

GOOD = "Audiofilename,Starttime,Endtime,A,B\nx,0.1,0.2,POS,NEG\n{}\nx,0.5,0.6,pos,UNK\n"


def record(folder, stem, odd_row=""):
    (folder / "S").mkdir(exist_ok=True)
    soundfile.write(folder / f"S/{stem}.wav", np.full(8000, 0.1), 8000)
    (folder / f"S/{stem}.csv").write_text(GOOD.format(odd_row))


@pytest.mark.parametrize(
    "row",
    [
        "x,0.4,0.3,POS,NEG",
        "x,-1,0.3,POS,NEG",
        "x,,0.3,POS,NEG",
        "x,0.3,0.4,POS,MAYBE",
        "x,1.0,1.1,POS,NEG",
        "x,0,3,0,4,POS,NEG",
    ],
)
def test_an_odd_row_is_left_out_and_named(tmp_path, row):
    record(tmp_path, "a", row)
    found = read_training_set(tmp_path)
    (line,), (recording,) = found.left_out, found.recordings
    assert "a.csv, line 3: " in line
    assert recording.classes["A"].positives.tolist() == [[0.1, 0.2], [0.5, 0.6]]
    assert recording.classes["B"].unknown.tolist() == [[0.5, 0.6]]


@pytest.mark.parametrize(("name", "kept_bytes"), [("b.wav", 900), ("b.wav", 0), ("b.csv", 0)])
@pytest.mark.parametrize("is_missing", [False, True])
def test_an_unusable_recording_is_left_out_and_named(tmp_path, name, kept_bytes, is_missing):
    for stem in "ab":
        record(tmp_path, stem)
    (path := tmp_path / "S" / name).write_bytes(path.read_bytes()[:kept_bytes])
    if is_missing:
        path.unlink()
    found = read_training_set(tmp_path)
    assert [recording.key for recording in found.recordings] == ["S/a"]
    assert [name in line for line in found.left_out] == [True]
    (tmp_path / "S/a.wav").unlink()
    with pytest.raises(InputError, match="no recording is usable"):
        read_training_set(tmp_path)
