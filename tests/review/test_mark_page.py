import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from chromium import browser, page  # noqa: F401
from fiveshot.audio.source import OnDisk
from fiveshot.review.page.marking import Marking
from fiveshot.review.page.shots_file import ShotsFile
from serving import drag, point, running

# ruff: noqa: F811
MARKUP = "<img src=x onerror=\"document.title='ran'\">"


@pytest.fixture
def marking(page, tmp_path):
    """Two recordings of ten seconds and 2 kHz, the first in view."""
    sources = {name: OnDisk(tmp_path / name) for name in ("a.wav", f"{MARKUP}.wav")}
    for source in sources.values():
        soundfile.write(source.path, np.random.default_rng(0).normal(0, 0.1, 40_000), 4000)
    table = ShotsFile(tmp_path / "shots.csv")
    with running("mark.html", Marking(sources, table, "next").routes()) as (address, stop):
        page.set_viewport_size({"width": 1000, "height": 600})
        page.goto(address)
        yield table, stop


def boxes(table):
    return [(s.start, s.end, *(hz / 1000 for hz in s.band_hz or ())) for s in table.shots()]


def about(*values):
    return [pytest.approx(values, abs=0.03)]


def test_a_box_is_drawn_corrected_labelled_deleted_and_brought_back(page, marking):
    table, _ = marking
    status = page.locator(".status")
    drag(page, (0.4, 0.6), (0.2, 0.3))
    expect(page.locator("#count")).to_have_text("1 shot")
    assert boxes(table) == about(2, 4, 0.6, 1.2)

    drag(page, (0.4, 0.45), (0.5, 0.45))
    expect(status).to_contain_text("3 s from")
    drag(page, (0.3, 0.45), (0.4, 0.55))
    expect(status).to_contain_text("1.4 kHz")
    assert boxes(table) == about(3, 6, 0.8, 1.4)

    page.keyboard.press("l")
    page.keyboard.insert_text(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".box")).to_have_text(MARKUP)
    page.keyboard.press("Space")
    expect(page.locator(".toolbar select")).to_contain_text("Automatic: at natural speed")

    page.keyboard.press("Delete")
    expect(page.locator("#count")).to_have_text("No shots yet")
    assert boxes(table) == []
    page.keyboard.press("z")
    expect(page.locator(".box")).to_have_text(MARKUP)
    for _ in range(3):
        page.keyboard.press("z")
    expect(status).to_contain_text("2 s from")
    assert boxes(table) == about(2, 4, 0.6, 1.2)
    assert page.title() == "fiveshot mark"


def test_a_box_lands_where_it_is_drawn_after_zooming_and_panning(page, marking):
    table, _ = marking
    page.mouse.click(*point(page, 0.2, 0.5))
    page.keyboard.press("+")  # About the click: 1 to 6 s.
    page.get_by_role("button", name="Later").click()  # 3 to 8 s.
    page.keyboard.press("ArrowUp")  # Up to 1333 Hz.
    drag(page, (0.2, 0.3), (0.4, 0.6))
    expect(page.locator("#count")).to_have_text("1 shot")
    assert boxes(table) == about(4, 5, 0.4, 0.8)

    width = page.locator(".box").bounding_box()["width"]
    page.mouse.wheel(0, 100)
    expect(page.locator(".box")).not_to_have_css("width", f"{width:g}px")
    page.keyboard.press("0")
    drag(page, (0.9, 0.5), (1.02, 0.5))
    expect(page.locator("#count")).to_have_text("2 shots")
    assert boxes(table)[1:] == about(9, 10)


def test_two_tabs_lose_nothing(page, marking):
    table, _ = marking
    other = page.context.new_page()
    other.goto(page.url)
    other.select_option("#picker", label=f"{MARKUP}.wav")
    expect(other.locator(".main img")).to_be_visible()
    drag(page, (0.1, 0.3), (0.2, 0.6))
    expect(page.locator("#count")).to_have_text("1 shot")
    other.fill("#label", "owl")
    drag(other, (0.5, 0.3), (0.6, 0.6))
    expect(other.locator("#tally")).to_contain_text("1 without a label, 1 owl")
    expect(other.locator("#count")).to_have_text("2 shots")
    page.keyboard.press("z")
    expect(page.locator(".box")).to_have_count(0)
    assert [shot.name for shot in table.shots()] == [f"{MARKUP}.wav"]


def test_a_stopped_server_gets_a_plain_message_and_no_box(page, marking):
    _, stop = marking
    page.set_viewport_size({"width": 380, "height": 700})
    drag(page, (0.1, 0.3), (0.3, 0.6))
    expect(page.locator("#count")).to_have_text("1 shot")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    stop()
    drag(page, (0.5, 0.3), (0.7, 0.6))
    expect(page.get_by_role("alert")).to_contain_text("fiveshot has stopped, so this was not saved")
    expect(page.locator(".box")).to_have_count(1)
