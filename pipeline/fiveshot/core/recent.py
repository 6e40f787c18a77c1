"""Random access to an array that is too long to hold, and too costly to work out twice."""

import math
from collections import OrderedDict
from collections.abc import Callable
from itertools import groupby

import numpy as np

from fiveshot.core.arrays import Floats


class RecentBlocks:
    """Reads whole blocks of `size` rows, and remembers the `most` that were used last."""

    def __init__(self, rows: int, size: int, most: int) -> None:
        self._rows, self._size, self._most = rows, size, most
        self._blocks: OrderedDict[int, Floats] = OrderedDict()

    def read(self, first: int, last: int, source: Callable[[int, int], Floats]) -> Floats:
        """`source` is not kept, so that its owner is freed at once and not by the collector."""
        size, blocks = self._size, self._blocks
        numbers = range(first // size, math.ceil(last / size))
        for is_known, group in groupby(numbers, blocks.__contains__):
            if not is_known:
                run = list(group)
                rows = source(run[0] * size, min(self._rows, (run[-1] + 1) * size))
                blocks.update({n: rows[i * size :][:size] for i, n in enumerate(run)})
        for number in numbers:
            blocks.move_to_end(number)
        parts = [blocks[n][max(0, first - n * size) : last - n * size] for n in numbers]
        while len(blocks) > self._most:
            blocks.popitem(last=False)
        return np.concatenate(parts)
