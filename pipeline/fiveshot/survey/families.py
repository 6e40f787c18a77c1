"""Which competing labels are alike enough to be heard on one scale, and in one pass."""

import numpy as np

from fiveshot.detection.examples import Examples
from fiveshot.survey.competition import share_frequencies

# Within a family, typical lengths and top frequencies differ by at most these factors.
LENGTH_RATIO, PITCH_RATIO = 2, 2
# Each drawn band fills at least this share of the one that spans them all.
OWN_BAND_SHARE = 0.5


def families(
    examples: dict[str, Examples], bands_hz: dict[str, tuple[float, float]]
) -> list[list[str]]:
    """Groups of two labels or more. `bands_hz` is what each label's typical shot fills."""
    seconds = {label: float(np.median(own.shot_seconds)) for label, own in examples.items()}

    def belongs(label: str, family: list[str]) -> bool:
        tops = [bands_hz[member][1] for member in (*family, label)]
        return (
            seconds[label] <= LENGTH_RATIO * seconds[family[0]]
            and max(tops) <= PITCH_RATIO * min(tops)
            and all(share_frequencies(bands_hz[label], bands_hz[other]) for other in family)
            and _are_drawn_alike([examples[member] for member in (*family, label)])
        )

    groups: list[list[str]] = []
    for label in sorted(examples, key=seconds.__getitem__):
        if family := next((group for group in groups if belongs(label, group)), None):
            family.append(label)
        else:
            groups.append([label])
    return [group for group in groups if len(group) > 1]


def _are_drawn_alike(family: list[Examples]) -> bool:
    """A person who drew a narrow band wants what lies beside it ignored."""
    drawn = [own.band_hz[1] - own.band_hz[0] for own in family if own.band_hz]
    if not (whole := Examples.pooled(family).band_hz):
        return not drawn
    return min(drawn) >= OWN_BAND_SHARE * (whole[1] - whole[0])
