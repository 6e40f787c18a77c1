"""One-to-one matching of predictions to reference events, as the official scorer does it."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fiveshot.core.arrays import Flags, Floats, Intervals
from fiveshot.core.intervals import iou, matching_pairs

MIN_IOU = 0.3


def matched(predictions: Intervals, references: Intervals) -> tuple[Flags, Flags]:
    """Which predictions and which references a largest matching uses.

    mir_eval takes a dense matrix, so it is given one group of competing events at a time.
    """
    # Loading it takes half a second, which most searches need not pay.
    from mir_eval.util import match_events

    hit, found = np.zeros(len(predictions), bool), np.zeros(len(references), bool)
    prediction, reference = matching_pairs(predictions, references, MIN_IOU)
    size = len(predictions) + len(references)
    graph = coo_array((np.ones(len(prediction)), (prediction, len(hit) + reference)), (size, size))
    group = connected_components(graph, directed=False)[1][prediction]
    order = np.argsort(group, kind="stable")
    for pairs in np.split(order, np.flatnonzero(np.diff(group[order])) + 1):
        rivals, targets = np.unique(prediction[pairs]), np.unique(reference[pairs])
        if len(pairs) <= 1:
            hit[rivals] = found[targets] = True
            continue
        for i, j in match_events(references[targets], predictions[rivals], 0.5, _ineligible):
            found[targets[i]] = hit[rivals[j]] = True
    return hit, found


def _ineligible(references: Intervals, predictions: Intervals) -> Floats:
    # Not 1 - IoU against a window: that test is inclusive, and the challenge's is strict.
    return np.where(iou(references[:, None], predictions) > MIN_IOU, 0.0, 1.0)
