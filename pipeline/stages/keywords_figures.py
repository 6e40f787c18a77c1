"""Makes the paper's Figures 3, 4 and 5 and Table 1 from the keyword runs."""

import pandas as pd

from fiveshot.core.printing import print_table
from fiveshot.keywords.figures import write_figures
from project import stage

FOLDER = stage.RESULTS / "keywords"


def main() -> None:
    featured = stage.param("figures", "featured")
    scores = pd.read_csv(stage.DATA / "scores.csv", dtype={"run": str, "corpus": str})
    table = write_figures(
        ".." / FOLDER, scores, featured, stage.param("figures", "half_second_tolerance")
    )
    print_table(
        f"AUPRC in percent of {featured} at p = 5, on {stage.param('data', 'source')}",
        ["Corpus", "Mean", "Deviation", "Recordings"],
        table.to_numpy().tolist(),
    )
    print(f"The figures are in {FOLDER}")


if __name__ == "__main__":
    stage.run(main)
