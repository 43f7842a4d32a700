"""A stereotype that a sentence may call on."""

from dataclasses import dataclass

from evenhand.stereotypes.candidates import Ratings
from evenhand.text.document import Location
from evenhand.text.span import Span


@dataclass(frozen=True, slots=True)
class Concept:
    concept: str
    similarity: float


@dataclass(frozen=True, slots=True)
class Stereotype(Span):
    """The span is the sentence. `score` is the gate's; `similarity` is the statement's."""

    group: str
    statement: str
    concept: str
    similarity: float
    score: float
    reason: str
    harm: str | None
    # The words that name the group or refer to it.
    mention: Span
    quoted: bool
    # `catalogue`, `generator` or `chat`.
    source: str
    concepts: tuple[Concept, ...]
    # None unless the generator ran.
    ratings: Ratings | None
    location: Location
