"""Runs any method over one recording, and keeps the scores that are worth decoding."""

from dataclasses import replace

from fiveshot.audio.samples import Audio
from fiveshot.core import stopping
from fiveshot.core.intervals import lengths
from fiveshot.core.progress import Advance, ignore
from fiveshot.detection.events import LOWEST_SCORE, Events
from fiveshot.detection.method import Method, Target


def scan(
    method: Method, target: Target, audio: Audio, start: float = 0, on_share: Advance = ignore
) -> Events:
    """The scores from `start` seconds on. `on_share` is told each further share of the audio."""
    blocks, reached = [], 0.0
    for block in method.scan(target, audio, start):
        stopping.check()
        block = replace(block, times=block.times.clip(0, audio.seconds))
        is_inside = (block.middles > start) & (lengths(block.times) > 0)
        blocks.append(block[is_inside & (block.scores >= LOWEST_SCORE)])
        share = block.times.max(initial=0) / audio.seconds
        on_share(max(0, share - reached))
        reached = max(share, reached)
    on_share(1 - reached)
    scores = Events.join(blocks)
    return replace(scores, times=scores.times.clip(min=start))
