"""Says what the data holds, or everything that is wrong with it."""

from fiveshot.challenge.data.check import check_sets
from fiveshot.challenge.data.layout import SET_FOLDERS
from fiveshot.core.outputs import write_json
from fiveshot.core.printing import print_table
from fiveshot.core.provenance import hash_files
from project import stage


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
    for split in SET_FOLDERS:
        files = [(r.key, path) for r in stage.recordings(split) for path in (r.audio, r.table)]
        summary = {"sha256": hash_files(files), "subsets": found.get(split, {})}
        write_json(stage.SUMMARY / f"{split}.json", summary)


if __name__ == "__main__":
    stage.run(main)
