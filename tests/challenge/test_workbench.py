import zipfile
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML

from fiveshot.challenge.data.layout import Recording
from fiveshot.challenge.scoring.bootstrap import bootstrap
from fiveshot.challenge.scoring.measure import Counts, Report
from fiveshot.challenge.scoring.thresholds import precision_recall_curve, tune
from fiveshot.challenge.submission.meta import Entry, SubmissionSettings
from fiveshot.challenge.submission.package import write_package
from fiveshot.core.model_file import ModelFile
from fiveshot.methods.adaptive.network.bundled import BUNDLED_MODEL

HEADER = "Audiofilename,Starttime,Endtime\n"


def report(**subsets):
    files = {
        Recording(subset, str(i), Path(), Path()): Counts(*counts)
        for subset, rows in subsets.items()
        for i, counts in enumerate(rows)
    }
    return Report(files)


def test_intervals_span_what_resampled_recordings_can_give():
    (estimates,) = bootstrap([report(A=[(8, 2, 2), (2, 8, 8)], B=[(5, 5, 5)] * 3)])
    # Each extreme, the same file twice, has a chance of one in four.
    assert (estimates["A"].value, *estimates["A"].interval) == pytest.approx((50, 20, 80))
    assert estimates["B"].interval == pytest.approx((50, 50))
    assert estimates["F"].interval == pytest.approx((2 / (1 / 20 + 1 / 50), 2 / (1 / 80 + 1 / 50)))


def test_a_paired_difference_is_clear_where_the_intervals_overlap():
    hits = range(2, 18, 2)
    reports = [
        report(A=[(tp + gain, 20 - tp - gain, 20 - tp - gain) for tp in hits]) for gain in (0, 1)
    ]
    first, second = (estimates["F"] for estimates in bootstrap(reports))
    assert second.interval[0] < first.interval[1]
    assert (second - first).interval == pytest.approx((5, 5))
    np.testing.assert_array_equal(bootstrap(reports)[0]["F"].resampled, first.resampled)


def test_a_threshold_that_suits_one_subset_has_no_held_out_gain():
    half, more, less = [(5, 5, 5)], [(9, 1, 1)], [(4, 6, 6)]
    sweep = {0.3: report(A=more, B=less), 0.5: report(A=half, B=half), 0.7: report(A=less, B=more)}
    tuning = tune(sweep, current=0.5)
    assert tuning.tuned_gain == pytest.approx(2 / (1 / 90 + 1 / 40) - 50, abs=1e-3)
    assert tuning.cross_validated_gain == -10


def test_a_subset_without_predictions_does_not_lower_the_curves_precision():
    nothing = [(0, 0, 10)]
    sweep = {0.8: report(A=[(4, 1, 6)], B=nothing), 0.9: report(A=nothing, B=nothing)}
    (point,) = precision_recall_curve(sweep).itertuples()
    assert (point.threshold, point.precision, point.recall) == pytest.approx((0.8, 80, 20), 1e-4)


def test_compare_prints_both_tables(cli):
    case = Path(__file__).with_name("scorer_cases") / "35_three_subsets"
    table = case / "predictions.csv"
    result = cli("compare", table, table, "--reference", case / "reference")
    assert "0.0 [0.0, 0.0]" in result.stdout.split("Paired differences")[1]


@pytest.fixture
def build(tmp_path):
    def package(lastname="Tést Name", report=b"%PDF-1.4"):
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
        return write_package(tmp_path, [entry, entry], settings)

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
        (HEADER.replace("\n", ",Score\n"), 1, "line 1: the header must be exactly"),
    ],
)
def test_check_names_each_fault_of_a_table(cli, demo, tmp_path, text, status, message):
    (tmp_path / "p.csv").write_text(text)
    result = cli("check", tmp_path / "p.csv", demo / "Validation_Set")
    assert result.returncode == status
    assert message in result.stderr
