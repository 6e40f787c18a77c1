import io
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr

from fiveshot.survey.findings import Job
from fiveshot.survey.search import Search
from measures import f_measure, times


@pytest.fixture
def archive(night, tmp_path):
    folder = tmp_path / "season"
    (folder / "site #2").mkdir(parents=True)
    shutil.copy(night.path, folder / "a.WAV")
    soundfile.write(
        folder / "site #2/a.flac", soxr.resample(night.samples, night.rate, 48_000), 48_000
    )
    soundfile.write(folder / "quiet.wav", np.zeros(8000), 16_000)
    return folder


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
    soundfile.write(archive / "quiet.wav", np.zeros(9000), 16_000)
    assert redone() == 1
    assert redone("--threshold", 0.7) == 0
    assert redone("--channel", 1) == 3
    (tmp_path / "fewer.csv").write_text("\n".join(night.table.read_text().splitlines()[:-1]))
    assert redone(shots=tmp_path / "fewer.csv") == 3


@pytest.fixture
def long_archive(night, tmp_path):
    folder = tmp_path / "long"
    folder.mkdir()
    for number in range(12):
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
    # A shell's background jobs inherit a deafness to Ctrl-C.
    process = subprocess.Popen(
        [sys.executable, "-m", "fiveshot", *arguments],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(output.parent.glob(f".{output.name}.search/[!.]*.findings")):
        assert process.poll() is None
        time.sleep(0.01)
    return process


def test_a_killed_run_resumes(detect, night, long_archive, tmp_path):
    process = start_search(night, long_archive, tmp_path / "all.csv", "--jobs", "1")
    process.kill()
    process.wait()
    assert not (tmp_path / "all.csv").exists()
    assert (
        "of 12 recordings are already done"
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


def test_ctrl_c_stops_inside_a_long_recording(night, tmp_path):
    (folder := tmp_path / "card").mkdir()
    shutil.copy(night.path, folder / "a.wav")
    # Sixty hours of silence, in a file that takes no space.
    size, header = 60 * 3600 * 16_000, io.BytesIO()
    soundfile.write(header, np.zeros(0), 16_000, "PCM_U8", format="WAV")
    (folder / "b.wav").write_bytes(header.getvalue()[:40] + size.to_bytes(4, "little"))
    os.truncate(folder / "b.wav", 44 + size)
    process = start_search(night, folder, tmp_path / "all.csv", "--jobs", "1")
    process.send_signal(signal.SIGINT)
    try:
        assert process.wait(timeout=20) == 130
    finally:
        process.kill()
    assert len(list(tmp_path.glob(".all.csv.search/*.findings"))) == 1
    assert not (tmp_path / "all.csv").exists()


def test_no_entry_aborts_the_run_and_each_is_named(detect, night, archive, tmp_path, monkeypatch):
    shutil.copy(night.path, archive / os.fsdecode(b"caf\xe9.wav"))
    (archive / "loop.wav").symlink_to("loop.wav")
    (archive / "packed.w4v").write_bytes(bytes(100))
    soundfile.write(archive / "low.wav", soxr.resample(night.samples, night.rate, 1000), 1000)
    shutil.copy(night.path, archive / "cursed.wav")
    run = Job.run
    monkeypatch.setattr(Job, "run", lambda job, s: 1 / 0 if "cursed" in s.name else run(job, s))
    result = detect("--in", archive, "-o", tmp_path / "all.csv")
    assert result.returncode == 3
    lines = [line for line in result.stderr.splitlines() if "skipped /" in line]
    causes = {line.split(": ")[1].rpartition("/")[2]: line for line in lines}
    assert sorted(causes) == ["cursed.wav", "loop.wav", "low.wav", "packed.w4v"]
    assert "only 500 Hz, too low" in causes["low.wav"]
    counts = pd.read_csv(tmp_path / "all.csv")["Audiofilename"].value_counts()
    assert counts.tolist() == [12, 12, 12]


def test_a_search_of_nothing_readable_leaves_no_old_events(detect, archive, tmp_path):
    detect("--in", archive, "-o", tmp_path / "all.csv")
    for path in archive.rglob("*.*"):
        path.write_text("junk")
    assert detect("--in", archive, "-o", tmp_path / "all.csv").returncode == 3
    assert pd.read_csv(tmp_path / "all.csv").empty


def test_python_searches_a_folder_and_says_what_it_skipped(detector, detect, night, archive):
    (archive / "junk.wav").write_text("junk")
    with pytest.warns(UserWarning, match="skipped .*junk.wav"):
        events = detector.detect(night.path, night.table, folder=archive)
    assert list(events.attrs["skipped"]) == ["junk.wav"]
    detect("--in", archive, "-o", archive / "all.csv")
    np.testing.assert_allclose(times(events), times(pd.read_csv(archive / "all.csv")), atol=1e-6)


def test_a_stored_search_moves_with_its_recordings(detect, archive, tmp_path):
    detect("--in", archive, "-o", archive / "all.csv")
    moved = archive.rename(tmp_path / "moved")
    search = Search.open(moved / "all.csv")
    assert all(Path(path).is_file() for path in search.recordings["Path"])
    assert len(search.features()) == len(search.candidates) >= 24


def test_the_shots_channel_is_followed_and_each_can_be_searched(cli, night, tmp_path):
    lagging = np.roll(night.samples, night.rate // 2)
    soundfile.write(pair := tmp_path / "pair.wav", np.c_[lagging, night.samples], night.rate)
    shots = pd.DataFrame(night.shots, columns=["start", "end"]).assign(channel=2)
    shots.to_csv(tmp_path / "shots.csv", index=False)

    def found(*options):
        cli("detect", pair, "--shots", tmp_path / "shots.csv", "-o", tmp_path / "a.csv", *options)
        return dict(list(pd.read_csv(tmp_path / "a.csv").groupby("Channel")))

    assert {n: f_measure(events, night.rest) for n, events in found().items()} == {2: 1}
    each = found("--each-channel")
    assert f_measure(each[2], night.rest) == 1
    assert f_measure(each[1], night.calls + 0.5) > 0.9
