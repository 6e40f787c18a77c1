import hashlib
import shutil
import socket
import time
from dataclasses import replace
from email.utils import formatdate
from types import SimpleNamespace

import numpy as np
import pytest

from fiveshot import InputError
from fiveshot.challenge.releases import transfer
from fiveshot.challenge.releases.archives import RELEASES
from fiveshot.challenge.releases.install import install
from zenodo import Zenodo, zipped

SOUND = np.random.default_rng(0).bytes(600_000)
DEVELOPMENT = {
    "10829604/Development_set.zip": zipped(
        {
            "Development_Set/Training_Set/BV/a.wav": SOUND,
            "Development_Set/Training_Set/classes.csv": "not a recording's",
            "Development_Set/Validation_Set/PB/b c.wav": "sound",
            "Development_Set/Validation_Set/PB24/b c.WAV": "sound",
            "__MACOSX/Development_Set/Validation_Set/PB/._b c.wav": "",
            "../../Training_Set/BV/escape.wav": "",
        }
    ),
    "10829604/Development_set_annotations.zip": zipped(
        {
            f"Development_Set_annotations/{name}.csv": name
            for name in ("Training_Set/BV/a", "Validation_Set/PB24/b c", "Validation_Set/PB/b c")
        }
    ),
}
EVALUATION = {
    **{f"7879692/eval_{n}.zip": zipped({f"eval_{n}/S{n}/e{n}.wav": "sound"}) for n in (1, 2, 3)},
    "7879692/Annotations_only.zip": zipped({f"Annotations_only/e{n}.csv": "" for n in (1, 2, 3)}),
}
STEMS = ["Training_Set/BV/a", "Validation_Set/PB/b c", "Validation_Set/PB24/b c"]
EVALUATION_STEMS = [f"Evaluation_Set/S{n}/e{n}" for n in (1, 2, 3)]


def with_md5(md5):
    release = RELEASES["dcase2024"]
    tables = replace(release.development.tables, md5=md5)
    return replace(release, development=replace(release.development, tables=tables))


RELEASE = with_md5(hashlib.md5(DEVELOPMENT["10829604/Development_set_annotations.zip"]).hexdigest())


@pytest.fixture
def site():
    with Zenodo() as server:
        server.files |= DEVELOPMENT
        yield server


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    monkeypatch.setattr(transfer, "time", SimpleNamespace(sleep=(taken := []).append))
    return taken


def assert_holds(folder, stems):
    found = [path.relative_to(folder).as_posix() for path in folder.glob("*/*/*")]
    assert sorted(found) == sorted(f"{stem}.{kind}" for stem in stems for kind in ("wav", "csv"))
    assert (folder / "Training_Set/BV/a.wav").read_bytes() == SOUND


def test_the_evaluation_set_is_fetched_once_it_is_published(site, tmp_path, capsys):
    install(RELEASE, tmp_path, site.url)
    assert "going on without the evaluation set" in capsys.readouterr().err
    assert_holds(tmp_path, STEMS)
    assert [(tmp_path / f"{stem}.csv").read_text() for stem in STEMS] == STEMS
    site.files |= EVALUATION
    for _ in ("fetches it", "has all that it needs"):
        install(RELEASE, tmp_path, site.url)
        assert_holds(tmp_path, STEMS + EVALUATION_STEMS)
        assert len(site.downloads) == len(site.files)
    assert all(agent.startswith("fiveshot ") for agent in site.agents)


@pytest.mark.parametrize("spell", [str.upper, str.lower, "{}?download=1".format])
def test_archives_placed_by_hand_need_no_server(tmp_path, spell):
    for files, stems in ((DEVELOPMENT, STEMS), (EVALUATION, STEMS + EVALUATION_STEMS)):
        for name, content in files.items():
            (tmp_path / spell(name.split("/")[1])).write_bytes(content)
        install(RELEASES["dcase2024"], tmp_path, None)
        assert_holds(tmp_path, stems)


def test_part_of_the_evaluation_set_is_not_taken_for_all(site, tmp_path, capsys):
    (tmp_path / "eval_1.zip").write_bytes(EVALUATION["7879692/eval_1.zip"])
    install(RELEASE, tmp_path, site.url)
    assert "eval_2.zip" in capsys.readouterr().err
    assert_holds(tmp_path, STEMS)


@pytest.mark.parametrize("can_resume", [True, False])
def test_a_busy_server_is_waited_for_and_a_broken_transfer_resumed(
    site, tmp_path, pauses, can_resume
):
    site.can_resume, later = can_resume, formatdate(time.time() + 300, usegmt=True)
    busy = [(429, {"Retry-After": 7}), (503, {"Retry-After": later}), (502, {})]
    site.faults["Development_set.zip"] = [*busy, "drop", "drop"]
    install(RELEASE, tmp_path, site.url)
    assert_holds(tmp_path, STEMS)
    assert pauses[:3] == [7, pytest.approx(300, abs=30), 4]
    *_, second, third = (start for name, start in site.downloads if name == "Development_set.zip")
    assert second > 200_000
    assert (third > second) == can_resume


def test_a_later_run_takes_up_what_an_earlier_one_received(site, tmp_path):
    site.faults["Development_set.zip"] = ["drop", *[(503, {})] * 8]
    with pytest.raises(InputError, match=r"503.*the download resumes"):
        install(RELEASE, tmp_path, site.url)
    site.downloads.clear()
    install(RELEASE, tmp_path, site.url)
    assert site.downloads[0][1] > 200_000
    assert_holds(tmp_path, STEMS)


def test_a_full_disk_is_found_before_any_download(site, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=900_000))
    with pytest.raises(InputError, match=r"needs at least 1.2 MB, but 900.0 kB is free"):
        install(RELEASE, tmp_path, site.url)
    assert site.downloads == []


def test_without_a_server_it_says_where_to_put_the_file(tmp_path, pauses):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"no server answers.*Development_set.zip$"):
            install(RELEASE, tmp_path, f"http://127.0.0.1:{silent.getsockname()[1]}")
    assert sum(pauses) < 10


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("Development_set.zip", lambda zip: zip.replace(b"sound", b"round"), "damaged"),
        ("Development_set.zip", lambda zip: b"<html>Log in</html>", "not a zip file"),
        ("Development_set.zip", lambda zip: None, "404"),
        ("Development_set_annotations.zip", lambda zip: zipped({"a.csv": ""}), "MD5 is not"),
        ("Development_set_annotations.zip", lambda zip: None, "annotations are missing.*404"),
    ],
)
def test_a_bad_download_leaves_no_data(site, tmp_path, name, change, message):
    site.files[f"10829604/{name}"] = change(site.files[f"10829604/{name}"])
    with pytest.raises(InputError, match=message):
        install(RELEASE, tmp_path, site.url)
    assert not list(tmp_path.glob("*/"))
