"""What every result in this package is made of."""

from dataclasses import dataclass
from typing import Any

from evenhand.text.records import to_plain

# A label as results show it.
Label = str | int | float


class Record:
    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """The record as `--format json` prints it."""
        plain: dict[str, Any] = to_plain(self)
        return plain


@dataclass(frozen=True, slots=True)
class Estimate(Record):
    """A figure with its 95% interval. `reason` says why either is missing."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and self.low * self.high > 0


@dataclass(frozen=True, slots=True)
class RejectedRow(Record):
    # None for a row that could not be split into cells. The message still names it.
    row: int | None
    message: str


def undefined(reason: str) -> Estimate:
    return Estimate(None, reason=reason)
