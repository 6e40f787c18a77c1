import os
from pathlib import Path

import pytest

from audio_files import write_wav
from fiveshot.audio.folders import find_audio
from fiveshot.core.errors import InputError

BINARY = bytes(range(256))


def listed(folder):
    listing = find_audio(folder)
    skipped = {path.as_posix(): reason for path, reason in listing.skipped.items()}
    return [path.as_posix() for path in listing.recordings], skipped


def fill(folder, names, content=BINARY):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_whatever_could_be_a_recording_is_listed_or_named(tmp_path):
    known = ["a.WAV", "b/c.aif", "b/d/e.m4a", "f.opus", "film.MOV", "g.wav/h.flac"]
    fill(tmp_path, [*known, "i.wac", "j.sud", "k.raw", "l.xyz", "m", "n.zip", ".o.wav"])
    fill(tmp_path, ["p.CSV", "q.jpg", "r.xlsx", "._a.WAV", ".DS_Store", ".7.partial.a.wav"])
    fill(tmp_path, [".Trashes/a.wav", "__MACOSX/a.wav", "$RECYCLE.BIN/a.wav"])
    fill(tmp_path, ["README", "notes.odd"], "Étang, 12 °C\r\n".encode("cp1252"))
    fill(tmp_path, ["sheet.odd"], "start\tend".encode("utf-16"))
    for name in ("x.dat", "y", "z.w4v"):
        write_wav(tmp_path / name, [0, 1])
    recordings, skipped = listed(tmp_path)
    assert recordings == [*known, "x.dat", "y"]
    assert list(skipped) == [".o.wav", "i.wac", "j.sud", "k.raw", "l.xyz", "m", "n.zip", "z.w4v"]
    assert "Kaleidoscope" in skipped["i.wac"] and "SoundTrap" in skipped["j.sud"]


def test_links_are_followed_once_and_pipes_never_opened(tmp_path):
    fill(tmp_path, ["card/site/a.wav", "elsewhere/b.wav", "neighbour/c.wav"])
    card = tmp_path / "card"
    links = {"alias": "site", "far": "../elsewhere", "site/loop": "..", "up": "..", "here": "."}
    for name, target in (links | {"gone.wav": "nothing", "self": "self"}).items():
        (card / name).symlink_to(target)
    os.mkfifo(card / "pipe.wav")
    recordings, skipped = listed(card)
    assert recordings == ["far/b.wav", "site/a.wav"]
    assert list(skipped) == ["gone.wav", "pipe.wav", "self"]


def test_a_folder_that_cannot_be_listed_is_named(tmp_path, monkeypatch):
    fill(tmp_path, ["locked/a.wav", "open/b.wav"])
    scandir = os.scandir

    def refusing(path):
        # Permissions would not bind a test that runs as root.
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    reason = "the folder cannot be listed: Permission denied"
    assert listed(tmp_path) == (["open/b.wav"], {"locked": reason})
    for name in ("locked", "missing"):
        with pytest.raises(InputError, match=name):
            find_audio(tmp_path / name)
