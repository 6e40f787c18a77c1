import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
import soundfile

from chromium import browser, page  # noqa: F401
from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_target
from fiveshot.challenge.data.layout import find_recordings
from fiveshot.challenge.report import page as report_page
from fiveshot.challenge.report.errors import examine
from fiveshot.challenge.report.media import spectrogram_picture
from fiveshot.challenge.scoring.measure import Report, count_recording
from fiveshot.core.labelled import ClassEvents
from fiveshot.detection.events import Events

MARKUP = "<img src=x onerror=\"document.title='ran'\"> & $x^$ {{7*7}}"
CALLS = np.c_[np.arange(1, 11), np.arange(1, 11) + 0.1]


def write_recording(path, rate, hz):
    seconds = np.arange(12 * rate) / rate
    samples = np.random.default_rng(0).normal(0.5, 1e-4, len(seconds))
    samples += (
        0.01 * np.sin(2 * np.pi * hz * seconds) * (seconds % 1 < 0.1) * (abs(seconds - 6) < 5)
    )
    path.parent.mkdir(exist_ok=True)
    soundfile.write(f"{path}.wav", samples, rate, "FLOAT")
    table = pd.DataFrame(CALLS, columns=["Starttime", "Endtime"]).assign(Q="POS")
    table.to_csv(f"{path}.csv", index=False)


def scored(times, score=0.9):
    return Events.plain(np.reshape(times, (-1, 2)), np.broadcast_to(score, len(times)))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_recording(folder / MARKUP / MARKUP, 8000, 1000)
    write_recording(folder / MARKUP / "bat", 96_000, 40_000)
    bird, bat = recordings = find_recordings(folder)
    # The second system misses a call among a great many false alarms, and is deaf to the bat.
    alarms = 6.2 + np.linspace(0, 0.5, 50_000)[:, None] + [0, 1e-6]
    systems = {
        "good": {bird: scored(CALLS[6:]), bat: scored(CALLS[5:])},
        MARKUP: {bird: Events.join([scored(alarms, 0.6), scored(CALLS[6:])]), bat: scored([])},
    }
    sweep = pd.DataFrame({"threshold": [0.3, 0.5], "precision": [50, 60], "recall": [60, 50]})
    tuning = {"best_threshold": 0.3, "tuned_gain": 0, "cross_validated_gain": 0}
    curve = pd.DataFrame({"step": [0, 1], "loss": [2, 1], "held_out_loss": [2, 1]})
    runs, pictures = [], {}
    for name, events in systems.items():
        counts = Report({r: count_recording(events[r].times, read_target(r.table)) for r in events})
        training = {MARKUP: curve} if name == "good" else {}
        runs.append(
            report_page.SystemRun(
                name, counts, events, events, 0.5, sweep, tuning, training, {MARKUP: 1}
            )
        )
    for recording in recordings:
        with AudioFile(recording.audio) as audio:
            pictures[recording] = spectrogram_picture(audio)
    return runs, pictures


@pytest.fixture(scope="module")
def report(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    report_page.write_page(path, MARKUP, *run)
    return path


def test_the_page_is_small_however_many_events_there_are(report):
    assert report.stat().st_size < 250_000
    assert "<img src=x" not in report.read_text("utf-8")


def test_faint_calls_on_an_offset_are_played_loud_and_within_hearing(report):
    pitches = set()
    for sound in re.findall(r"data:audio/mpeg;base64,([^\"]+)", report.read_text("utf-8")):
        samples, rate = soundfile.read(io.BytesIO(base64.b64decode(sound)))
        assert abs(samples.mean()) < 0.01
        assert 0.4 < np.abs(samples).max() < 1
        pitches.add(round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -2))
    assert {1000, 4000} <= pitches


def test_a_large_run_still_shows_an_error_of_each_kind(run, tmp_path, monkeypatch):
    monkeypatch.setattr(report_page, "CLOSE_UP_BUDGET", 1)
    report_page.write_page(tmp_path / "report.html", "large", *run)
    text = (tmp_path / "report.html").read_text("utf-8")
    assert (text.count("False alarm at"), text.count("Miss at"), text.count("Shot at")) == (1, 3, 4)
    assert "up to 1 of each" in text


def test_the_worst_errors_come_first_and_say_why():
    queries = ClassEvents(np.array([[1, 2], [4, 5], [7, 8.0]]), np.array([[10, 11.0]]))
    events = scored([[1, 1.2], [2.5, 3], [7, 8], [7, 8.1], [10, 11]], [0.8, 0.6, 0.7, 0.7, 1])
    outcome = examine(events, events, queries, most=3)
    assert [(error.kind, error.start, error.explanation) for error in outcome.worst] == [
        ("false", 1, "Confidence 0.80. It overlaps a call, but by only 20%."),
        ("false", 7, "Confidence 0.70. It overlaps a call that is already matched."),
        ("false", 2.5, "Confidence 0.60. Nothing is marked here."),
        ("miss", 4, "Scored under 0.05. Nothing was predicted."),
        ("miss", 1, "Scored 0.80 at best. It overlaps a prediction, but by only 20%."),
    ]


def test_the_choice_of_system_orders_the_page_and_stays_in_the_address(report, page):  # noqa: F811
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert page.locator("section h3").all_text_contents() == [f"{MARKUP}/{MARKUP}", f"{MARKUP}/bat"]
    assert page.locator(".training:visible").count() == 1
    page.select_option("#system", MARKUP)
    page.reload()
    assert page.input_value("#system") == MARKUP
    assert page.text_content("tr.chosen th").strip() == MARKUP
    assert page.text_content("section h3") == f"{MARKUP}/bat"
    assert "the five shots count as misses too" in page.text_content("[data-f]:not([hidden])")
    assert page.locator(".training:visible").count() == 0
    assert page.locator("#sweeps > g:visible text").all_text_contents() == ["0.3", "0.5"]
    page.go_back()
    page.wait_for_selector(".training:visible")
    assert page.title() == "fiveshot results"
    assert {url.split("#")[0] for url in requests if url[:5] != "data:"} == {report.as_uri()}


def test_an_error_is_played_from_its_bar_in_a_narrow_browser(report, page):  # noqa: F811
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(report.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.evaluate("document.querySelector('.scroll').scrollLeft = 500")
    assert page.locator("tr.chosen th").bounding_box()["x"] >= 0
    page.get_by_role("button", name="Play miss 2").click()
    page.wait_for_function("document.getElementById('player').duration > 0.6")
    assert "Miss at 6.000 s" in page.text_content("figure.lit")
    assert page.locator("figure.lit .y").count() > 1
    assert page.locator("#system").bounding_box()["y"] >= 0
    assert page.locator(".play:visible").last.text_content() == "Play 10 times slower"
