"""Tells the person what is worth doing next, and when to stop."""

from typing import Literal, NamedTuple

from fiveshot.review.standing import Standing

FIRST_LESSON, GOOD_PRECISION = 30, 0.8
# Teaching pays for as long as this many verdicts change more than this share of the events.
LATEST_VERDICTS, SETTLED_SHARE = 10, 0.1


class Advice(NamedTuple):
    step: Literal["teach", "sample", "stop"]
    text: str


def advise(standing: Standing, sounds: list[int]) -> Advice:
    table, precision = standing.candidates, standing.precision(sounds)
    sound_of = table["Label"].cat.codes
    is_open = (table["Verdict"] == "") & sound_of.isin(sounds)
    if not is_open.any():
        return Advice("stop", "Every candidate has a verdict.")
    if not precision and (advice := _more_teaching(standing, sound_of[is_open].unique().tolist())):
        return advice
    if not (is_open & table["IsEvent"]).any():
        return Advice("stop", "Every detection has a verdict. More teaching may find missed calls.")
    if not precision:
        return Advice("sample", "Now judge the random sample, to measure the precision.")
    if precision.high < GOOD_PRECISION:
        return Advice("teach", f"The {precision} is low. More teaching usually raises it.")
    if not precision.is_enough:
        return Advice("sample", "Judge more of the random sample, to narrow the interval.")
    return Advice("stop", f"You can stop, and report {precision}.")


def _more_teaching(standing: Standing, sounds: list[int]) -> Advice | None:
    given = standing.teaching["Sound"].value_counts()
    if wanted := sum(max(0, FIRST_LESSON - int(given.get(sound, 0))) for sound in sounds):
        return Advice("teach", f"Give {wanted} more yes or no; the first verdicts teach most.")
    if (share := standing.turnover(sounds, LATEST_VERDICTS)) > SETTLED_SHARE:
        changed = f"changed {share:.0%} of the detections"
        return Advice("teach", f"Go on: the last {LATEST_VERDICTS} verdicts {changed}.")
    return None
