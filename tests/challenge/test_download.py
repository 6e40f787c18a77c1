import hashlib
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fiveshot import InputError
from fiveshot.challenge.download import Archive, download

CONTENTS = {
    "dev.zip": [
        "Development_Set/Training_Set/BV/a.wav",
        "Development_Set/Validation_Set/HB/b c.wav",
        "__MACOSX/Development_Set/Validation_Set/HB/._b c.wav",
        "../../escape.wav",
    ],
    "eval.zip": ["eval_1/CT/e.wav"],
    "tables.zip": ["Annotations_only/e.csv"],
}


@pytest.fixture
def server(tmp_path):
    files = tmp_path / "site/record/1/files"
    files.mkdir(parents=True)
    for name, members in CONTENTS.items():
        with zipfile.ZipFile(files / name, "w") as archive:
            for member in members:
                archive.writestr(member, "some content")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{http.server_port}", files
        http.shutdown()


def test_archives_are_checked_unpacked_and_not_fetched_twice(server, tmp_path):
    (host, files), folder = server, tmp_path / "data"
    md5 = hashlib.md5((files / "dev.zip").read_bytes()).hexdigest()
    archives = (Archive(1, "dev.zip", md5), Archive(1, "eval.zip"), Archive(1, "tables.zip"))
    download(archives, folder, host)
    assert sorted(path.relative_to(folder).as_posix() for path in folder.glob("*/*/*")) == [
        "Evaluation_Set/CT/e.csv",
        "Evaluation_Set/CT/e.wav",
        "Training_Set/BV/a.wav",
        "Validation_Set/HB/b c.wav",
    ]
    assert not list(tmp_path.rglob("escape.wav"))
    for archive in [*files.iterdir(), *folder.glob("*.zip")]:
        archive.unlink()
    download(archives, folder, host)
    assert not list(folder.glob("*.zip"))


def test_a_bad_download_leaves_no_data(server, tmp_path):
    (host, files), folder = server, tmp_path / "data"
    (files / "eval.zip").write_bytes((files / "eval.zip").read_bytes().replace(b"some", b"same"))
    for archive, message in (
        (Archive(1, "dev.zip", "0" * 32), "MD5 is not"),
        (Archive(1, "gone.zip"), "404"),
        (Archive(1, "eval.zip"), "eval.zip: damaged"),
    ):
        with pytest.raises(InputError, match=message):
            download((archive,), folder, host)
    assert not list(folder.glob("*_Set"))
