"""What the analysis of a message finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from evenhand.text.span import Span

Language = Literal["en", "es"]
Advice = Literal["reply", "report", "no-hate-detected"]
PremiseType = Literal["fact", "value", "policy"]
Signal = Literal["hate", "threat", "private-details", "dehumanisation", "atrocity-denial"]

LANGUAGES: tuple[Language, ...] = ("en", "es")
PREMISES = ("justification", "conclusion")
PARTS = (*PREMISES, "collective", "property", "pivot")
PREMISE_TYPES: tuple[PremiseType, ...] = ("fact", "value", "policy")
SIGNALS: tuple[Signal, ...] = (
    "hate",
    "threat",
    "private-details",
    "dehumanisation",
    "atrocity-denial",
)


@dataclass(frozen=True, slots=True)
class Piece(Span):
    """One stretch of a part. A piece that the caller gave has no confidence."""

    confidence: float | None


@dataclass(frozen=True)
class Components:
    justification: tuple[Piece, ...] = ()
    conclusion: tuple[Piece, ...] = ()
    collective: tuple[Piece, ...] = ()
    property: tuple[Piece, ...] = ()
    pivot: tuple[Piece, ...] = ()

    def __getitem__(self, part: str) -> tuple[Piece, ...]:
        pieces: tuple[Piece, ...] = getattr(self, part)
        return pieces


@dataclass(frozen=True)
class Argument:
    argumentative: bool = False
    components: Components = Components()
    justification_type: PremiseType | None = None
    conclusion_type: PremiseType | None = None
    # For `argumentative` and the two types, unless the caller gave them.
    confidence: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Triage:
    advice: Advice
    # The signals that passed their thresholds.
    signals: tuple[Signal, ...]
    # Every signal's score. Empty for a message that was not judged.
    scores: Mapping[Signal, float]


@dataclass(frozen=True)
class Analysis:
    # None for a message that is in neither language, or has no words, and so was not judged.
    language: Language | None
    triage: Triage
    argument: Argument
    warnings: tuple[str, ...] = ()
