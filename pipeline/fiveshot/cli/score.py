from datetime import datetime
from json import dumps
from pathlib import Path
from typing import Annotated

import typer

from fiveshot.cli.options import Force, SetFolder, ShotCount, warn


def score(
    predictions: Annotated[Path, typer.Argument(help="A prediction CSV.")],
    folder: SetFolder,
    json: Annotated[Path | None, typer.Option(help="Also write the full report here.")] = None,
    shots: ShotCount = 5,
    force: Force = False,
) -> None:
    """Score predictions with the challenge's event F-measure. No audio is needed."""
    from fiveshot.challenge.data.layout import input_files
    from fiveshot.challenge.scoring import measure as scoring
    from fiveshot.core.ownership import OwnFiles
    from fiveshot.core.printing import print_table

    report = scoring.score(predictions, folder, shots)
    warn(report.warnings)
    if json:
        own_files = OwnFiles(json, force=force)
        own_files.check([json], [predictions, *input_files(report.files)])
        heading = {
            "team_name": predictions.stem,
            "set_name": folder.absolute().name,
            "report_date": datetime.now().strftime("%d%m%Y_%H_%M_%S"),
        }
        content = dumps(heading | report.as_dict(), indent=2, ensure_ascii=False)
        own_files.write(json, f"{content}\n".encode())

    files = {recording.key: counts for recording, counts in report.files.items()}
    for heading_text, rows in (("File", files), ("Subset", report.subsets)):
        print_table(
            f"Per {heading_text.lower()}, in percent",
            [heading_text, "TP", "FP", "FN", "Precision", "Recall", "F"],
            (
                [name, c.tp, c.fp, c.fn, 100 * c.precision, 100 * c.recall, 100 * c.f_measure]
                for name, c in rows.items()
            ),
        )
    if report.without_predictions:
        typer.echo(f"No predictions for: {', '.join(report.without_predictions)}")
    overall = report.overall
    typer.echo(
        f"F {overall['fmeasure (percentage)']:.3f} (harmonic mean of subsets),"
        f" precision {100 * overall['precision']:.1f}, recall {100 * overall['recall']:.1f},"
        f" arithmetic mean F {overall['mean fmeasure (percentage)']:.1f}"
    )
