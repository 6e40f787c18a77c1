import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soundfile
from playwright.sync_api import expect

from chromium import browser, page  # noqa: F401
from fiveshot.review.page.reviewing import Reviewing
from fiveshot.review.review import Review
from made_up_search import write_search
from serving import drag, running

# ruff: noqa: F811
MARKUP = "<img src=x onerror=\"document.title='ran'\">"


@pytest.fixture
def result(tmp_path):
    """Two labels, in two recordings of 30 s with a candidate from 0.1 to 0.4 s of each half."""
    recordings = [tmp_path / "a.wav", tmp_path / f"{MARKUP}.wav"]
    for path in recordings:
        soundfile.write(path, np.random.default_rng(0).normal(0, 0.1, 244_000), 8000)
    write_search(tmp_path / "season.csv", 120, recordings, labels=["owl", MARKUP])
    return tmp_path / "season.csv"


@pytest.fixture
def stop(page, result):
    """Opens the page."""
    reviewing = Reviewing(Review(result, real_time=True), result.name, list)
    with running("review.html", reviewing.routes()) as (address, stop):
        page.set_viewport_size({"width": 1100, "height": 700})
        page.goto(address)
        expect(page.locator(".card")).to_have_count(6)
        yield stop


def stored(result):
    """As the next run would find them."""
    return Review(result).candidates().query("Verdict != ''")


def press(page, keys):
    expect(page.locator("#grid")).to_have_attribute("aria-busy", "false")
    for key in keys:
        page.keyboard.press(key)


def counts(page, verdicts):
    expect(page.locator("#verdicts")).to_have_text(f"{verdicts} verdict{'s' * (verdicts != 1)}")


def browse(page, **filters):
    page.get_by_role("tab", name="Browse").click()
    expect(page.locator("#filters")).to_be_visible()
    for name, value in filters.items():
        page.select_option(f"[name={name}]", value)
        expect(page.locator("#grid")).to_have_attribute("aria-busy", "false")


def test_a_batch_is_judged_by_keys_and_undone_from_the_next(page, result, stop):
    asked, captions = Review(result).ask(6, "owl"), page.locator(".card figcaption")
    first_batch = captions.all_text_contents()
    press(page, "ynu12")
    # Held down, a key judges once.
    for _ in range(4):
        page.keyboard.down("n")
    page.keyboard.up("n")
    counts(page, 6)
    expect(captions).not_to_have_text(first_batch)
    told = asked[["Audiofilename", "Starttime"]].merge(stored(result))
    assert list(told["Verdict"]) == ["yes", "no", "unsure", "yes", "no", "no"]
    events = Review(result).events().query("Label == 'owl'")
    expect(page.locator("#detections")).to_have_text(f"{len(events)} detections")

    press(page, "zz")
    counts(page, 4)
    expect(captions).to_have_text(first_batch)
    expect(page.locator(".card").nth(4)).to_have_attribute("aria-current", "true")
    press(page, ["ArrowUp", "y"])
    expect(page.locator("#count-yes")).to_have_text("3 yes")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#count-no")).to_have_text("1 no")
    assert sorted(stored(result)["Verdict"]) == ["no", "unsure", "yes", "yes"]


def test_the_random_sample_hides_confidence_and_gives_the_precision(page, result, stop):
    page.get_by_role("tab", name="Check precision").click()
    expect(page.locator(".card figcaption b")).to_have_count(0)
    for position, word in enumerate(["Yes", "Yes", "No"]):
        page.locator(".card").nth(position).get_by_role("button", name=word, exact=True).click()
    expect(page.locator("#precision-note")).to_contain_text("from 3 at random")
    assert set(stored(result)["Purpose"]) == {"sample"}
    estimate = Review(result).precision("owl").estimate
    assert page.text_content("#precision") == f"Precision {estimate:.0%}"
    with page.expect_response("**/sound?*") as sound:
        page.keyboard.press("Space")
    assert sound.value.ok


