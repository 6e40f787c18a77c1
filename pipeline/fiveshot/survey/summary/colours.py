"""Colours that never repeat."""

from colorsys import hls_to_rgb

from matplotlib.colors import to_hex

# Okabe and Ito's, which people with colour blindness can tell apart.
SAFE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GOLDEN_TURN = 0.381966
LIGHTNESSES = (0.3, 0.45, 0.62)


def distinct_colours(count: int) -> list[str]:
    if count <= len(SAFE_COLOURS):
        return list(SAFE_COLOURS[:count])
    return [
        to_hex(hls_to_rgb((0.57 + number * GOLDEN_TURN) % 1, LIGHTNESSES[number % 3], 0.75))
        for number in range(count)
    ]
