"""All results for one document. An analysis that was not run is None."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.language.sentiment import Sentiment
from evenhand.language.subjects import Subject
from evenhand.slant.records import Slant
from evenhand.stereotypes.injustices import Injustice
from evenhand.stereotypes.stereotype import Stereotype
from evenhand.text.records import to_plain
from evenhand.text.span import Span
from evenhand.wording.analysis import TopWord
from evenhand.wording.finding import Finding

SCHEMA = 1


@dataclass(frozen=True, slots=True)
class Sentence(Span):
    bias: float | None
    sentiment: Sentiment | None
    sentiment_score: float | None
    tmi: bool | None
    top_word: TopWord | None
    # `too-short` or `not-english`, for a sentence that was not judged.
    skipped: str | None


@dataclass(frozen=True)
class Report:
    schema: int
    id: str
    source: str | None
    text: str
    metadata: Mapping[str, Any]
    warnings: tuple[str, ...]
    models: Mapping[str, Any]
    sentences: tuple[Sentence, ...]
    findings: tuple[Finding, ...] | None
    subjects: tuple[Subject, ...] | None
    stereotypes: tuple[Stereotype, ...] | None
    injustices: tuple[Injustice, ...] | None
    slant: Slant | None = None

    def to_dict(self) -> dict[str, Any]:
        """The report as `evenhand check --format jsonl` prints it."""
        plain: dict[str, Any] = to_plain(self)
        return plain
