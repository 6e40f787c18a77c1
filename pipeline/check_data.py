"""Says what the data holds, or everything that is wrong with it."""

import stage
from fiveshot.corpus.check import check_sets
from fiveshot.corpus.layout import SET_FOLDERS
from fiveshot.outputs import write_json
from fiveshot.reporting.tables import print_table


def main() -> None:
    folders = {split: folder.resolve() for split in SET_FOLDERS if (folder := stage.raw_set(split))}
    found = check_sets(folders)
    print_table(
        "The data",
        ["Subset", "Files", "Minutes", "POS events"],
        (
            [f"{split}/{subset}", *figures.values()]
            for split, subsets in found.items()
            for subset, figures in subsets.items()
        ),
    )
    write_json(stage.DATA / "summary.json", found)


if __name__ == "__main__":
    stage.run(main)
