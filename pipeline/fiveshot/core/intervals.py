"""Arithmetic on time intervals."""

import numpy as np
from numpy.typing import ArrayLike

from fiveshot.core.arrays import Flags, Floats, Integers, Intervals


def as_intervals(pairs: ArrayLike) -> Intervals:
    """(start, end) pairs as an array in onset order. Equal onsets keep their order."""
    intervals = np.asarray(pairs, dtype=np.float64).reshape(-1, 2)
    return intervals[np.argsort(intervals[:, 0], kind="stable")]


def lengths(intervals: Floats) -> Floats:
    return intervals[:, 1] - intervals[:, 0]


def iou(first: Intervals, second: Intervals) -> Floats:
    """Intersection over union, with broadcasting; negative for a pair that does not meet."""
    starts, ends = first[..., 0], first[..., 1]
    shared = np.minimum(ends, second[..., 1]) - np.maximum(starts, second[..., 0])
    spanned = np.maximum(ends, second[..., 1]) - np.minimum(starts, second[..., 0])
    return np.divide(shared, spanned, out=np.zeros_like(shared), where=spanned > 0)


def run_starts(intervals: Floats, gap: float = 0) -> Flags:
    """Which of these intervals, in onset order, start more than `gap` after all before them end."""
    reached = np.maximum.accumulate(intervals[:, 1])
    return np.r_[True, intervals[1:, 0] > reached[:-1] + gap][: len(intervals)]


def union(intervals: Intervals) -> Intervals:
    ordered = as_intervals(intervals)
    firsts = np.flatnonzero(run_starts(ordered))
    return np.c_[ordered[firsts, 0], np.maximum.reduceat(ordered[:, 1], firsts)]


def gaps(intervals: Intervals, until: float) -> Intervals:
    """The stretches from 0 to `until` that no interval covers."""
    between = np.r_[0, union(intervals).ravel(), until].clip(0, until).reshape(-1, 2)
    return between[lengths(between) > 0]


def overlaps(intervals: Floats, others: Intervals) -> Flags:
    """Which intervals share time with any of the others."""
    covered = union(others)
    begun = np.searchsorted(covered[:, 0], intervals[:, 1], side="left")
    ended = np.searchsorted(covered[:, 1], intervals[:, 0], side="right")
    return begun > ended


def no_intervals() -> Intervals:
    return np.empty((0, 2))


def matching_pairs(
    predictions: Intervals, references: Intervals, min_iou: float
) -> tuple[Integers, Integers]:
    """Every pair above the IoU limit. A prediction can start only so far before its partner."""
    order = np.argsort(predictions[:, 0])
    starts = predictions[order, 0]
    firsts = np.searchsorted(starts, references[:, 0] - lengths(references) / min_iou)
    counts = np.searchsorted(starts, references[:, 1]) - firsts
    reference = np.repeat(np.arange(len(references)), counts)
    prediction = order[np.arange(len(reference)) + (firsts - counts.cumsum() + counts)[reference]]
    is_eligible = iou(predictions[prediction], references[reference]) > min_iou
    return prediction[is_eligible], reference[is_eligible]
