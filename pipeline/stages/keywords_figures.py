"""Makes the paper's Figures 3, 4 and 5 and Table 1 from the keyword runs."""

import pandas as pd

from fiveshot.core.printing import print_table
from fiveshot.keywords.figures import write_figures
from project import stage


def main() -> None:
    folder, featured = stage.RESULTS / "keywords", stage.param("keywords", "featured")
    scores = pd.read_csv(stage.KEYWORDS / "scores.csv", dtype={"run": str, "corpus": str})
    table = write_figures(
        folder, scores, featured, stage.param("keywords", "half_second_tolerance")
    )
    print_table(
        f"AUPRC in percent of {featured} at p = 5, on {stage.param('keywords', 'source')}",
        ["Corpus", "Mean", "Deviation", "Recordings"],
        table.to_numpy().tolist(),
    )
    print(f"The figures are in {folder}")


if __name__ == "__main__":
    stage.run(main)