def test_browsing_skips_nothing_and_keeps_names_as_text(page, result, stop):
    page.select_option("#label", MARKUP)
    browse(page, place="1", kind="doubtful", order="time")
    rows = Review(result).candidates()
    rows = rows[(rows["Audiofilename"] != "a.wav") & (rows["Label"] == MARKUP) & ~rows["IsEvent"]]
    expect(page.locator("#position")).to_have_text(f"1\u20136 of {len(rows)}")
    press(page, ["u", "u", "PageDown"])
    expect(page.locator("#position")).to_have_text(f"5\u201310 of {len(rows) - 2}")
    assert f"{MARKUP}.wav0:{rows['Starttime'].iloc[6]:05.2f}" in page.text_content(".card")
    page.click("#count-unsure")
    expect(page.locator(".card[data-verdict=unsure]")).to_have_count(2)
    assert page.title() == "season.csv · fiveshot review"


def test_a_box_is_corrected_and_a_missed_call_drawn_in_the_recording(page, result, stop):
    browse(page, kind="doubtful", order="time")
    press(page, ["ArrowDown", "o"])
    # In view: 5.4 s about the candidate's 0.3 s, and up to 1680 Hz.
    expect(page.locator(".status")).to_contain_text("300 ms from")
    drag(page, (0.5 + 0.15 / 5.4, 0.5), (0.5 + 0.25 / 5.4, 0.5))
    counts(page, 1)
    (corrected,) = stored(result).itertuples()
    assert corrected.Verdict == "yes"
    assert corrected.Endtime - corrected.Starttime == pytest.approx(0.4, abs=0.01)
    drag(page, (0.7, 0.8), (0.9, 0.9))
    counts(page, 2)
    assert stored(result)["FirstConfidence"].isna().sum() == 1
    page.keyboard.press("Delete")
    counts(page, 1)
    page.keyboard.press("z")
    counts(page, 2)

    page.keyboard.press("Escape")
    expect(page.locator(".card").nth(3)).to_have_attribute("data-verdict", "yes")
    press(page, "zz")
    counts(page, 0)
    expect(page.locator(".status")).to_contain_text("300 ms from")
    assert stored(result).empty


def test_two_tabs_lose_nothing(page, result, stop):
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".card")).to_have_count(6)
    press(page, "yy")
    counts(page, 2)
    press(other, ["ArrowRight", "n", "n"])
    counts(other, 3)
    # Undoing puts back the first tab's verdict, which this tab never saw.
    press(other, "zz")
    expect(other.locator("#count-yes")).to_have_text("2 yes")
    assert list(stored(result)["Verdict"]) == ["yes", "yes"]
    press(other, "u")
    expect(other.locator("#count-unsure")).to_have_text("1 unsure")
    press(page, "z")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert sorted(stored(result)["Verdict"]) == ["unsure", "yes"]


def test_a_moved_recording_and_a_stopped_server_get_plain_messages(page, result, stop):
    (result.parent / "a.wav").rename(result.parent / "moved.wav")
    page.set_viewport_size({"width": 380, "height": 700})
    browse(page, place="0")
    expect(page.locator(".card .trouble").first).to_contain_text("a.wav is no longer there")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    stop()
    press(page, "y")
    expect(page.get_by_role("alert")).to_contain_text("fiveshot has stopped, so this was not saved")
    expect(page.locator(".card[data-verdict=yes]")).to_have_count(0)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_writes_the_result_when_asked_and_when_it_ends(page, result):
    command = [sys.executable, "-m", "fiveshot", "review", result, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            page.goto(process.stdout.readline().split()[-1])
            press(page, "yw")
            expect(page.get_by_role("alert")).to_contain_text("detections to")
            assert (pd.read_csv(result)["Confidence"] == 1).sum() == 1
            press(page, "y")
            counts(page, 2)
        finally:
            process.send_signal(signal.SIGINT)
        assert "Wrote" in process.communicate()[0]
    assert process.returncode == 0
    assert (pd.read_csv(result)["Confidence"] == 1).sum() == 2


def test_a_table_of_verdicts_needs_no_page(cli, result):
    table, target = result.with_name("judged.csv"), result.with_name("owl.fiveshot")
    Review(result).ask(3, "owl").assign(Verdict="yes").to_csv(table, index=False)
    options = ["--verdicts", table, "--threshold", 1, "--save-target", target, "--no-page"]
    assert "Wrote 3 detections" in cli("review", result, *options).stdout
    assert len(pd.read_csv(result)) == 3
    assert target.is_file()
