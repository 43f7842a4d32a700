"""One training sentence with whatever labels its source gives."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from evenhand.text.span import Span
from evenhand.text.tokens import tokenize

Split = Literal["train", "dev", "test"]

KINDS = "tcfo"  # testimonial, character, framing, other


@dataclass(frozen=True)
class Mark:
    """A loaded stretch, with the share of readers who would query it."""

    start: int
    end: int
    share: float = 1.0
    kind: str | None = None


@dataclass
class Example:
    text: str
    marks: list[Mark] | None = None
    # How far an unmarked word can be trusted to be plain: an edit fixes one word and leaves others.
    completeness: float = 1.0
    labels: dict[str, float] = field(default_factory=dict)
    mentions: list[tuple[int, int, str]] = field(default_factory=list)
    group: str | None = None
    tokens: list[Span] = field(init=False)

    def __post_init__(self) -> None:
        self.tokens = tokenize(self.text)

    def covered(self, start: int, end: int) -> list[int]:
        return [i for i, t in enumerate(self.tokens) if t.start < end and start < t.end]

    def shares(self) -> list[float]:
        """For each token, the share of readers who would query it."""
        shares = [0.0] * len(self.tokens)
        for mark in self.marks or ():
            for i in self.covered(mark.start, mark.end):
                shares[i] = max(shares[i], mark.share)
        return shares

    def kinds(self) -> Iterable[tuple[int, int]]:
        """Token and kind index, for the marked tokens that have a kind."""
        for mark in self.marks or ():
            if mark.kind:
                for i in self.covered(mark.start, mark.end):
                    yield i, KINDS.index(mark.kind)


def split_of(key: str) -> Split:
    """Holds out an eighth of a set that has no dev split of its own."""
    return "dev" if zlib.crc32(key.encode()) % 8 == 0 else "train"
