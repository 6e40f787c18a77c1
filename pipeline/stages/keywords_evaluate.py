"""Scores every run on the test readers, and the featured one in all the paper's sweeps."""

import pandas as pd

from fiveshot.core.devices import use_one_thread
from fiveshot.core.errors import InputError
from fiveshot.core.model_file import ModelFile
from fiveshot.core.outputs import write_text
from fiveshot.core.parallel import map_files
from fiveshot.keywords.protocol import COMPARISON_TRIALS, SWEEP_TRIALS, Trial, evaluate_reading
from fiveshot.keywords.words import read_words
from fiveshot.methods.metric.networks import load_network
from fiveshot.methods.patches.front_end.store import read_store
from project import stage


def evaluate(run: str, is_featured: bool, words: pd.DataFrame) -> pd.DataFrame:
    model = ModelFile.load(stage.DATA / "networks" / f"{run}.safetensors")
    network, seed = load_network(model), stage.param("seed")

    def score(spoken: pd.DataFrame) -> pd.DataFrame:
        use_one_thread()
        about = {name: spoken[name].iloc[0] for name in ("corpus", "recording", "role")}
        sweeps = SWEEP_TRIALS if about["role"] == "test" else [Trial(p=5)]
        with read_store(stage.DATA / "features" / f"{about['recording']}.h5") as (frames, _):
            trials = sweeps if is_featured else COMPARISON_TRIALS
            rows = evaluate_reading(network, frames, spoken, trials, seed)
        return pd.DataFrame(rows).assign(**about)

    tested = words[words["role"].isin(["test", "transfer"] if is_featured else ["test"])]
    recordings = [spoken for _, spoken in tested.groupby("recording")]
    return pd.concat(map_files(score, recordings, f"Scoring {run}", stage.workers().jobs))


def main() -> None:
    words, runs = read_words(stage.DATA / "words.csv"), stage.param("runs")
    if (featured := stage.param("figures", "featured")) not in runs:
        raise InputError(f"{stage.origin('figures', 'featured')}: there is no run {featured!r}")
    tables = []
    for run, values in runs.items():
        kind = "open" if values.get("open_set") else values["shots"]
        length = f", {values['epochs']} epochs" if "epochs" in values else ""
        training = f"({values['ways']}, {kind}){length}"
        about = {"run": run, "method": values["method"], "training": training}
        tables.append(evaluate(run, run == featured, words).assign(**about))
    write_text(stage.DATA / "scores.csv", pd.concat(tables).to_csv(index=False))


if __name__ == "__main__":
    stage.run(main)
