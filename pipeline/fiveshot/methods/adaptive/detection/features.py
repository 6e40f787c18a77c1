"""One short vector for each event, which tells what sounds alike, here and in review."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize

from fiveshot.core.arrays import Floats
from fiveshot.methods.adaptive.network.frame_encoder import Frames
from fiveshot.methods.adaptive.network.support import event_frames

SIZE = 256
POOLED_CHANNELS = 48
LENGTH_WEIGHT = 0.3


def describe(frames: Frames, spans: Floats, lengths: Floats) -> Floats:
    """(events, SIZE), from the rows (events, 2) that each spans: its whole, thirds and length."""
    edges = np.linspace(spans[:, 0], spans[:, 1], 4, axis=1).round().astype(int)
    first = edges[:, :-1].clip(0, len(frames) - 1)
    last = edges[:, 1:].clip(first + 1, len(frames))
    bounds = torch.from_numpy(np.c_[first.ravel(), last.ravel()])
    counts, embeddings = bounds[:, 1] - bounds[:, 0], frames.embeddings.cpu()
    means = embedding_bag(event_frames(bounds)[0], embeddings, counts.cumsum(0) - counts)
    thirds = means.view(*first.shape, embeddings.shape[1])
    views = [thirds.mean(1), thirds.flatten(1), thirds[..., -POOLED_CHANNELS:].flatten(1)]
    joined = torch.cat([normalize(view, dim=1) for view in views], dim=1) / len(views) ** 0.5
    shortened = joined.numpy() @ _projection(joined.shape[1])
    return np.column_stack([shortened, LENGTH_WEIGHT * np.log(lengths)]).astype(np.float16)


def describe_each(events: Sequence[Frames]) -> Floats:
    """(events, SIZE), for events that were encoded apart."""
    if not events:
        return np.empty((0, SIZE), np.float16)
    rows = np.cumsum([0, *map(len, events)])
    return describe(Frames.join(events), np.c_[rows[:-1], rows[1:]], np.diff(rows).astype(float))


def nearest_distances(features: Floats, others: Floats) -> Floats:
    """(events,): how far each is from the nearest of the others."""
    first, second = (torch.tensor(side, dtype=torch.float32) for side in (features, others))
    return torch.cdist(first, second).amin(1).numpy()


@cache
def _projection(size: int) -> Floats:
    """Random signs keep distances. The legacy generator's stream never changes."""
    signs = np.random.RandomState(0).choice([-1, 1], (size, SIZE - 1))
    projection: Floats = (signs / (SIZE - 1) ** 0.5).astype(np.float32)
    return projection
