import shutil
import subprocess
import sys
import time

import crowsetta
import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr

from fiveshot.survey.job import Job
from measures import f_measure, times


@pytest.fixture
def detect(cli, night):
    return lambda *options, shots=night.table: cli("detect", night.path, "--shots", shots, *options)


@pytest.fixture
def archive(night, tmp_path):
    folder = tmp_path / "season"
    (folder / "site #2").mkdir(parents=True)
    shutil.copy(night.path, folder / "a.WAV")
    soundfile.write(
        folder / "site #2/a.flac", soxr.resample(night.samples, night.rate, 48_000), 48_000
    )
    soundfile.write(folder / "quiet.wav", np.zeros(8000), 8000)
    return folder


def test_the_command_and_python_agree(detect, detector, night, tmp_path):
    assert detect("-o", tmp_path / "out.csv").returncode == 0
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written) == ["Audiofilename", "Starttime", "Endtime", "Confidence"]
    assert f_measure(written, night.rest) == 1
    for events in (
        detector.detect(str(night.path), night.table),
        detector.detect(night.samples, night.shots, rate=night.rate),
    ):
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


def test_an_archive_at_several_rates_with_broken_files(detect, night, archive, tmp_path):
    (archive / "empty.wav").touch()
    (archive / "junk.mp3").write_text("not sound")
    (archive / "last.wav").write_bytes(night.path.read_bytes()[:300_000])
    result = detect("--in", archive, "-o", tmp_path / "all.csv")
    assert result.returncode == 3
    assert all(
        name in result.stderr for name in ("empty.wav", "junk.mp3", "last.wav: the file is cut off")
    )
    found = dict(list(pd.read_csv(tmp_path / "all.csv").groupby("Audiofilename")))
    assert list(found) == ["a.WAV", "last.wav", "site #2/a.flac"]
    assert (
        f_measure(found["a.WAV"], night.calls)
        == f_measure(found["site #2/a.flac"], night.calls)
        == 1
    )


def test_an_archive_as_a_folder_of_tables_or_one_raven_table(detect, night, archive, tmp_path):
    detect("--in", archive, "-o", tmp_path / "tables", "--format", "audacity")
    names = {
        path.relative_to(tmp_path / "tables").as_posix() for path in tmp_path.rglob("*.labels.txt")
    }
    assert names == {f"{stem}.fiveshot.labels.txt" for stem in ("a", "quiet", "site #2/a")}
    detect("--in", archive, "-o", tmp_path / "all.txt")
    table = pd.read_table(tmp_path / "all.txt")
    run_on = (
        (table["Begin Time (s)"] - table["File Offset (s)"]).groupby(table["Begin File"]).mean()
    )
    assert run_on.to_dict() == pytest.approx(
        {"a.WAV": 0, "a.flac": len(night.samples) / night.rate}
    )


def test_a_rerun_redoes_only_what_changed(detect, night, archive, tmp_path, monkeypatch):
    searched, run = [], Job.run
    monkeypatch.setattr(
        Job, "run", lambda job, path, *rest: searched.append(path) or run(job, path, *rest)
    )

    def redone(*options, **shots):
        searched.clear()
        detect("--in", archive, "-o", tmp_path / "all.csv", *options, **shots)
        return len(searched)

    assert redone() == 3
    first = (tmp_path / "all.csv").read_bytes()
    assert redone() == 0
    assert (tmp_path / "all.csv").read_bytes() == first
    soundfile.write(archive / "quiet.wav", np.zeros(9000), 8000)
    assert redone() == 1
    assert redone("--threshold", 0.7) == 3
    (tmp_path / "fewer.csv").write_text("\n".join(night.table.read_text().splitlines()[:-1]))
    assert redone(shots=tmp_path / "fewer.csv") == 3


@pytest.fixture
def long_archive(night, tmp_path):
    folder = tmp_path / "long"
    folder.mkdir()
    for number in range(16):
        soundfile.write(folder / f"{number}.wav", np.tile(night.samples, 10), night.rate)
    return folder


def start_search(night, folder, output, *options):
    """Returns once the first recording is done."""
    arguments = [
        "detect",
        night.path,
        "--shots",
        night.table,
        "--in",
        folder,
        "-o",
        output,
        *options,
    ]
    process = subprocess.Popen([sys.executable, "-m", "fiveshot", *arguments])
    while not list(output.parent.glob(f".{output.name}.progress/[!.]*.json")):
        assert process.poll() is None
        time.sleep(0.01)
    return process


def test_a_killed_run_resumes(detect, night, long_archive, tmp_path):
    process = start_search(night, long_archive, tmp_path / "all.csv", "--jobs", "1")
    process.kill()
    process.wait()
    assert not (tmp_path / "all.csv").exists()
    assert (
        "of 16 recordings are already done"
        in detect("--in", long_archive, "-o", tmp_path / "all.csv").stderr
    )
    detect("--in", long_archive, "-o", tmp_path / "fresh.csv")
    assert (tmp_path / "all.csv").read_bytes() == (tmp_path / "fresh.csv").read_bytes()


def test_a_cluster_survives_the_loss_of_a_worker(detect, night, long_archive, tmp_path):
    from functools import partial

    from distributed import Client, LocalCluster

    from fiveshot.core.parallel import map_files
    from fiveshot.methods.patches.front_end.mel import MelSettings
    from fiveshot.methods.patches.front_end.store import write_store

    with (
        LocalCluster(0, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--host",
            "127.0.0.1",
        ]
        options = ["--no-nanny", "--no-dashboard", "--nthreads", "1"]
        workers = [
            subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=60)
            search = start_search(night, long_archive, tmp_path / "far.csv", "--scheduler", address)
            workers[0].kill()
            assert search.wait(timeout=120) == 0
            work = partial(write_store, settings=MelSettings())
            map_files(work, [(night.path, tmp_path / "far.h5")], "Extracting", scheduler=address)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    detect("--in", long_archive, "-o", tmp_path / "near.csv")
    work((night.path, tmp_path / "near.h5"))
    for suffix in ("csv", "h5"):
        assert (tmp_path / f"far.{suffix}").read_bytes() == (
            tmp_path / f"near.{suffix}"
        ).read_bytes()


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
