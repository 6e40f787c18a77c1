import numpy as np
import pandas as pd

from fiveshot.challenge.scoring.measure import count_events
from fiveshot.core.labelled import ClassEvents


def times(events):
    if isinstance(events, pd.DataFrame):
        return events[["Starttime", "Endtime"]].to_numpy(float)
    return np.asarray(events, float)[:, :2]


def f_measure(events, truth):
    reference = ClassEvents(np.asarray(truth, float), np.empty((0, 2)))
    return count_events(times(events), reference).f_measure
