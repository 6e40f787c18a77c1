import shutil
from importlib.metadata import version

import crowsetta
import numpy as np
import pandas as pd
import pytest
import soundfile

from measures import f_measure, times


def test_the_command_and_python_agree(detect, detector, night, tmp_path):
    assert detect("-o", tmp_path / "out.csv").returncode == 0
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written)[:4] == ["Audiofilename", "Starttime", "Endtime", "Confidence"]
    assert f_measure(written, night.rest) == 1
    for events in (
        detector.detect(str(night.path), night.table),
        detector.detect(night.samples, night.shots, rate=night.rate),
    ):
        assert list(events) == list(written)
        np.testing.assert_allclose(times(events), times(written), atol=1e-6)


def test_complete_marking_gives_the_challenges_events(cli, demo, tmp_path):
    recording = demo / "Evaluation_Set/FAINT/faint_unseen.wav"
    cli("predict", recording.parent, "-o", tmp_path / "a.csv")
    cli(
        "detect",
        recording,
        "--shots",
        recording.with_suffix(".csv"),
        "--complete",
        "-o",
        tmp_path / "b.csv",
    )
    predicted, detected = (times(pd.read_csv(tmp_path / name)) for name in ("a.csv", "b.csv"))
    assert predicted.tolist() == detected.tolist() != []


def test_two_labels_as_raven_and_audacity_tables(detect, night, tmp_path):
    labelled = [(*shot, "owl") for shot in night.shots] + [(*c, "=frog") for c in night.others[:5]]
    (tmp_path / "labels.txt").write_text("".join(f"{a}\t{b}\t{name}\n" for a, b, name in labelled))
    detect("-o", tmp_path / "raven.txt", shots=tmp_path / "labels.txt")
    detect("-o", tmp_path / "audacity.txt", "--format", "audacity", shots=tmp_path / "labels.txt")
    raven = crowsetta.formats.bbox.Raven.from_file(tmp_path / "raven.txt").to_bbox()
    audacity = crowsetta.formats.bbox.AudBBox.from_file(tmp_path / "audacity.txt").to_bbox()
    # Spreadsheets open Raven tables, so there a formula is kept as text.
    for boxes, frog in ((raven, "'=frog"), (audacity, "=frog")):
        for label, truth in (("owl", night.rest), (frog, night.others[5:])):
            assert f_measure([(b.onset, b.offset) for b in boxes if b.label == label], truth) == 1


def test_clips_plot_and_threshold(detect, night, tmp_path):
    detect("-o", tmp_path / "a.csv", "--clips", tmp_path / "clips", "--plot", tmp_path / "a.png")
    clips, events = sorted((tmp_path / "clips").iterdir()), pd.read_csv(tmp_path / "a.csv")
    lengths = (events["Endtime"] - events["Starttime"]).to_numpy()
    assert [soundfile.info(clip).duration for clip in clips][1:-1] == pytest.approx(
        3 * lengths[1:-1], abs=1e-3
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    detect("-o", tmp_path / "b.txt", "--threshold", 1)
    assert len((tmp_path / "b.txt").read_text().splitlines()) == 1


def test_inputs_are_never_overwritten(detect, cli, night, demo, tmp_path):
    (tmp_path / "link.csv").symlink_to(night.table)
    table = demo / "Validation_Set/LONG/long_0.csv"
    before = [path.read_bytes() for path in (night.table, night.path, table)]
    for result in (
        detect("-o", tmp_path / "link.csv"),
        detect("-o", night.path, "--format", "csv"),
        detect("-o", tmp_path / "a.csv", "--plot", night.table),
        cli("predict", demo / "Validation_Set", "-o", table),
    ):
        assert result.returncode == 1
        assert "is an input" in result.stderr
    assert [path.read_bytes() for path in (night.table, night.path, table)] == before


def test_predict_reports_every_problem_and_writes_nothing(cli, demo, tmp_path):
    folder = shutil.copytree(demo / "Validation_Set", tmp_path / "set")
    (folder / "LONG/long_0.wav").unlink()
    (folder / "LONG/long_0.csv").write_text("Starttime,Endtime,Q\n1,2,POS\n")
    (folder / "FAINT/faint_0.wav").write_bytes((folder / "FAINT/faint_0.wav").read_bytes()[:9999])
    soundfile.write(folder / "SIMILAR/similar_0.wav", np.ones(8000), 8000)
    result = cli("predict", folder, "-o", tmp_path / "out/p.csv")
    causes = [
        "faint_0.wav: the file is cut off",
        "long_0.wav: no such",
        "1 POS rows",
        "past the end",
    ]
    lines = result.stderr.splitlines()
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))
    assert result.returncode == 1
    assert not (tmp_path / "out").exists()
    (tmp_path / "empty").mkdir()
    assert (
        "empty: no recordings"
        in cli("predict", tmp_path / "empty", "-o", tmp_path / "p.csv").stderr
    )


def test_python_searches_a_cut_off_file_as_far_as_it_goes_and_warns(detector, night, tmp_path):
    whole = night.path.read_bytes()
    (path := tmp_path / "last.wav").write_bytes(whole[: len(whole) - night.rate // 10 * 2])
    with pytest.warns(UserWarning, match="last.wav: the file is cut off"):
        assert f_measure(detector.detect(path, night.shots), night.rest) == 1


def test_the_sample_can_be_searched_and_is_not_written_twice(cli, tmp_path):
    assert "16 calls" in cli("sample", tmp_path).stdout
    found = cli(
        "detect",
        tmp_path / "night.wav",
        "--shots",
        tmp_path / "shots.csv",
        "-o",
        tmp_path / "o.csv",
    )
    assert found.stdout.startswith("11 events")
    assert "already exists" in cli("sample", tmp_path).stderr


def test_help_groups_the_commands_and_shows_flags_bare(cli):
    listing = cli("--help").stdout
    assert listing.index("detect") < listing.index("DCASE") < listing.index("predict")
    options = cli("detect", "--help").stdout
    assert "--complete" in options
    assert "bool" not in (options + listing).lower()
    assert cli("--version").stdout == f"fiveshot {version('fiveshot')}\n"
