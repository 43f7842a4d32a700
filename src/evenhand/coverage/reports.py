"""The part of a report that a comparison reads.

These are msgspec's records because it decodes JSON straight into them, checks each type and skips
the other keys, several times faster than building dictionaries.
"""

from typing import Any

import msgspec

from evenhand.checker.report import SCHEMA, Report
from evenhand.errors import InputError
from evenhand.language.sentiment import Sentiment


class Part(msgspec.Struct, frozen=True, gc=False):
    start: int
    end: int


class SentencePart(Part, frozen=True):
    sentiment: Sentiment | None = None
    skipped: str | None = None


class FindingPart(Part, frozen=True):
    types: tuple[str, ...]
    quoted: bool
    subject: str | None = None


class MentionPart(Part, frozen=True):
    name: str
    sentiment: Sentiment
    kind: str = "name"


class StereotypePart(Part, frozen=True):
    statement: str
    quoted: bool = False
    mention: Part | None = None


class InjusticePart(Part, frozen=True):
    kind: str
    subject: str | None = None


class SlantPart(msgspec.Struct, frozen=True, gc=False):
    label: str
    evidence: tuple[Part, ...] = ()


class SavedReport(msgspec.Struct, frozen=True, gc=False):
    schema: int
    id: str
    text: str
    sentences: tuple[SentencePart, ...]
    metadata: dict[str, Any] = {}
    models: dict[str, Any] = {}
    source: str | None = None
    findings: tuple[FindingPart, ...] | None = None
    subjects: tuple[MentionPart, ...] | None = None
    stereotypes: tuple[StereotypePart, ...] | None = None
    injustices: tuple[InjusticePart, ...] | None = None
    slant: SlantPart | None = None

    def __post_init__(self) -> None:
        if self.schema != SCHEMA:
            raise ValueError(f"its schema is {self.schema}, and this Evenhand reads {SCHEMA}")
        if self.sentences and self.sentences[-1].end > len(self.text):
            raise ValueError("its sentences run past the end of its text")


def saved_report(report: Report | dict[str, Any], place: str = "The report") -> SavedReport:
    try:
        return msgspec.convert(report, SavedReport, from_attributes=True)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{place} is not a report of `evenhand check` ({error}). Check that text again."
        ) from error
