import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveshot import InputError
from fiveshot.challenge.data.annotations import read_classes, read_shots, read_target
from fiveshot.tables import cells
from fiveshot.tables.marks import read_marks


@pytest.fixture
def save(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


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
    assert sorted([mark.start, mark.end] for mark in read_marks(path).marks) == expected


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
    monkeypatch.setattr(cells, "LARGEST_TABLE_BYTES", 10)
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


@given(
    note=st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r"), max_size=12),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_never_taken_for_a_code_page(tmp_path_factory, note, encoding):
    path = tmp_path_factory.getbasetemp() / "text.csv"
    path.write_bytes(f"1,2,{note}".encode(encoding))
    assert cells.read_text(path) == f"1,2,{note}"
