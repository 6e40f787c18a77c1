"""Times the review page in Chromium: from a batch's last verdict to the next batch's pictures.

    python benchmarks/review_page.py [CANDIDATES ...]

The candidates are made up, a thousand to each 48 kHz recording. Chromium must be on the PATH.
"""

import shutil
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from playwright.sync_api import Page, expect, sync_playwright

from fiveshot.core.arrays import Floats
from fiveshot.core.printing import print_table
from fiveshot.review.page.reviewing import BATCH, Reviewing
from fiveshot.review.page.server import PageServer
from fiveshot.review.review import Review
from made_up_search import PER_RECORDING, SLOT_SECONDS, write_search

RATE, BATCHES = 48_000, 10
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
# The page's own clock, from a key to the frame that has all of the next batch's pictures.
JUDGE_LAST = """(key) => new Promise((resolve) => {
  const [start, old] = [performance.now(), document.querySelector(".card")];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  (function look() {
    if (old.isConnected || document.querySelector(".card img[hidden]")) requestAnimationFrame(look);
    else resolve((performance.now() - start) / 1000);
  })();
})"""


def judge_batches(page: Page) -> Floats:
    """For each batch: the wait, and the server's and the browser's CPU seconds within it."""
    assert page.context.browser
    session, rows = page.context.browser.new_browser_cdp_session(), []

    def cpu_seconds() -> Floats:
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        return np.array([time.process_time(), sum(process["cpuTime"] for process in processes)])

    expect(page.locator(".card img:visible")).to_have_count(BATCH, timeout=120_000)
    for count in range(1, BATCH * BATCHES + 1):
        key = "yn"[count % 2]
        if count % BATCH:
            page.keyboard.press(key)
        else:
            before = cpu_seconds()
            rows.append([page.evaluate(JUDGE_LAST, key), *(cpu_seconds() - before)])
        expect(page.locator("#verdicts")).to_contain_text(f"{count} verdict", timeout=60_000)
    return np.array(rows)


def measure(folder: Path, candidates: int, page: Page) -> list[object]:
    samples = round((PER_RECORDING + 1) * SLOT_SECONDS * RATE)
    recordings = [folder / f"{n}.wav" for n in range(-(-candidates // PER_RECORDING))]
    soundfile.write(recordings[0], np.random.default_rng(0).normal(0, 0.1, samples), RATE)
    for path in recordings[1:]:
        path.hardlink_to(recordings[0])
    write_search(result := folder / "season.csv", candidates, recordings)
    reviewing = Reviewing(Review(result, real_time=True), result.name, list)
    server = PageServer("review.html", reviewing.routes())
    threading.Thread(target=server.run, daemon=True).start()
    page.goto(server.address)
    rows = judge_batches(page)
    server.stop()
    figures = (rows[:, 0].max(), *np.median(rows, axis=0))
    return [f"{candidates:,}", *(f"{seconds:.2f}" for seconds in figures)]


def main() -> None:
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for candidates in map(int, sys.argv[1:] or ["100000"]):
            with TemporaryDirectory() as name:
                page = browser.new_page(viewport={"width": 1440, "height": 860})
                rows.append(measure(Path(name), candidates, page))
    header = ["Candidates", "Longest wait", "Median wait", "Server CPU", "Browser CPU"]
    print_table("The next batch, in seconds", header, rows)


if __name__ == "__main__":
    main()
