"""Checks a submission zip: its names, each meta.yaml, and each prediction table."""

import lzma
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from fiveshot.challenge.data.layout import is_visible
from fiveshot.challenge.submission.check_meta import check_meta
from fiveshot.challenge.submission.check_table import Extent, Problem, check_table
from fiveshot.challenge.submission.meta import MOST_SYSTEMS
from fiveshot.core.errors import InputError
from fiveshot.tables.cells import LARGEST_TABLE_BYTES

TOP_FOLDER = "task5"
_STEM = r"[^_/]+_[^_/]+_task5"
_REPORT = re.compile(rf"(?P<top>(?:.*/)?)(?P<stem>{_STEM})\.technical_report\.pdf")
_SYSTEM_FILE = re.compile(
    rf"(?P<top>(?:.*/)?)(?P<label>(?P<stem>{_STEM})_[1-{MOST_SYSTEMS}])"
    r"/(?P=label)\.(?P<kind>output\.csv|meta\.yaml)"
)
_ENCRYPTED = 0x1


def check_package(path: Path, known: dict[str, Extent] | None) -> Iterator[Problem]:
    try:
        package = ZipFile(path)
    except (BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not a whole zip file ({error})") from None
    with package:
        members = [m for m in package.infolist() if _is_content(m)]
        if any(member.flag_bits & _ENCRYPTED for member in members):
            locked = [member.filename for member in members if member.flag_bits & _ENCRYPTED]
            what = "it" if len(locked) == len(members) else ", ".join(locked)
            raise InputError(f"{path}: {what} is encrypted; zip it again without a password")
        matches = [_REPORT.fullmatch(_name(m)) or _SYSTEM_FILE.fullmatch(_name(m)) for m in members]
        for member, match in zip(members, matches, strict=True):
            try:
                yield from _check_member(path / _name(member), package, member, match, known)
            except InputError as error:
                yield Problem(str(error))
    for cause in _layout_faults([match for match in matches if match]):
        yield Problem(f"{path}: {cause}")


def _name(member: ZipInfo) -> str:
    # Some Windows programs write backslashes, and some others a leading "./".
    return member.filename.replace("\\", "/").lstrip("/").removeprefix("./")


def _is_content(member: ZipInfo) -> bool:
    parts = _name(member).split("/")
    return bool(parts[-1]) and all(is_visible(Path(part)) for part in parts)


def _check_member(
    path: Path,
    package: ZipFile,
    member: ZipInfo,
    match: re.Match[str] | None,
    known: dict[str, Extent] | None,
) -> Iterator[Problem]:
    if member.file_size > LARGEST_TABLE_BYTES:
        raise InputError(f"{path}: larger than {LARGEST_TABLE_BYTES // 10**6} MB")
    if not match:
        raise InputError(f"{path}: not a name that the challenge expects")
    try:
        content = package.read(member)
    except NotImplementedError:
        raise InputError(f"{path}: unusual compression; zip it again with Deflate") from None
    except (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError) as error:
        raise InputError(f"{path}: damaged ({error})") from None
    if match.re is _REPORT:
        if not content.startswith(b"%PDF"):
            yield Problem(f"{path}: not a PDF")
    elif match["kind"] == "meta.yaml":
        yield from check_meta(path, content, match["label"])
    else:
        yield from check_table(path, content, known)


def _layout_faults(matches: list[re.Match[str]]) -> Iterator[str]:
    # The top folder is absent from the 2022 example, and present in real entries.
    for top in sorted({match["top"] for match in matches} - {"", f"{TOP_FOLDER}/"}):
        yield f"the files are in the top folder {top}, which must be just {TOP_FOLDER}/"
    names = Counter(match.string.rpartition("/")[2] for match in matches)
    yield from (f"{name} is in it {count} times" for name, count in names.items() if count > 1)
    if not any(match.re is _REPORT for match in matches):
        yield "no <Surname>_<Institute>_task5.technical_report.pdf"
    if not (labels := {match["label"] for match in matches if match.re is _SYSTEM_FILE}):
        yield "no system folder <Surname>_<Institute>_task5_1"
    if len(stems := {match["stem"] for match in matches}) > 1:
        yield f"the names disagree: {', '.join(sorted(stems))}"
    needed = [f"{label}.{kind}" for label in sorted(labels) for kind in ("output.csv", "meta.yaml")]
    yield from (f"no {name}" for name in needed if name not in names)
