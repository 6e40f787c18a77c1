"""Tells the person what is worth doing next, and when to stop."""

from typing import Literal, NamedTuple

from fiveshot.review.standing import Standing

FIRST_LESSON, GOOD_PRECISION = 30, 0.8


class Advice(NamedTuple):
    step: Literal["teach", "sample", "stop"]
    text: str


def advise(standing: Standing, sounds: list[int]) -> Advice:
    table = standing.candidates
    is_open = (table["Verdict"] == "") & table["Label"].cat.codes.isin(sounds)
    if not is_open.any():
        return Advice("stop", "Every candidate has a verdict.")
    taught, unjudged = standing.teaching["Sound"].value_counts(), table["Label"].cat.codes[is_open]
    wanted = sum(
        min(max(0, FIRST_LESSON - int(taught.get(sound, 0))), left)
        for sound, left in unjudged.value_counts().items()
    )
    precision = standing.precision(sounds)
    if wanted and not precision:
        return Advice("teach", f"Give {wanted} more yes or no; the first verdicts teach most.")
    if not (is_open & table["IsEvent"]).any():
        return Advice("stop", "Every detection has a verdict. More teaching may find missed calls.")
    if not precision:
        return Advice("sample", "Now judge the random sample, to measure the precision.")
    if precision.high < GOOD_PRECISION:
        return Advice("teach", f"The {precision} is low. More teaching usually raises it.")
    if not precision.is_enough:
        return Advice("sample", "Judge more of the random sample, to narrow the interval.")
    return Advice("stop", f"You can stop, and report {precision}.")
