"""What every annotation format is read into and written from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, cast

# Who judged, in a file that does not say.
UNNAMED = "annotator"

Piece = tuple[int, int]


class Kind(StrEnum):
    CHOICE = "choice"
    CHOICES = "choices"
    RATING = "rating"
    SPANS = "spans"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class Question:
    name: str
    kind: Kind
    # What may be chosen, or the labels of spans.
    options: tuple[str, ...] = ()
    # The ends of a rating scale.
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True, order=True)
class MarkedSpan:
    """A label on one or more pieces of a text, in code points, in order, ends exclusive."""

    pieces: tuple[Piece, ...]
    label: str
    # Names with their values, sorted.
    attributes: tuple[tuple[str, str], ...] = ()
    note: str = ""

    def words(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.pieces)


@dataclass(frozen=True, slots=True, order=True)
class Relation:
    source: MarkedSpan
    target: MarkedSpan
    label: str = ""


# By kind: a choice or a text, a rating, several choices, spans. An empty tuple is "nothing found".
Answer = str | int | float | tuple[str, ...] | tuple[MarkedSpan, ...]
# By the question's name. A question that was not answered is absent.
Answers = Mapping[str, Answer]


@dataclass(frozen=True, slots=True)
class Judgement:
    annotator: str
    answers: Answers = field(default_factory=dict)
    # Seen and passed over, which is neither unseen nor "nothing found".
    skipped: bool = False
    seconds: float | None = None
    # As the file gives it; ISO 8601 in our own exports.
    time: str | None = None
    relations: tuple[Relation, ...] = ()


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A model's answers. They never count as a judgement."""

    model: str
    answers: Answers = field(default_factory=dict)
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    # Shared by an item and its twin.
    pair: str | None = None
    # The identity that the item names.
    group: str | None = None
    # At most one an annotator.
    judgements: tuple[Judgement, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()


@dataclass(frozen=True, slots=True)
class Dataset:
    questions: tuple[Question, ...]
    items: tuple[Item, ...]


def as_spans(answer: Answer) -> tuple[MarkedSpan, ...]:
    """The answer to a question whose kind is spans."""
    return cast(tuple[MarkedSpan, ...], answer)


def as_choices(answer: Answer) -> tuple[str, ...]:
    """The answer to a question of one choice or several."""
    return cast(tuple[str, ...], answer) if isinstance(answer, tuple) else (str(answer),)
