"""Draws the pictures of the synthetic sample: sample.png, review.png and activity.png.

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

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
TIMES = ["Starttime", "Endtime"]
COMMANDS = (
    "sample",
    "detect sample/night.wav --shots sample/shots.csv -o night.csv --plot plot.png",
    "detect sample/season --shots sample/season_shots.csv -o season.csv --summary summary",
)


def save(picture: Image.Image, name: str) -> None:
    # A palette makes the file a third of the size.
    small = picture.convert("RGB").quantize(
        method=Image.Quantize.MAXCOVERAGE, kmeans=10, dither=Image.Dither.NONE
    )
    small.save(Path(__file__).with_name(name), optimize=True)


def judged(asked: pd.DataFrame, calls: pd.DataFrame) -> pd.DataFrame:
    overlaps = iou(asked[TIMES].to_numpy()[:, None], calls[TIMES].to_numpy())
    is_there = asked["Audiofilename"].to_numpy()[:, None] == calls["Audiofilename"].to_numpy()
    return asked.assign(
        Verdict=np.where((is_there & (overlaps > MIN_IOU)).any(axis=1), "yes", "no")
    )


with TemporaryDirectory() as name, sync_playwright() as playwright:
    folder = Path(name)
    for command in COMMANDS:
        subprocess.run([sys.executable, "-m", "fiveshot", *command.split()], cwd=folder, check=True)
    save(Image.open(folder / "plot.png"), "sample.png")
    review = Review(folder / "season.csv", real_time=True)
    calls = pd.read_csv(folder / "sample/season_calls.csv")
    for _ in range(5):
        review.tell(judged(review.ask(BATCH), calls))
    review.tell(judged(review.sample(5 * BATCH), calls))
    review.save()
    save(Image.open(folder / "summary/activity.png"), "activity.png")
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
    save(Image.open(io.BytesIO(page.screenshot())), "review.png")
