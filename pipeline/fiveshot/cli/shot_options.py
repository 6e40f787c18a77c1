"""The options that say which marks are examples, for `detect` and `learn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fiveshot.cli.options import say, warn

if TYPE_CHECKING:
    from fiveshot.detector import Detector


def _example(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Examples", **details)


def _table(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="For a table that is ambiguous", **details)


Shots = Annotated[
    list[Path] | None,
    _example("--shots", help="A table, or a folder of tables or of clips. May be repeated."),
]
SavedTarget = Annotated[
    Path | None, _example("--target", help="What `learn` saved. Any --shots add to it.")
]
Label = Annotated[str | None, _example(metavar="NAME", help="Use only this label.")]
Complete = Annotated[bool, _example("--complete", help="Every call up to the last shot is marked.")]
NoCompete = Annotated[
    bool, _example("--no-compete", help="Search each label alone; one sound may get several.")
]
Channel = Annotated[
    int | None,
    _example(min=1, metavar="N", help="Counted from 1.", show_default="the shots', or a mix"),
]
LabelColumn = Annotated[
    str | None, _table(metavar="HEADING", help="The column of labels, or none.")
]
Columns = Annotated[
    list[str] | None,
    _table("--column", metavar="ROLE=HEADING", help="What a column means. May be repeated."),
]
Sheet = Annotated[
    str | None,
    _table("--sheet", "--tier", metavar="NAME", help="A workbook's sheet or TextGrid's tier."),
]
FrequencyUnit = Annotated[str | None, _table(metavar="hz|khz", help="Of the table's frequencies.")]


def speaking_detector(model: Path | None, device: str) -> "Detector":
    from fiveshot.detector import Detector
    from fiveshot.survey.voice import Voice

    return Detector.load(model, device=device, voice=Voice(say, lambda line: warn([line])))
