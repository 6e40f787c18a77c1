import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveshot import InputError
from fiveshot.challenge.data.annotations import read_classes, read_shots, read_target
from fiveshot.tables import cells as tables
from fiveshot.tables.old_marks import read_marks, shots_by_label

RAVEN = (
    "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)"
    "\tLow Freq (Hz)\tHigh Freq (Hz)\tAnnotation\n"
    "1\tWaveform 1\t1\t1.5\t2\t0\t22050\towl\n"
    "1\tSpectrogram 1\t1\t1.5\t2\t500\t900\towl\n"
    "2\tSpectrogram 1\t1\t4\t4.25\t400\t800\tOwl\n"
    "2\tWaveform 1\t1\t4\t4.25\t0\t22050\tOwl\n"
    '3\tSpectrogram 1\t1\t6\t7\t2000\t3000\t"frog\n'
)


@pytest.fixture
def save(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def shots_in(path, audio=None, label_column=None, **options):
    return shots_by_label(read_marks(path, audio, label_column), str(path), **options)


@given(
    pairs=st.lists(
        st.tuples(st.integers(0, 10**7), st.integers(1, 10**5)),
        min_size=1,
        max_size=8,
        unique_by=lambda pair: pair[0],
    ),
    separator=st.sampled_from([",", ";", "\t"]),
    comma=st.booleans(),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    lead=st.sampled_from(["", "\ufeff", "Survey #4, site A\n\n", "sep=;\n"]),
    case=st.sampled_from([str, str.lower, str.upper]),
    pad=st.sampled_from(["", " "]),
)
def test_any_way_of_saving_gives_the_same_events(
    tmp_path_factory, pairs, separator, comma, newline, lead, case, pad
):
    def number(milliseconds):
        text = f"{milliseconds / 1000:.3f}"
        return (f'"{text}"' if separator == "," else text).replace(".", "," if comma else ".")

    rows = [["Audiofilename", "Starttime", "Endtime", "Q"], ["", "", "", ""]]
    rows += [["#97 a.wav", number(start), number(start + length), "POS"] for start, length in pairs]
    text = lead + "".join(case((pad + separator + pad).join(row)) + "\n\n" for row in rows)
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(text.replace("\n", newline).encode())
    expected = sorted([start / 1000, (start + length) / 1000] for start, length in pairs)
    assert read_target(path).positives.tolist() == expected
    assert shots_in(path)[""].marks.tolist() == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2,1,POS", "line 2: the end time 1 is before the start 2"),
        ("1,2,POS\nx,2,POS\n1,nan,POS", r"line 3: .*'x' is not a number\n.*line 4: .*'nan'"),
        ("-1,2,POS", "line 2: the start time -1 is negative"),
        ("1,2,POS\n3,4,PSO", "line 3: 'PSO' is not POS, NEG or UNK"),
        ("1,5,2,5,POS", "line 2: 5 cells under 3 column names; are decimal commas"),
        ('1.5,2.5,POS\n"1,234","1,235",POS', "line 3: the start time '1,234' is ambiguous"),
        ('1,2,"POS\n3,4,POS\n5,6,POS', "line 2: a quotation mark is not closed"),
        ("1,2,POS", "1 POS rows, but 5 shots are needed"),
    ],
)
def test_a_bad_table_is_refused_by_file_and_line(save, rows, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read_shots(save(f"Starttime,Endtime,Q\n{rows}\n"))


def test_a_table_past_the_size_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(tables, "LARGEST_TABLE_BYTES", 10)
    with pytest.raises(InputError, match="MB at most"):
        read_target(save("Starttime,Endtime,Q\n"))


def test_training_tables_have_a_column_for_each_class(save):
    classes = read_classes(save("Audiofilename,Starttime,Endtime,A,B,Notes\nx,1,2,POS,UNK,loud\n"))
    assert {name: (len(c.positives), len(c.unknown)) for name, c in classes.items()} == {
        "A": (1, 0),
        "B": (0, 1),
    }


def test_shots_hold_nothing_from_later_rows(save):
    rows = "0,1,UNK\n" + "".join(f"{i},{i}.5,POS\n" for i in range(2, 9)) + "6.6,7,UNK\n"
    shots = read_shots(save(f"Starttime,Endtime,Q\n{rows}"))
    assert (shots.end, shots.unknown.tolist()) == (6.5, [[0, 1]])


def test_raven_selections_count_once_and_keep_the_spectrograms_band(save):
    shots = shots_in(save(RAVEN))
    assert shots["owl"].marks.tolist() == [[1.5, 2], [4, 4.25]]
    assert shots["owl"].band_hz == (400, 900)
    assert len(shots) == 2
    assert list(shots_in(save(RAVEN), label="OWL")) == ["owl"]
    with pytest.raises(InputError, match="no label 'bat'; it has 'owl'"):
        shots_in(save(RAVEN), label="bat")
    with pytest.raises(InputError, match="no column 'Kind'; it has Selection"):
        shots_in(save(RAVEN), label_column="Kind")


def test_a_raven_table_of_several_files_gives_times_within_the_chosen_one(save, tmp_path):
    path = save(
        "Selection\tBegin Time (s)\tEnd Time (s)\tBegin Path\tFile Offset (s)\n"
        "1\t5\t6\tC:\\field\\a.wav\t5\n2\t62\t62.5\tC:\\field\\b.WAV\t2\n"
    )
    assert shots_in(path, tmp_path / "b.flac")[""].marks.tolist() == [[2, 2.5]]
    with pytest.raises(InputError, match=r"covers 2 recordings, and none is c\.wav"):
        shots_in(path, tmp_path / "c.wav")


def test_audacity_labels_with_and_without_frequencies(save):
    shots = shots_in(save("1,5\t2,0\towl\n\\\t500,0\t900,0\n3\t4\n5\t6\t\n"))
    assert (shots["owl"].marks.tolist(), shots["owl"].band_hz) == ([[1.5, 2]], (500, 900))
    assert (shots[""].marks.tolist(), shots[""].band_hz) == ([[3, 4], [5, 6]], None)


def test_more_than_fifty_shots_are_refused(save):
    with pytest.raises(InputError, match="51 shots; give 1 to 50"):
        shots_in(save("start,end\n" + "".join(f"{i},{i}.5\n" for i in range(51))))


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,Pé\n3,4,pe\u0301.",
        "Site A\n1,5;2;Pé\n3;4;PÉ",
        '"1.5E+00"\t"2"\t"Pé"\n3\t4\tPé',
    ],
)
def test_tables_without_a_header(save, text):
    assert shots_in(save(text))["Pé"].marks.tolist() == [[1.5, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("here,there\n1,2\n", "no header names a start and an end time"),
        ("1,5,2,5\n", "line 1: its commas may be decimal marks"),
        ("n/a\t2\n3\t4\n", "line 1: the start time 'n/a' is not a number"),
    ],
)
def test_a_table_without_a_known_header_is_never_guessed_at(save, text, message):
    with pytest.raises(InputError, match=message):
        shots_in(save(text))
