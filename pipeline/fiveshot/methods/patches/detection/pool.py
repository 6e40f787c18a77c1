"""The embedded examples of any number of recordings, and the windows that negatives come from."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from fiveshot.audio.samples import Audio
from fiveshot.audio.source import opened
from fiveshot.core.arrays import Floats, Integers
from fiveshot.detection.examples import Examples, Marked
from fiveshot.methods.patches.detection.sampling import in_surroundings
from fiveshot.methods.patches.detection.windows import EmbeddedWindows


class WindowPool:
    """Numbers the windows of all the recordings as if they were one. A clip adds none."""

    def __init__(
        self,
        examples: Examples,
        windows_of: Callable[[Audio], EmbeddedWindows],
        most_per_span: int,
    ) -> None:
        self._windows_of = windows_of
        self.shots: list[Tensor] = []
        """(windows, size) for each positive."""
        self.rejected: list[Tensor] = []
        """The same for each marked negative."""
        self._recordings: list[tuple[Marked, range]] = []
        self.count, in_gaps = 0, [np.empty(0, int)]
        for marked, audio in in_surroundings(examples):
            windows = windows_of(audio)
            self.shots += [windows.covering(a, b, most_per_span) for a, b in marked.positives]
            self.rejected += [windows.covering(a, b, most_per_span) for a, b in marked.negatives]
            if not marked.is_clip:
                if marked.complete:
                    in_gaps.append(self.count + windows.grid.in_gaps(marked))
                self._recordings.append((marked, range(self.count, self.count + windows.count)))
                self.count += windows.count
        self.in_gaps = np.concatenate(in_gaps)
        """The windows that are known to hold no call."""

    def embed(self, numbers: Integers) -> tuple[Tensor, Floats]:
        """These windows' embeddings, (windows, size), and their mean levels."""
        # In time order, so that each recording is opened once and read forwards.
        ordered, positions = np.unique(numbers, return_inverse=True)
        embeddings, levels = [], []
        for marked, own in self._recordings:
            if len(wanted := ordered[(own.start <= ordered) & (ordered < own.stop)]):
                with opened(marked.source) as audio:
                    windows = self._windows_of(audio)
                    for patches in windows.patches(windows.grid.first_frames(wanted - own.start)):
                        embeddings.append(windows.embed(patches))
                        levels.append(patches.mean(axis=(1, 2)))
        return torch.cat(embeddings)[positions], np.concatenate(levels)[positions]
