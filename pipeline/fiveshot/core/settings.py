"""The base of every settings class."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from fiveshot.core.errors import InputError


class Settings(BaseModel):
    """Immutable, and strict about keys: a misspelt one would silently run another experiment."""

    # Defaults are validated too, so that settings read back from their own dump are the same.
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True
    )

    @classmethod
    def parse(cls, values: object, origin: str) -> Self:
        """Settings from plain values, or an error that names every wrong one."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError("\n".join(_describe(origin, e) for e in error.errors())) from None


def _describe(origin: str, error: ErrorDetails) -> str:
    cause = "no such setting" if error["type"] == "extra_forbidden" else error["msg"].lower()
    return f"{'.'.join([origin, *map(str, error['loc'])])}: {cause}"
