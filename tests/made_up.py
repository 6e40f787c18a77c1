"""A stored search of made-up candidates, and a person who knows which of them are calls."""

import numpy as np
import pandas as pd

from fiveshot import Review
from made_up_search import write_search

KEY = ["Audiofilename", "Starttime"]


class MadeUp:
    def __init__(self, folder, count=600, **options):
        self.result, self.table = folder / "season.csv", folder / "season.verdicts.csv"
        recordings = options.pop("recordings", [folder / f"{name}.wav" for name in "abc"])
        self.truth = write_search(self.result, count, recordings, **options)
        self.review = Review(self.result)

    def are_calls(self, rows):
        calls = pd.MultiIndex.from_frame(self.truth.loc[self.truth["IsCall"], KEY])
        return pd.MultiIndex.from_frame(rows[KEY]).isin(calls)

    def answer(self, rows):
        told = rows.assign(Verdict=np.where(self.are_calls(rows), "yes", "no"))
        self.review.tell(told)
        return told

    def teach(self, count, label=None):
        return pd.concat(self.answer(self.review.ask(10, label)) for _ in range(count // 10))

    def f_measure(self, events):
        return 2 * self.are_calls(events).sum() / (len(events) + self.truth["IsCall"].sum())


def verdicts_of(review):
    table = review.candidates()
    judged = table[table["Verdict"] != ""]
    return sorted(judged[[*KEY, "Endtime", "Verdict", "Purpose"]].round(4).itertuples(False, None))
