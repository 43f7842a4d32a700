"""A twin, and all the twins of one document."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from evenhand.text.records import to_plain
from evenhand.text.span import Span


@dataclass(frozen=True, slots=True)
class Swap(Span):
    """A span of the original text, and what stands for it in the twin."""

    replacement: str


@dataclass(frozen=True, kw_only=True)
class Twin:
    text: str
    attribute: str
    # `from` in JSON.
    from_: str
    to: str
    # Why the swap may have changed more than the identity.
    review: tuple[str, ...]
    swaps: tuple[Swap, ...]
    # The row's cells, if a column was flipped.
    metadata: Mapping[str, Any] | None = None

    @property
    def needs_review(self) -> bool:
        return bool(self.review)

    def to_dict(self) -> dict[str, Any]:
        plain = {key.rstrip("_"): value for key, value in to_plain(self).items()}
        return plain | {"needs_review": self.needs_review}


@dataclass(frozen=True, kw_only=True)
class TwinSet:
    """A document with its twins, or with the reason why it has none."""

    id: str
    text: str
    twins: tuple[Twin, ...] = ()
    reason: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "text": self.text,
            "twins": [twin.to_dict() for twin in self.twins],
            "reason": self.reason,
            "metadata": to_plain(self.metadata),
            "warnings": list(self.warnings),
        }
