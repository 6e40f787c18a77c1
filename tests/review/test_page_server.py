import io
import json
import socket

import httpx
import numpy as np
import pytest
import soundfile

from audio_files import guano, write_wav
from fiveshot.audio.source import OnDisk
from fiveshot.core.errors import InputError
from fiveshot.review.page import recordings
from fiveshot.review.page.marking import Marking
from fiveshot.review.page.server import PageServer
from fiveshot.review.page.shots_file import Shot, ShotsFile
from fiveshot.tables.marks import read_marks
from serving import running

HEADER = "Audiofilename,Starttime,Endtime,Label,LowFreq,HighFreq,Channel"
STRETCH = {"recording": 0, "start": 0.1, "end": 0.2, "low_hz": 30_000, "high_hz": 50_000}
PICTURE = STRETCH | {"width": 90, "height": 60}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    sources = {f"{n}.wav": OnDisk(folder / f"{n}.wav") for n in range(3)}
    for source in sources.values():
        soundfile.write(source.path, 0.1 * np.sin(np.arange(48_000) * np.pi / 2), 160_000)
    marking = Marking(sources, ShotsFile(folder / "shots.csv"), "")
    with (
        running("mark.html", marking.routes()) as (address, _),
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        yield client, folder


def test_it_listens_on_loopback_with_a_token_of_its_own(served):
    client, _ = served
    assert client.base_url.host == "127.0.0.1"
    assert len(client.base_url.path) > 20
    answer = client.get("")
    assert "fiveshot mark" in answer.text
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]
    assert client.get("", headers={"Host": f"localhost:{client.base_url.port}"}).is_success


@pytest.mark.parametrize("path", ["/", "/marks", "/static/mark.js", "/wrong/marks", "/é/marks"])
def test_a_request_without_the_token_is_refused(served, path):
    client, _ = served
    answer = client.get(client.base_url.join(path))
    assert answer.status_code == 403
    assert client.base_url.path.strip("/") not in answer.text + str(answer.headers)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "other.example:{port}", "Origin": "http://other.example:{port}"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_site_is_refused_even_with_the_token(served, headers):
    client, folder = served
    headers = {name: value.format(port=client.base_url.port) for name, value in headers.items()}
    assert client.post("edit", json={"after": STRETCH}, headers=headers).status_code == 403
    assert client.get("sound", params=STRETCH, headers=headers).status_code == 403
    assert not (folder / "shots.csv").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"recording": -1},
        {"recording": 3},
        {"recording": "../0.wav"},
        {"end": 0.1},
        {"start": "nan"},
        {"end": 1e300},
        {"high_hz": 0},
        {"width": 10**6},
    ],
)
def test_only_these_recordings_and_sensible_views_are_drawn(served, change):
    client, _ = served
    assert client.get("picture", params=PICTURE).headers["Content-Type"] == "image/jpeg"
    assert client.get("picture", params=PICTURE | change).is_client_error


def test_no_file_outside_the_page_is_served(served):
    assert served[0].get("static/%2e%2e/server.py").status_code == 404


def test_ultrasound_is_slowed_and_says_so(served, monkeypatch):
    monkeypatch.setattr(recordings, "MOST_OPEN", 1)
    for number in (0, 1, 0):
        answer = served[0].get("sound", params=STRETCH | {"recording": number})
        samples, rate = soundfile.read(io.BytesIO(answer.content))
        assert json.loads(answer.headers["Fiveshot-Clip"])["words"] == "10 times slower"
        assert len(samples) == pytest.approx(rate, abs=10)
        assert np.abs(np.fft.rfft(samples)).argmax() == pytest.approx(4000, abs=1)


def test_a_moved_recording_gets_a_plain_message_and_works_once_it_is_back(served):
    client, folder = served
    (folder / "2.wav").rename(folder / "moved.wav")
    assert "2.wav is no longer there" in client.get("recording?recording=2").text
    (folder / "moved.wav").rename(folder / "2.wav")
    assert client.get("recording?recording=2").json()["whole"]["end"] == 0.3


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="in use"):
        PageServer("mark.html", [], taken.getsockname()[1])


def test_an_edit_keeps_all_else_that_the_table_holds(tmp_path):
    path = tmp_path / "shots.csv"
    path.write_text(f'{HEADER},Notes\na.wav,1,2,owl,,,,faint\nb.wav,3.123456789,4,,,,2,"x, y"\n')
    table, (owl,) = ShotsFile(path), ShotsFile(path).shots()
    with path.open("a") as file:
        file.write("c.wav,5,6,typed in meanwhile\n")
    table.edit(owl, Shot("a.wav", 1, 2.5, "owl", (100, 200)))
    assert path.read_text().splitlines()[1:] == [
        "a.wav,1.000000,2.500000,owl,100.0,200.0,,faint",
        'b.wav,3.123456789,4,,,,2,"x, y"',
        "c.wav,5,6,typed in meanwhile",
    ]
    with pytest.raises(InputError, match="changed elsewhere"):
        table.edit(owl, None)
    assert len(table.shots()) == 2


def test_the_shots_reader_takes_the_table_and_a_formula_stays_text(tmp_path):
    table = ShotsFile(tmp_path / "shots.csv")
    table.edit(None, Shot("=a.wav", 1, 2, "=1+1", (100, 200)))
    table.edit(None, Shot("=a.wav", 3, 4, "=1+1", None))
    assert table.path.read_text().splitlines()[1].startswith("'=a.wav,1.000000,2.000000,'=1+1,")
    assert [(m.start, m.end, m.label, m.band_hz) for m in read_marks(table.path).marks] == [
        (1, 2, "=1+1", (100, 200)),
        (3, 4, "=1+1", None),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"start,end\n1,2\n", "is left alone"),
        (HEADER.replace(",", ";").encode() + b"\na.wav;1,5;2,5\n", "is left alone"),
        (HEADER.encode("utf-16"), "is left alone"),
        (HEADER.encode() + b"\na.wav,one,2\n", "row 2"),
        (HEADER.encode() + b"\n\na.wav,2,nan\n", "row 3"),
    ],
)
def test_a_table_that_could_not_be_kept_whole_is_refused(cli, night, tmp_path, content, message):
    (tmp_path / "mine.csv").write_bytes(content)
    result = cli("mark", night.path, "-o", tmp_path / "mine.csv", "--no-browser")
    assert result.returncode == 1
    assert message in result.stderr
    assert (tmp_path / "mine.csv").read_bytes() == content


def test_mark_refuses_what_is_no_recording(cli, tmp_path):
    assert "holds no recordings" in cli("mark", tmp_path).stderr
    assert "no such audio file" in cli("mark", tmp_path / "gone.wav").stderr


def test_a_slowed_recording_is_shown_in_real_time_and_written_in_its_own(tmp_path):
    path, table = tmp_path / "bat.wav", ShotsFile(tmp_path / "shots.csv")
    write_wav(path, np.zeros(75_000, np.int16), 25_000, after=guano(TE=10))
    marking = Marking({path.name: OnDisk(path)}, table, "")
    with (
        running("mark.html", marking.routes()) as (address, _),
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        client.post("edit", json={"after": STRETCH})
        assert table.shots() == [Shot("bat.wav", 1, 2, "", (3000, 5000))]
        (shown,) = client.get("marks").json()
        assert shown.items() >= STRETCH.items()
        client.post("edit", json={"before": shown})
        assert table.shots() == []
