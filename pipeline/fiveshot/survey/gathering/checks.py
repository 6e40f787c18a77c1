"""Holds each mark against its recording, and leaves out those that cannot be examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fiveshot.audio.file import AudioFile
from fiveshot.audio.samples import BLOCK_SAMPLES, Audio
from fiveshot.audio.source import OnDisk, Source, opened
from fiveshot.core.errors import InputError
from fiveshot.core.limits import END_TOLERANCE_SECONDS, LONGEST_SHOT_SECONDS, SHORTEST_SHOT_SECONDS
from fiveshot.survey.gathering.omissions import Omissions
from fiveshot.tables.mark import Mark
from fiveshot.tables.verdicts import Verdict

# With more of a table's rows past the end than this, it is of another recording, or in other units.
LARGEST_SHARE_PAST_END = 0.25
# Calls of one kind vary tenfold in length, so it takes a wider gap to set a shot apart.
ODD_LENGTH_RATIO = 15


@dataclass(frozen=True)
class Shot:
    source: Source
    mark: Mark
    table: str = ""
    """Empty for a clip."""


def in_their_recordings(shots: list[Shot], omissions: Omissions) -> Iterator[Shot]:
    """The usable shots, in real time and frequency. Each recording is opened once."""
    by_source: dict[Source, list[Shot]] = defaultdict(list)
    for shot in shots:
        by_source[shot.source].append(shot)
    past_end: dict[str, list[str]] = defaultdict(list)
    for source, own in by_source.items():
        try:
            context = opened(source)
        except InputError as error:
            for _ in own:
                omissions.add("in recordings that cannot be read", str(error))
            continue
        with context as audio:
            is_whole = not (isinstance(audio, AudioFile) and audio.is_cut_off)
            is_mono = getattr(audio, "channels", 1) == 1
            if is_mono and isinstance(source, OnDisk):
                source = OnDisk(source.path)
            for shot in own:
                _refuse_doubtful_unit(shot, audio)
                mark = _in_real_time(shot.mark, audio)
                if not (fault := _fault(mark, audio)):
                    yield Shot(source, replace(mark, channel=None) if is_mono else mark, shot.table)
                    continue
                cause = f"{describe(shot.mark)} {fault[1]}"
                omissions.add(fault[0], cause)
                if fault[0] == "past the end" and is_whole:
                    past_end[shot.table].append(cause)
    sizes = Counter(shot.table for shot in shots)
    for table, causes in past_end.items():
        if len(causes) > LARGEST_SHARE_PAST_END * sizes[table]:
            raise InputError(causes[0])


def describe(mark: Mark) -> str:
    unit = "samples" if mark.is_in_samples else "s"
    return f"{mark.place}: the shot from {mark.start:g} to {mark.end:g} {unit}"


def _refuse_doubtful_unit(shot: Shot, audio: Audio) -> None:
    band = shot.mark.band_hz
    if band and shot.mark.band_may_be_khz and 1000 * band[1] <= audio.rate / audio.expansion / 2:
        raise InputError(
            f"{shot.mark.place}: the band from {band[0]:g} to {band[1]:g} could be in Hz or kHz;"
            " give --frequency-unit hz or --frequency-unit khz"
        )


def _in_real_time(mark: Mark, audio: Audio) -> Mark:
    band = mark.band_hz and (mark.band_hz[0] * audio.expansion, mark.band_hz[1] * audio.expansion)
    per_second = audio.rate if mark.is_in_samples else audio.expansion
    start, end = mark.start / per_second, mark.end / per_second
    return replace(mark, start=start, end=end, is_in_samples=False, band_hz=band)


def _fault(mark: Mark, audio: Audio) -> tuple[str, str] | None:
    """The reason for leaving it out, as it is counted and as it is explained."""
    if mark.verdict is Verdict.UNSURE:
        return None
    seconds = round(mark.end - mark.start, 9)
    if seconds == 0:
        return "without length", "marks a point, and a shot needs a start and a later end"
    if mark.start >= audio.seconds or mark.end > audio.seconds + END_TOLERANCE_SECONDS:
        lasts = audio.seconds * audio.expansion
        return "past the end", f"is past the end of {audio.name}, which lasts {lasts:g} s"
    if seconds < SHORTEST_SHOT_SECONDS or (
        seconds > LONGEST_SHOT_SECONDS and mark.verdict is Verdict.YES
    ):
        limits = f"{SHORTEST_SHOT_SECONDS * 1000:g} ms to {LONGEST_SHOT_SECONDS} s"
        return "too short or too long", f"does not last {limits}"
    if mark.verdict is Verdict.NO:
        return None
    if mark.band_hz and mark.band_hz[0] >= audio.rate / 2:
        low, high, top = (hz / audio.expansion for hz in (*mark.band_hz, audio.rate / 2))
        return "above the recording's frequencies", (
            f"has a band from {low:g} to {high:g} Hz, which is not in {audio.name}, which reaches"
            f" {top:g} Hz"
        )
    if not _is_sounding(audio, mark):
        return "digitally silent", f"is digitally silent in {audio.name}"
    return None


def _is_sounding(audio: Audio, mark: Mark) -> bool:
    first, last = int(mark.start * audio.rate), math.ceil(mark.end * audio.rate)
    starts = range(first, last, BLOCK_SAMPLES)
    return any(audio.read(at, min(at + BLOCK_SAMPLES, last)).any() for at in starts)


def usual_lengths(seconds: list[float]) -> tuple[float, float]:
    """The shortest and longest of the run of lengths that holds at least two thirds of them."""
    ordered = np.sort(seconds)
    breaks = np.flatnonzero(ordered[1:] > ODD_LENGTH_RATIO * ordered[:-1]) + 1
    largest = max(np.split(ordered, breaks), key=len)
    usual = largest if 3 * len(largest) >= 2 * len(ordered) else ordered
    return float(usual[0]), float(usual[-1])
