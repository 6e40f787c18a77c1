"""Stores each speech recording's spectrogram, and lists every word with its reader's role."""

import pandas as pd

from fiveshot.challenge.data.layout import is_visible
from fiveshot.core.errors import InputError
from fiveshot.core.outputs import write_text
from fiveshot.core.parallel import map_files
from fiveshot.keywords.speech import Reading, read_corpus
from fiveshot.keywords.words import FEATURES, assign_roles
from fiveshot.methods.patches.front_end.store import write_spectrogram
from project import stage


def extract(item: tuple[str, Reading]) -> None:
    name, reading = item
    with reading.audio(FEATURES.rate) as audio:
        write_spectrogram(stage.DATA / "features" / f"{name}.h5", audio, FEATURES)


def main() -> None:
    corpora = {}
    for folder in filter(is_visible, sorted((stage.DATA / "raw").glob("*/"))):
        found = read_corpus(folder)
        corpora[folder.name] = [r for r in found if r.has_audio and len(r.words)]
        print(f"{folder.name}: {len(corpora[folder.name])} of {len(found)} have audio and words")
    train_on = stage.param("data", "train_on")
    if missing := [name for name in train_on if not corpora.get(name)]:
        raise InputError(
            f"{stage.origin('data', 'train_on')}: no recordings of {', '.join(missing)};"
            f" the source has {', '.join(corpora) or 'no folders'}"
        )
    work, tables = [], []
    for corpus, readings in corpora.items():
        readers = [reading.reader for reading in readings] if corpus in train_on else []
        roles = assign_roles(readers, stage.param("seed"))
        for reading in readings:
            name, role = f"{corpus}/{reading.name}", roles.get(reading.reader, "transfer")
            work.append((name, reading))
            about = {"corpus": corpus, "reader": reading.reader, "role": role, "recording": name}
            tables.append(reading.words.assign(**about))
    map_files(extract, work, "Extracting log-mel", stage.workers().jobs)
    write_text(stage.DATA / "words.csv", pd.concat(tables).to_csv(index=False))


if __name__ == "__main__":
    stage.run(main)
