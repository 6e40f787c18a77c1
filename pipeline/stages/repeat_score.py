"""Decodes and scores one seed's repeat of a system."""

from fiveshot.challenge.scoring.measure import score
from fiveshot.core.outputs import write_json, write_text
from project import stage
from project.repeats import repeat_folder
from stages import decode


def main(seed: str) -> None:
    system, output = stage.param("repeats", "system"), stage.RESULTS / "repeats" / f"seed_{seed}"
    with repeat_folder(int(seed)):
        decode.main(system)
        table = stage.SUBMISSIONS / system / "validation.csv"
        predictions, report = table.read_text("utf-8"), score(table, stage.RAW / "validation")
    write_text(output.with_suffix(".csv"), predictions)
    write_json(output.with_suffix(".json"), report.overall)


if __name__ == "__main__":
    stage.run(main)
