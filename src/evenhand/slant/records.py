"""What the slant analysis reports."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from evenhand.text.document import Location
from evenhand.text.span import Span

LEANINGS = ("left", "center", "right")
UNCLEAR = "unclear"
PASSAGE = "Frames the story with: "

Doubt = Literal["too-short", "not-us-politics", "weak-evidence"]
Author = Literal["local", "chat", "reader"]


@dataclass(frozen=True, slots=True)
class MatchedIndicator:
    text: str
    label: str
    similarity: float
    weight: float


@dataclass(frozen=True, slots=True)
class Observation:
    """A descriptor before it is matched. `sentences` are indexes of clean sentences."""

    text: str
    category: str
    sentences: tuple[int, ...]
    source: Author = "local"


@dataclass(frozen=True, slots=True)
class Descriptor:
    text: str
    category: str
    # A reader's descriptor does not vote, and has no spans if nothing bears it out.
    source: Author
    spans: tuple[Span, ...]
    leaning: Mapping[str, float]
    indicators: tuple[MatchedIndicator, ...]

    @property
    def is_passage(self) -> bool:
        """Whether its text already shows its sentence."""
        return self.source == "local" and self.text.startswith(PASSAGE)


@dataclass(frozen=True, slots=True)
class Vote:
    label: str
    shares: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class CitedSentence(Span):
    # How far the verdict's probability falls without this sentence.
    effect: float
    location: Location


@dataclass(frozen=True, slots=True)
class Deletion:
    """How far the verdict's probability falls without the cited sentences, and without others."""

    cited: float
    others: float


@dataclass(frozen=True, slots=True)
class Reliability:
    """How often verdicts with a probability in this band were right, on unseen outlets."""

    low: float
    high: float
    right: float
    cases: int


@dataclass(frozen=True, slots=True)
class Slant:
    label: str
    probabilities: Mapping[str, float]
    # Why the label is `unclear`.
    reason: Doubt | None = None
    descriptors: tuple[Descriptor, ...] = ()
    vote: Vote | None = None
    evidence: tuple[CitedSentence, ...] = ()
    deletion: Deletion | None = None
    # None for an unclear text, and for a user's indicators, which nobody has measured.
    reliability: Reliability | None = None
