"""Draws docs/review.png: the review page on the synthetic sample season, part of the way through.

The verdicts come from the season's own table of calls. Chromium must be on the PATH.
"""

import io
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from fiveshot.core.intervals import iou
from fiveshot.detection.matching import MIN_IOU
from fiveshot.review.page.reviewing import BATCH, Reviewing
from fiveshot.review.page.server import PageServer
from fiveshot.review.review import Review
from fiveshot.simulation.season import write_season

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
TIMES = ["Starttime", "Endtime"]


def judged(asked: pd.DataFrame, calls: pd.DataFrame) -> pd.DataFrame:
    overlaps = iou(asked[TIMES].to_numpy()[:, None], calls[TIMES].to_numpy())
    is_there = asked["Audiofilename"].to_numpy()[:, None] == calls["Audiofilename"].to_numpy()
    return asked.assign(
        Verdict=np.where((is_there & (overlaps > MIN_IOU)).any(axis=1), "yes", "no")
    )


with TemporaryDirectory() as name, sync_playwright() as playwright:
    write_season(folder := Path(name))
    detect = ["detect", "season", "--shots", "season_shots.csv", "-o", "season.csv"]
    subprocess.run([sys.executable, "-m", "fiveshot", *detect], cwd=folder, check=True)
    review = Review(folder / "season.csv", real_time=True)
    calls = pd.read_csv(folder / "season_calls.csv")
    for _ in range(5):
        review.tell(judged(review.ask(BATCH), calls))
    review.tell(judged(review.sample(5 * BATCH), calls))
    verdicts = judged(review.ask(BATCH), calls)["Verdict"][:4]

    server = PageServer("review.html", Reviewing(review, "season.csv", list).routes())
    threading.Thread(target=server.run, daemon=True).start()
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
    page = browser.new_page(viewport={"width": 1400, "height": 820})
    page.goto(server.address)
    expect(page.locator(".field img:visible")).to_have_count(BATCH + 5, timeout=60_000)
    for verdict in verdicts:
        page.keyboard.press(verdict[0])
    expect(page.locator("#verdicts")).to_have_text(f"{10 * BATCH + 4} verdicts", timeout=60_000)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # A palette makes the file a third of the size.
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=10, dither=Image.Dither.NONE).save(
        Path(__file__).with_name("review.png"), optimize=True
    )
