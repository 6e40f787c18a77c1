import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from fiveshot.audio.file import AudioFile
from fiveshot.challenge.data.annotations import read_target
from fiveshot.challenge.data.layout import find_recordings
from fiveshot.challenge.report.media import spectrogram_picture
from fiveshot.challenge.report.page import SystemRun, write_page
from fiveshot.challenge.scoring.measure import Report, count_recording

MARKUP = "<img src=x onerror=\"document.title='ran'\"> & $x^$ {{7*7}}"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def report(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / MARKUP).mkdir()
    for suffix in ("wav", "csv"):
        shutil.copy(
            demo / f"Validation_Set/SIMILAR/similar_0.{suffix}",
            folder / MARKUP / f"{MARKUP}.{suffix}",
        )
    (recording,) = find_recordings(folder)
    reference = read_target(recording.table)
    queries = np.insert(reference.positives[5:], 2, 0.9, axis=1)
    # The second system misses one call, and raises a great many false alarms.
    alarms = queries[0, 1] + np.linspace(0.01, 0.15, 50_000)[:, None] + [0, 1e-6]
    runs = []
    for name, events in (
        ("perfect", queries),
        (MARKUP, np.r_[np.insert(alarms, 2, 0.6, axis=1), queries[1:]]),
    ):
        scored = Report({recording: count_recording(events[:, :2], reference)})
        sweep = pd.DataFrame({"precision": [50, 60], "recall": [60, 50]})
        tuning = {"best_threshold": 0.5, "tuned_gain": 0, "cross_validated_gain": 0}
        runs.append(
            SystemRun(
                name, scored, {recording: events}, {recording: events}, sweep, tuning, {MARKUP: 1}
            )
        )
    with AudioFile(recording.audio) as audio:
        pictures = {recording: spectrogram_picture(audio)}
    curve = pd.DataFrame({"step": [0, 1], "loss": [2, 1], "held_out_loss": [2, 1]})
    write_page(folder / "report.html", MARKUP, runs, pictures, {MARKUP: curve})
    return folder / "report.html"


def test_the_page_is_small_however_many_events_there_are(report):
    assert report.stat().st_size < 250_000
    assert "<img src=x" not in report.read_text("utf-8")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
def test_the_page_works_in_a_narrow_browser(report):
    with sync_playwright() as playwright:
        flags = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page, requests = browser.new_page(viewport={"width": 380, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        assert page.text_content("section h3") == f"{MARKUP}/{MARKUP}"
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        page.locator("section").scroll_into_view_if_needed()
        assert "False alarms 0" in page.text_content("section [data-system]:visible")
        page.select_option("#system", "1")
        assert "False alarms 50000" in page.text_content("section [data-system]:visible")
        page.get_by_role("button", name="worst miss").click()
        page.wait_for_function("document.getElementById('player').duration > 0.6")
        assert page.title() == "fiveshot results"
        assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
