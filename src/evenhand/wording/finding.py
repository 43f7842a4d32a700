"""A flagged span with its reason."""

from dataclasses import dataclass
from typing import Literal

from evenhand.text.document import Location
from evenhand.text.source import Source
from evenhand.text.span import Span

How = Literal["word", "lemma", "stem", "meaning", "house-style"]


@dataclass(frozen=True, slots=True)
class Match:
    """The list that explains a finding, its entry, and how the two were matched."""

    list: str
    term: str
    how: How


@dataclass(frozen=True, slots=True)
class Edit(Span):
    """A whole change, with any article, comma, capital or space that must change too."""

    replacement: str


@dataclass(frozen=True, slots=True)
class Finding(Span):
    score: float
    types: tuple[str, ...]
    quoted: bool
    reason: str
    # The edits that need nothing changed beyond the span. An empty one deletes it.
    suggestions: tuple[str, ...] | None
    edits: tuple[Edit, ...] | None
    matches: tuple[Match, ...]
    reading: tuple[Source, ...]
    subject: str | None
    location: Location
