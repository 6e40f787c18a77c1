"""Builds the submission zip."""

import io
import json
import zipfile
from collections.abc import Sequence
from pathlib import Path

from ruamel.yaml import YAML

from fiveshot.challenge.submission.check_package import TOP_FOLDER, check_package
from fiveshot.challenge.submission.check_table import Extent
from fiveshot.challenge.submission.meta import Entry, SubmissionSettings, describe, is_placeholder
from fiveshot.core.outputs import replacing

DRAFT_PREFIX = "DRAFT_"


def write_package(
    folder: Path,
    entries: Sequence[Entry],
    settings: SubmissionSettings,
    known: dict[str, Extent] | None = None,
) -> tuple[Path, list[str]]:
    """The zip's path, and the reasons that it is only a draft. `known` is the evaluation set."""
    report, members, reasons = Path(settings.report.folder, settings.report.file), {}, []
    if any(is_placeholder(author.lastname, author.email) for author in settings.authors):
        reasons.append("an author is a placeholder")
    if report.is_file():
        members[f"{settings.stem}.technical_report.pdf"] = report.read_bytes()
    else:
        reasons.append(f"there is no report at {report}")
    for number, entry in enumerate(entries, 1):
        if entry.predictions.count(b"\n") <= 1:
            reasons.append(f"{entry.name} has no predictions for the evaluation set")
        label, meta = f"{settings.stem}_{number}", io.BytesIO()
        # As a comment, since the challenge fixes the keys.
        meta.write(f"# Made by: {json.dumps(entry.model.provenance)}\n".encode())
        YAML().dump(describe(entry, label, settings), meta)
        members[f"{label}/{label}.output.csv"] = entry.predictions
        members[f"{label}/{label}.meta.yaml"] = meta.getvalue()
    draft = folder / f"{DRAFT_PREFIX}{settings.stem}.zip"
    with replacing(draft) as partial, zipfile.ZipFile(partial, "w") as package:
        for name, content in members.items():
            # A bare ZipInfo has a fixed date, so the same run gives the same bytes.
            member = zipfile.ZipInfo(f"{TOP_FOLDER}/{name}")
            member.external_attr = 0o644 << 16
            package.writestr(member, content, zipfile.ZIP_DEFLATED)
    # The check would repeat the reasons above, in words that do not say what to mend.
    if not reasons:
        reasons = [problem.text for problem in check_package(draft, known) if problem.is_fatal]
    return draft if reasons else draft.replace(folder / f"{settings.stem}.zip"), reasons
