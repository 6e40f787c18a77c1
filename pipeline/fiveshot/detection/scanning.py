"""Runs any method over one recording, and keeps the scores that are worth decoding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fiveshot.audio.samples import Audio
from fiveshot.core import stopping
from fiveshot.core.intervals import lengths
from fiveshot.core.progress import Advance, ignore
from fiveshot.detection.events import LOWEST_SCORE, Events
from fiveshot.detection.method import LONGEST_STEP_SAMPLES, Method, SharesWork, Target


def scan(method: Method, target: Target, audio: Audio, start: float = 0) -> Events:
    """The scores from `start` seconds on."""
    return scan_together(method, [target], audio, [start])[0]


def scan_together(
    method: Method,
    targets: Sequence[Target],
    audio: Audio,
    starts: Sequence[float],
    on_share: Advance = ignore,
) -> list[Events]:
    """Each target's scores. They keep abreast, so that the audio is decoded once for all.

    `on_share` is told each further share of the whole.
    """
    if len(targets) > 1:
        audio.remember(2 * LONGEST_STEP_SAMPLES)
    if isinstance(method, SharesWork):
        scans = method.scan_each(targets, audio, starts)
    else:
        scans = [method.scan(t, audio, start) for t, start in zip(targets, starts, strict=True)]
    blocks: list[list[Events]] = [[] for _ in targets]
    reached, told = np.array(starts, float), 0.0
    while np.isfinite(reached).any():
        stopping.check()
        last = int(reached.argmin())
        block, reached[last] = next(scans[last], (None, np.inf))
        if block is not None:
            blocks[last].append(_worth_keeping(block, starts[last], audio.seconds))
        share = float(reached.clip(max=audio.seconds).mean() / audio.seconds)
        on_share(share - told)
        told = share
    return [Events.join(blocks.pop(0)) for _ in targets]


def _worth_keeping(block: Events, start: float, end: float) -> Events:
    block = replace(block, times=block.times.clip(0, end))
    is_inside = (block.middles > start) & (lengths(block.times) > 0)
    kept = block[is_inside & (block.scores >= LOWEST_SCORE)]
    return replace(kept, times=kept.times.clip(min=start))
