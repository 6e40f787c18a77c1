"""Times the review page in Chromium: from a batch's last verdict to the next batch's pictures.

    python benchmarks/review_page.py [CASE ...]

The candidates are made up, and the recordings are noise. Chromium must be on the PATH.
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
from made_up_search import PER_RECORDING, write_search

BATCHES = 10
# The candidates, and their recordings' format, rate, channels and seconds.
CASES = {
    "small": (10_000, "wav", 48_000, 1, 600),
    "large": (100_000, "wav", 48_000, 1, 600),
    "ultrasound": (100_000, "wav", 384_000, 1, 600),
    "flac": (100_000, "flac", 48_000, 2, 3600),
    "mp3": (100_000, "mp3", 48_000, 2, 3600),
}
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


def measure(folder: Path, case: str, page: Page) -> list[object]:
    candidates, suffix, rate, channels, seconds = CASES[case]
    recordings = [folder / f"{n}.{suffix}" for n in range(candidates // PER_RECORDING)]
    second = np.random.default_rng(0).normal(0, 0.1, (rate, channels))
    with soundfile.SoundFile(recordings[0], "w", rate, channels) as file:
        for _ in range(seconds):
            file.write(second)
    for path in recordings[1:]:
        path.hardlink_to(recordings[0])
    write_search(
        result := folder / "season.csv", candidates, recordings, seconds=seconds, rate=rate
    )
    reviewing = Reviewing(Review(result, real_time=True), result.name, list)
    server = PageServer("review.html", reviewing.routes())
    threading.Thread(target=server.run, daemon=True).start()
    page.goto(server.address)
    rows = judge_batches(page)
    server.stop()
    figures = (rows[:, 0].max(), *np.median(rows, axis=0))
    return [case, *(f"{figure:.2f}" for figure in figures)]


def main() -> None:
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for case in sys.argv[1:] or CASES:
            with TemporaryDirectory() as name:
                page = browser.new_page(viewport={"width": 1440, "height": 860})
                rows.append(measure(Path(name), case, page))
    header = ["Case", "Longest wait", "Median wait", "Server CPU", "Browser CPU"]
    print_table("The next batch, in seconds", header, rows)


if __name__ == "__main__":
    main()
