import zipfile

import pytest
from ruamel.yaml import YAML

from fiveshot.challenge.submission.check_table import Extent
from fiveshot.challenge.submission.meta import Entry, SubmissionSettings
from fiveshot.challenge.submission.package import write_package
from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL

HEADER = "Audiofilename,Starttime,Endtime\n"


@pytest.fixture
def build(tmp_path):
    def package(lastname="Tést Name", report=b"%PDF-1.4", known=None):
        if report:
            (tmp_path / "r.pdf").write_bytes(report)
        affiliation = {"abbreviation": "UNI", "institute": "Test"}
        author = {
            "lastname": lastname,
            "firstname": "A",
            "email": "a@example.org",
            "corresponding": True,
        }
        settings = SubmissionSettings(
            systems=["a", "b"],
            year=2022,
            authors=[author | {"affiliation": affiliation}],
            report={"folder": str(tmp_path), "file": "r.pdf"},
        )
        predictions, metrics = f"{HEADER}x.wav,1,2\n".encode(), {"f": 50.0, "subsets": {"HB": 60.0}}
        entry = Entry("a_rather_long_name", ModelFile.load(BUNDLED_MODEL), predictions, metrics, 90)
        return write_package(tmp_path, [entry, entry], settings, known)

    return package


def test_the_package_has_the_challenges_layout_and_passes_the_check(build, cli):
    path, reasons = build()
    assert (path.name, reasons) == ("TestName_UNI_task5.zip", [])
    with zipfile.ZipFile(path) as package:
        labels = [f"TestName_UNI_task5_{number}" for number in (1, 2)]
        assert package.namelist() == [
            "task5/TestName_UNI_task5.technical_report.pdf",
            *(f"task5/{x}/{x}.{kind}" for x in labels for kind in ("output.csv", "meta.yaml")),
        ]
        meta = YAML(typ="safe").load(package.read(package.namelist()[-1]))
    assert meta["results"]["validation_set"] == {
        "overall": {"F_score": 50},
        "dataset_wise": {"HB": {"F_score": 60}},
    }
    assert 100_000 < meta["system"]["complexity"]["total_parameters"] < 200_000
    assert cli("check", path).returncode == 0


def test_a_placeholder_or_a_missing_report_makes_a_draft(build, cli):
    path, reasons = build("Surname", report=None)
    assert (path.name, len(reasons)) == ("DRAFT_Surname_UNI_task5.zip", 2)
    result = cli("check", path)
    assert result.returncode == 1
    assert "an author is a placeholder" in result.stderr
    assert "technical_report.pdf" in result.stderr


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"report": b"a Word file"}, "not a PDF"),
        ({"known": {"y.wav": Extent(0, 9)}}, "the set has no recording x.wav"),
        ({"known": {"x.wav": Extent(0, 1.5)}}, "ends after its recording"),
    ],
)
def test_what_the_check_rejects_is_only_a_draft(build, given, cause):
    path, reasons = build(**given)
    assert list(path.parent.glob("*.zip")) == [path.with_name("DRAFT_TestName_UNI_task5.zip")]
    assert cause in reasons[0]


@pytest.fixture
def rezipped(build, tmp_path):
    def rezip(rename=str, edit=bytes):
        with zipfile.ZipFile(build()[0]) as old, zipfile.ZipFile(tmp_path / "b.zip", "w") as new:
            for name in old.namelist():
                new.writestr(rename(name), edit(old.read(name)))
        return tmp_path / "b.zip"

    return rezip


@pytest.mark.parametrize("top", ["entry/", "Task5/", "Desktop/task5/", "task5/task5/"])
def test_a_wrong_top_folder_is_named_in_one_line(rezipped, cli, top):
    result = cli("check", rezipped(lambda name: name.replace("task5/", top, 1)))
    (line,) = result.stderr.splitlines()
    assert f"top folder {top}," in line
    assert result.returncode == 1


