"""What was given but not used, so that nothing is dropped in silence."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class Omissions:
    notices: list[str] = field(default_factory=list)
    _causes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, reason: str, cause: str = "") -> None:
        """One row or clip. The reason follows a count; a cause makes it worth a warning."""
        self._causes[reason].append(cause)

    @property
    def summary(self) -> str:
        return ", ".join(f"{len(causes)} {reason}" for reason, causes in self._causes.items())

    @property
    def first_cause(self) -> str:
        return next((cause for causes in self._causes.values() for cause in causes if cause), "")

    @property
    def warnings(self) -> list[str]:
        """One line for each reason, with its first case."""
        lines = [
            f"{causes[0]}; left out" + (f", with {len(causes) - 1} more" if causes[1:] else "")
            for causes in self._causes.values()
            if causes[0]
        ]
        return list(dict.fromkeys(self.notices + lines))
