"""Whether a verdict is about today's sound. A result's name may be used again for another."""

import hashlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from fiveshot.core.arrays import Flags, Integers
from fiveshot.core.errors import InputError
from fiveshot.review.verdict_table import VerdictTable
from fiveshot.survey.target_file import TargetFile
from fiveshot.tables.labels import UNLABELLED
from fiveshot.tables.names import key

SHOTS_NAMED = 5
NOWHERE = -1


def short_id(text: str, letters: int) -> str:
    """Only consonants, which no spreadsheet takes for a number, a date or a word."""
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:letters]
    return digest.translate(str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv"))


def _words(target: TargetFile) -> dict[str, list[str]]:
    """For each label, a word for each of its shots."""
    ids = defaultdict(list)
    for label, name, start in target.shots[["Label", "Name", "Starttime"]].itertuples(index=False):
        ids[label].append(short_id(f"{Path(name).stem} {start:.3f}", 5))
    return ids


def sounds_meant(rows: pd.DataFrame, target: TargetFile) -> Integers:
    """The number of the label that each verdict is about, or NOWHERE if it is about another sound.

    A label is the same sound as long as it keeps one of its shots, whatever it is called by then.
    """
    ids = _words(target)

    def meant(label: str, shots_id: str) -> int:
        given = set(shots_id.split())
        same = [own for own in target.targets if not given or given.intersection(ids[own])]
        named = [own for own in same if key(own or UNLABELLED) == key(label or UNLABELLED)]
        if not named and len(same) == 1 and (given or key(label) in ("", UNLABELLED)):
            named = same
        return list(target.targets).index(named[0]) if named else NOWHERE

    pairs = list(zip(rows["Label"], rows["ShotsId"], strict=True))
    answers = {pair: meant(*pair) for pair in set(pairs)}
    return np.array([answers[pair] for pair in pairs], int)


def shots_ids(target: TargetFile) -> dict[str, str]:
    """What a verdict on each label has in its ShotsId."""
    return {label: " ".join(ids[:SHOTS_NAMED]) for label, ids in _words(target).items()}


def refuse_other_shots(table: VerdictTable, target: TargetFile) -> None:
    rows = table.read()
    if count := (_are_doubtful(rows, target) & (rows["Verdict"] != "")).sum():
        raise InputError(
            f"{table.path}: holds {count} verdicts from a search with other shots. For another"
            f" sound choose another output; for the same one give `detect` --verdicts {table.path}"
        )


def adopt(table: VerdictTable, target: TargetFile) -> None:
    """Take the person's word that the verdicts from other shots are about this sound."""
    ids = {key(label): own for label, own in shots_ids(target).items()}
    with table.locked():
        if (is_doubtful := _are_doubtful(rows := table.read().copy(), target)).any():
            rows.loc[is_doubtful, "ShotsId"] = rows["Label"][is_doubtful].map(key).map(ids)
            table.write(rows)


def _are_doubtful(rows: pd.DataFrame, target: TargetFile) -> Flags:
    """A label that is still there, but with none of its shots, may be the same sound or not."""
    is_lost = sounds_meant(rows, target) == NOWHERE
    return np.asarray(is_lost & rows["Label"].map(key).isin(set(map(key, target.targets))))