@pytest.mark.parametrize("top", ["", "./task5/", "task5\\"])
def test_other_programs_spellings_of_the_right_folder_pass(rezipped, cli, top):
    assert cli("check", rezipped(lambda name: name.replace("task5/", top, 1))).returncode == 0


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [(8, 1, "is encrypted"), (10, 9, "unusual compression"), (16, 0xAA, "damaged")],
)
def test_a_member_that_cannot_be_read_is_named(rezipped, cli, offset, value, cause):
    content = bytearray((path := rezipped()).read_bytes())
    # The flags, the method and the CRC in the directory's last entry.
    content[content.rindex(b"PK\x01\x02") + offset] ^= value
    path.write_bytes(content)
    (line,) = cli("check", path).stderr.splitlines()
    assert "task5_2.meta.yaml" in line
    assert cause in line


@pytest.mark.parametrize(
    "value",
    ["2024-02-30", "2024-01-01 25:00:00", "!!int x", "!!bool perhaps", "!odd x", "*nowhere"],
)
def test_an_impossible_value_in_meta_is_named_by_its_line(rezipped, cli, value):
    path = rezipped(edit=lambda text: text.replace(b"\nsubmission:", f"\nd: {value}\ns:".encode()))
    assert cli("check", path).stderr.count("meta.yaml, line 2: not valid YAML") == 2


def test_a_misnamed_or_broken_zip_is_refused(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as package:
        package.writestr("A_B_task5_1/A_B_task5_1.meta.yaml", "submission: [")
        package.writestr("A_B_task5_5/A_B_task5_5.output.csv", HEADER)
        package.writestr("A_C_task5.technical_report.pdf", "text")
    errors = cli("check", tmp_path / "a.zip").stderr
    for cause in (
        "not valid YAML",
        "not a name",
        "not a PDF",
        "disagree",
        "no A_B_task5_1.output.csv",
    ):
        assert cause in errors
    (tmp_path / "b.zip").write_text("text")
    assert "not a whole zip" in cli("check", tmp_path / "b.zip").stderr


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (HEADER + "long_0.wav,30,31", 0, "no predictions for faint_0.wav, similar_0.wav"),
        (
            HEADER + "long_0.wav,32,33\nlong_0.wav,30,31",
            0,
            "line 3: the rows of a recording are not",
        ),
        (
            HEADER + "long_0.wav,1,2\nlong_0.wav,2,3",
            0,
            "among the shots, where it counts as false (and 1",
        ),
        (HEADER + "long_0.wav,900,901", 1, "line 2: the event ends after its recording"),
        (HEADER + "other.wav,30,31", 1, "line 2: the set has no recording other.wav"),
        (HEADER + "LONG\\long_0.wav,30,31", 1, "line 2: the name is not a bare"),
        (HEADER + "long_0.wav,31,30", 1, "line 2: the times are negative, equal or reversed"),
        (HEADER + "long_0.wav,x,30", 1, "line 2: a time is not a plain number"),
        (HEADER + "long_0.wav,3_0,31", 1, "line 2: a time is not a plain number"),
        (HEADER + "long_0.wav,30,31\n" + HEADER, 1, "line 3: the header is repeated"),
        (HEADER + "\n\ufeff" + HEADER, 1, "line 3: the header is repeated"),
        (HEADER + " long_0.wav,30,31", 1, "line 2: the name is not a bare"),
        (HEADER + "long_0.wav,30,31,", 1, "line 2: the row has 4 cells"),
        (HEADER + 'long_0.wav,"30,31', 1, "line 2: unexpected end of data"),
        ('\ufeff"Audiofilename","Starttime","Endtime"\r\n"long_0.wav",30,31\r\n', 0, "no predic"),
        ("", 1, "the file is empty"),
        (HEADER.replace("\n", ",Score\n"), 1, "line 1: the header must be exactly"),
    ],
)
def test_check_names_each_fault_of_a_table(cli, demo, tmp_path, text, status, message):
    (tmp_path / "p.csv").write_text(text)
    result = cli("check", tmp_path / "p.csv", demo / "Validation_Set")
    assert result.returncode == status
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_table_that_the_official_scorer_cannot_decode_is_invalid(cli, tmp_path, encoding):
    (tmp_path / "p.csv").write_text(f"{HEADER}hé.wav,1,2\n", encoding)
    assert "not UTF-8" in cli("check", tmp_path / "p.csv").stderr
