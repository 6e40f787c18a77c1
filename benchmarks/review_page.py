"""Times the review page in Chromium: from a batch's last verdict to the next batch's pictures.

    python benchmarks/review_page.py [CANDIDATES ...]

The candidates are made up, a thousand to each 48 kHz recording. Chromium must be on the PATH.
"""

import shutil
import statistics
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from playwright.sync_api import Page, expect, sync_playwright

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


def judge_batches(page: Page) -> tuple[list[float], list[float]]:
    """Each wait, and the server's CPU time within it."""
    waits, work = [], []
    expect(page.locator(".card img:visible")).to_have_count(BATCH, timeout=120_000)
    for count in range(1, BATCH * BATCHES + 1):
        key = "yn"[count % 2]
        if count % BATCH:
            page.keyboard.press(key)
        else:
            started = time.process_time()
            waits.append(page.evaluate(JUDGE_LAST, key))
            work.append(time.process_time() - started)
        expect(page.locator("#verdicts")).to_contain_text(f"{count} verdict", timeout=60_000)
    return waits, work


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
    waits, work = judge_batches(page)
    server.stop()
    figures = (statistics.median(waits), max(waits), statistics.median(work))
    return [f"{candidates:,}", *(f"{seconds:.2f}" for seconds in figures)]


def main() -> None:
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for candidates in map(int, sys.argv[1:] or ["100000"]):
            with TemporaryDirectory() as name:
                page = browser.new_page(viewport={"width": 1440, "height": 860})
                rows.append(measure(Path(name), candidates, page))
    header = ["Candidates", "Median wait (s)", "Longest (s)", "Server CPU (s)"]
    print_table("The next batch", header, rows)


if __name__ == "__main__":
    main()
