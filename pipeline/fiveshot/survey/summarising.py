"""Hands a search to `summary`, which knows only plain tables."""

import pandas as pd

from fiveshot.survey.results import zone_of
from fiveshot.survey.search import Entry, Search
from fiveshot.survey.summary import inputs
from fiveshot.survey.summary.files import render_summary


def summary_files(
    search: Search,
    events: pd.DataFrame,
    threshold: float,
    verdicts: int,
    checked: dict[str, inputs.Precision],
) -> dict[str, bytes]:
    examples = {label: len(target.shot_seconds) for label, target in search.target.targets.items()}
    about = inputs.Search(
        search.target.model_name, threshold, examples, search.root.name, verdicts, checked
    )
    recordings = [_recording(entry) for entry in search.entries]
    return render_summary(recordings, events, search.shots, about, zone_of(search))


def _recording(entry: Entry) -> inputs.Recording:
    if not entry.findings:
        return inputs.Recording(entry.name, entry.start, None, False, entry.problem)
    facts = entry.findings.facts
    note, unheard = "; ".join(facts["Notices"]), tuple(facts["Unheard"])
    # A search that an earlier release stored does not say.
    lost = facts.get("LostSeconds", 0)
    return inputs.Recording(entry.name, entry.start, facts["Seconds"], True, note, unheard, lost)
