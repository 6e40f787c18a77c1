"""What a column's heading means, from its words, however they are joined or abbreviated."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import combining, normalize

from fiveshot.tables.layout import Role
from fiveshot.tables.vocabulary import WORDS

LONGEST_HEADING = 80
_IDEAS = {word: idea for idea, words in WORDS.items() for word in words.split()}
_SECONDS_IN = {"milliseconds": 1e-3, "microseconds": 1e-6, "minutes": 60.0}
_TIME_UNITS = {"seconds", "samples", "steps", *_SECONDS_IN}
_OF_FREQUENCY = {"frequency", "hz", "khz", "extent"}
# In order of preference, where a table has several.
_OF_LABELS = (
    *("manual", "annotation", "label", "species", "common"),
    *("class", "type", "tag", "code", "name", "event"),
)


@dataclass(frozen=True)
class Heading:
    ideas: frozenset[str]
    unknown_words: frozenset[str]

    def has(self, *ideas: str) -> bool:
        return not self.ideas.isdisjoint(ideas)

    @property
    def seconds_per_unit(self) -> float:
        return next((size for unit, size in _SECONDS_IN.items() if unit in self.ideas), 1.0)

    @property
    def subject(self) -> frozenset[str]:
        """What a time is the time of: the "bout" in "bout start (s)"."""
        return self.unknown_words | (self.ideas & {"event", "aside", "remark", "file", "clip"})

    def doubt(self, role: Role) -> float | None:
        """How far this heading is from plainly naming the role. None if it cannot mean that."""
        return _RULES[role](self)

    def besides(self, *ideas: str) -> float:
        """How much else it says. "Call start" is nearer to "start" than "Bout start" is."""
        others = self.ideas - {"filler", *ideas}
        return len(self.unknown_words) + len(others) - ("event" in others) / 2


@lru_cache(maxsize=4096)
def understood(heading: str) -> Heading:
    plain = "".join(c for c in normalize("NFKD", heading[:LONGEST_HEADING]) if not combining(c))
    plain = re.sub(r"(?i)k\s?hz", " khz ", plain).replace("\N{GREEK SMALL LETTER MU}", "u")
    # The letters of "mm:ss" are a form of writing, and a unit in brackets is no minimum.
    plain = re.sub(r"(?i)\b[a-z]+(:[a-z]+)+(\.[a-z]+)?", "", plain)
    plain = re.sub(r"(?i)(?<=[(\[])min\b", "minutes", plain)
    tokens = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).casefold())
    words = [_words_in(token) for token in tokens]
    ideas = {_IDEAS[word] for found in words for word in found}
    if "min" in ideas and ideas & {"start", "end", "offset", "duration", "length"}:
        ideas = ideas - {"min"} | {"minutes"}
    return Heading(frozenset(ideas), frozenset(t for t in tokens if not _words_in(t)))


@lru_cache(maxsize=4096)
def _words_in(token: str) -> tuple[str, ...]:
    """The fewest known words that spell it, as in "starttime" or "fmin". None, if none do."""
    if token in _IDEAS:
        return (token,)
    spellings = [
        (token[:cut], *rest)
        for cut in range(1, len(token))
        if token[:cut] in _IDEAS and (rest := _words_in(token[cut:]))
    ]
    return min(spellings, key=len, default=())


def _time(heading: Heading, *ideas: str) -> float | None:
    if not heading.has(*ideas) or heading.has(*_OF_FREQUENCY, "path"):
        return None
    is_awkward = heading.has("clock", "samples", "steps")
    return heading.besides(*ideas, "time", *_TIME_UNITS) + 10 * is_awkward


def _edge(heading: Heading, word: str, preposition: str, extreme: str) -> float | None:
    if heading.has(word):
        return _time(heading, word)
    is_extreme = heading.has(extreme) and heading.has("time")
    if (is_extreme or heading.has(preposition)) and _time(heading, preposition, extreme) == 0:
        return 3
    return None


def _start(heading: Heading) -> float | None:
    if (doubt := _edge(heading, "start", "from", "min")) is not None:
        return doubt
    if heading.has("offset"):
        return _after(4, _time(heading, "offset"))
    return 7 if _time(heading, "time") in (0, 0.5) else None


def _end(heading: Heading) -> float | None:
    if heading.has("offset") and not heading.has("file", "start", "end"):
        return _after(2, _time(heading, "offset"))
    return _edge(heading, "end", "to", "max")


def _duration(heading: Heading) -> float | None:
    # Kaleidoscope has DURATION for the row, and Dur for the pulses in it.
    doubt = _after(0 if heading.has("duration") else 0.25, _time(heading, "duration", "length"))
    is_plain = doubt is not None and (doubt < 1 or heading.has("samples"))
    return doubt if is_plain else None


def _offset(heading: Heading) -> float | None:
    is_offset = heading.has("file") and heading.has("offset")
    return _only(heading, "file", "offset", "start", "time", "seconds") if is_offset else None


def _bound(heading: Heading, plain: tuple[str, str], extreme: str, edge: str) -> float | None:
    if heading.has("extent") and heading.has(edge):
        return 0
    if heading.has(*plain):
        return _only(heading, *plain, "event", *_OF_FREQUENCY)
    if heading.has(extreme) and heading.has(*_OF_FREQUENCY):
        return _after(1, _only(heading, extreme, "event", *_OF_FREQUENCY))
    return None


def _label(heading: Heading) -> float | None:
    if heading.has("aside", "site", "confidence", "clock", "verdict", "file", "path", "folder"):
        return None
    if heading.has("remark") and not heading.has("type", "label", "class", "name"):
        return None
    rank = next((rank for rank, idea in enumerate(_OF_LABELS) if heading.has(idea)), None)
    # BirdNET has a Species Code beside the Common Name that people know.
    return _after(2 * heading.has("code"), rank)


def _verdict(heading: Heading) -> float | None:
    judging = ("verdict", "affirmation", "negation")
    if not heading.has(*judging):
        return None
    return heading.besides(*judging, "alarm", "checked", "manual", "event", "annotation", "id")


def _file(heading: Heading) -> float | None:
    if not heading.has("file", "path"):
        return None
    doubt = _only(heading, "file", "path", "name", "id", "event", "start", "seconds")
    return None if heading.has("seconds") and heading.has("start") else doubt


def _only(heading: Heading, *ideas: str) -> float | None:
    return None if heading.besides(*ideas) else 0


def _named(idea: str, *others: str) -> Callable[[Heading], float | None]:
    return lambda heading: _only(heading, idea, *others) if heading.has(idea) else None


def _after(rank: float, doubt: float | None) -> float | None:
    return None if doubt is None else rank + doubt


_RULES: dict[Role, Callable[[Heading], float | None]] = {
    Role.START: _start,
    Role.END: _end,
    Role.DURATION: _duration,
    Role.OFFSET: _offset,
    Role.LOW: lambda heading: _bound(heading, ("low", "bottom"), "min", "start"),
    Role.HIGH: lambda heading: _bound(heading, ("high", "top"), "max", "end"),
    Role.LABEL: _label,
    Role.VERDICT: _verdict,
    Role.FILE: _file,
    Role.FOLDER: _named("folder", "name", "path", "file"),
    Role.CHANNEL: _named("channel", "id", "file"),
    Role.CONFIDENCE: lambda h: h.besides("confidence") if h.has("confidence") else None,
}
