"""When a recording began. A stated time zone is kept; none is guessed, and nor is a date."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from soundfile import LibsndfileError

from fiveshot.audio.reading.exact import open_by_content
from fiveshot.audio.reading.metadata import Metadata
from fiveshot.audio.reading.riff import wav_layout
from fiveshot.core.errors import InputError

# A clock that was never set starts from 1970 or 1980.
YEARS = range(1981, 2100)
AUDIOMOTH_YEARS = range(2016, 2038)
_OFFSET = r"(?P<sign>[+-])(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>00|30|45))?"
_NAMED_ZONE = r"Z(?![a-z])|[_ ]?\(?(?:UTC|GMT)(?:[+-][\d:]+)?|_?\(?[+-]\d\d:?\d\d(?!\d)"
_TIME_OF_DAY = r"(?P<H>\d\d)(?P<mark>[-:._]?)(?P<M>\d\d)(?P=mark)(?P<S>\d\d)"
_DATED = re.compile(
    r"(?<!\d)(?P<Y>(?:19|20)\d\d)(?P<dash>[-:._/]?)(?P<m>\d\d)(?P=dash)(?P<d>\d\d)[-_T$ .]?"
    rf"{_TIME_OF_DAY}(?:(?:\.|_(?=\d{{3}}(?!\d)))(?P<f>\d+))?(?!\d)(?P<z>{_NAMED_ZONE})?"
)
_SOUNDTRAP = re.compile(rf"(?:^|\d\.)(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d){_TIME_OF_DAY}\.")
_AUDIOMOTH_COMMENT = re.compile(
    rf"Recorded at {_TIME_OF_DAY}(?:\.(?P<f>\d+))? (?P<d>\d\d)/(?P<m>\d\d)/(?P<Y>\d{{4}})"
    r"(?: \((?P<z>UTC[^)]*)\))?"
)
_AUDIOMOTH_HEXADECIMAL = re.compile(r"(?=\d*[A-F])[0-9A-F]{8}")
_PATTERN_CODES = {
    **dict.fromkeys("ymdHIMS", r"\d\d"),
    **{"Y": r"\d{4}", "j": r"\d{3}", "f": r"\d{1,6}", "b": "[A-Za-z]{3}", "B": "[A-Za-z]{3,9}"},
    **{"p": "[AaPp][Mm]", "z": r"Z|[+-]\d\d:?\d\d"},
}


def start_time(path: Path, pattern: str | None = None) -> datetime | None:
    """From the first to give one: the user's pattern, the recorder's metadata, the file's name.

    The pattern has strftime's codes, `*` for any text, and `/` to reach into folders' names.
    """
    if pattern and (start := _from_pattern(path, pattern)):
        return start
    stated = [start for start in _stated_times(path) if start]
    # The name may add a zone to the metadata's time.
    zoned = (start for start in stated if start.tzinfo and start.replace(tzinfo=None) == stated[0])
    return next(zoned, stated[0]) if stated else None


def moment(start: datetime, seconds: float, zone: tzinfo | None = None) -> datetime:
    """`seconds` after `start`, on the start's own clock or else on that of `zone`.

    A start that states no zone is taken to be in `zone`.
    """
    if zone is None and start.tzinfo is None:
        return start + timedelta(seconds=seconds)
    # Only in UTC does adding seconds survive a change of summer time.
    universal = start.replace(tzinfo=start.tzinfo or zone).astimezone(UTC)
    return (universal + timedelta(seconds=seconds)).astimezone(zone or start.tzinfo)


def clock_times(
    start: datetime | None, seconds: Iterable[float], zone: tzinfo | None = None
) -> list[str]:
    """ISO 8601 times to the millisecond, which are empty if the start is unknown."""
    return [
        moment(start, round(second, 3), zone).isoformat(timespec="milliseconds") if start else ""
        for second in seconds
    ]


def time_zone(name: str) -> tzinfo:
    """A zone as a user gives it: Europe/London, UTC, UTC-3 or +05:30."""
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return _fixed_zone(name) or ZoneInfo(name)
    raise InputError(f"{name}: not a time zone; give one such as Europe/London or UTC-3")


def check_pattern(pattern: str) -> None:
    _pattern_regex(pattern)


def _stated_times(path: Path) -> Iterator[datetime | None]:
    metadata = _metadata(path)
    with suppress(ValueError):
        stamp = metadata.fields.get("timestamp", "")
        if ":" in stamp and (start := datetime.fromisoformat(stamp)).year in YEARS:
            yield start
    yield _from_match(_AUDIOMOTH_COMMENT.search(metadata.comment))
    yield _from_match(_DATED.match(metadata.origination))
    yield from map(_from_match, _DATED.finditer(path.name))
    if "." in path.stem:
        yield _from_match(_SOUNDTRAP.search(path.name))
    if _AUDIOMOTH_HEXADECIMAL.fullmatch(path.stem):
        start = datetime.fromtimestamp(int(path.stem, 16), UTC)
        yield start if start.year in AUDIOMOTH_YEARS else None


def _metadata(path: Path) -> Metadata:
    """A file that cannot be read still has a name to go by."""
    with suppress(OSError, LibsndfileError):
        if path.is_file() and path.suffix.lower() == ".flac":
            with open_by_content(path) as file:
                return Metadata(comment=file.comment)
        return Metadata.of(wav_layout(path) if path.is_file() else None)
    return Metadata()


def _from_match(match: re.Match[str] | None) -> datetime | None:
    if match is None:
        return None
    parts = match.groupdict()
    year = int(parts.get("Y") or f"20{parts['y']}")
    month, day, hour, minute, second = (int(parts[code]) for code in "mdHMS")
    microsecond = int((parts.get("f") or "").ljust(6, "0")[:6])
    zone = _fixed_zone((parts.get("z") or "").lstrip("_ ("))
    with suppress(ValueError):
        if year in YEARS:
            return datetime(year, month, day, hour, minute, second, microsecond, zone)
    return None


def _fixed_zone(text: str) -> tzinfo | None:
    if text.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if not (match := re.fullmatch(f"(?i:UTC|GMT)?{_OFFSET}", text)):
        return None
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return timezone(-offset if match["sign"] == "-" else offset)


@cache
def _pattern_regex(pattern: str) -> re.Pattern[str]:
    pieces = re.findall(r"%.?|.", pattern)
    codes = [piece[1:] for piece in pieces if piece[0] == "%"]
    if odd := [code for code in codes if code not in _PATTERN_CODES or codes.count(code) > 1]:
        raise InputError(f"{pattern}: the time pattern has an unknown or repeated code, %{odd[0]}")
    needs = ("Yy", "mbBj", "dj", "HI", "Hp")
    if not all(set(choices) & set(codes) for choices in needs):
        raise InputError(
            f"{pattern}: a time pattern needs the year, day and hour, as in %Y%m%d_%H%M%S"
        )
    regex = "".join(
        f"(?P<{piece[1]}>{_PATTERN_CODES[piece[1]]})"
        if piece[0] == "%"
        else re.escape(piece).replace(r"\*", "[^/]*?")
        for piece in pieces
    )
    # It must end in the file's own name, and must not begin or end inside a number.
    return re.compile(rf"(?!(?<=\d)\d){regex}(?!(?<=\d)\d)[^/]*$")


def _from_pattern(path: Path, pattern: str) -> datetime | None:
    if match := _pattern_regex(pattern).search(path.absolute().as_posix()):
        parts = match.groupdict()
        with suppress(ValueError):
            return datetime.strptime(" ".join(parts.values()), " ".join(f"%{c}" for c in parts))
    return None
