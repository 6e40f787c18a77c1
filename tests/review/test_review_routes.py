from contextlib import contextmanager

import httpx
import numpy as np
import pytest
import soundfile

from fiveshot.audio.reading import decoded
from fiveshot.review.page.reviewing import Reviewing
from fiveshot.review.review import Review
from serving import running


@contextmanager
def client_of(result):
    reviewing = Reviewing(Review(result, real_time=True), result.name, list)
    with (
        running("review.html", reviewing.routes()) as (address, _),
        httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
    ):
        yield client


@pytest.fixture
def client(cli, night, tmp_path):
    """A real search of a stereo recording, channel by channel. Only the second has the calls."""
    samples = np.c_[np.random.default_rng(0).normal(0, 1e-3, len(night.samples)), night.samples]
    soundfile.write(audio := tmp_path / "stereo.wav", samples, night.rate)
    shots, result = tmp_path / "shots.csv", tmp_path / "found.csv"
    shots.write_text("start,end,channel\n" + "".join(f"{a},{b},2\n" for a, b in night.shots))
    assert cli("detect", audio, "--shots", shots, "--each-channel", "-o", result).returncode == 0
    with client_of(result) as client:
        yield client


def test_shots_candidates_and_drawn_calls_keep_their_channel(client, night):
    shots = client.get("shots", params={"label": ""}).json()
    assert shots["are_shots"]
    np.testing.assert_allclose([(c["start"], c["end"]) for c in shots["calls"]], night.shots)
    surest = client.get("batch", params={"label": "", "mode": "browse"}).json()["calls"][0]
    assert np.abs(night.calls[:, 0] - surest["start"]).min() < 0.05
    assert surest["view"]["low_hz"] <= shots["band"]["low_hz"] < surest["view"]["high_hz"]
    assert surest["recording"] == shots["calls"][0]["recording"]
    assert client.get("recording", params={"recording": 2}).is_client_error

    def told():
        boxes = client.get("boxes", params={"label": "", "recording": surest["recording"]}).json()
        return [(box["start"], box["end"]) for box in boxes if box["verdict"]]

    drawn = {"recording": surest["recording"], "start": 0.0, "end": 0.02, "verdict": "yes"}
    moved = drawn | {"start": 0.03, "end": 0.06}
    for before, after in [(None, drawn), (drawn, moved), (moved, drawn), (drawn, None)]:
        assert client.post("edit", json={"before": before, "after": after}).is_success
        assert told() == ([(after["start"], after["end"])] if after else [])
    assert "no label 'fox'" in client.get("progress", params={"label": "fox"}).text


def test_a_searched_mp3_is_shown_without_being_decoded_again(
    detector, night, tmp_path, monkeypatch
):
    soundfile.write(audio := tmp_path / "night.mp3", night.samples, night.rate)
    detector.detect(audio, night.shots, output=(result := tmp_path / "found.csv"))
    monkeypatch.setattr(decoded, "open_decoded", None)
    with client_of(result) as client:
        shot = client.get("shots", params={"label": ""}).json()["calls"][0]
        view = shot["view"] | {"recording": shot["recording"], "width": 64, "height": 64}
        assert client.get("picture", params=view).headers["content-type"] == "image/jpeg"
