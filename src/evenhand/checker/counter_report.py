"""All that `counter` says of one message."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.arguments.drafts.records import Draft
from evenhand.arguments.records import Advice, Components, Language, PremiseType, Signal
from evenhand.text.records import to_plain

SCHEMA = 1


@dataclass(frozen=True, kw_only=True)
class CounterReport:
    schema: int = SCHEMA
    id: str
    source: str | None
    text: str
    metadata: Mapping[str, Any]
    # None for a message that was not judged.
    language: Language | None
    advice: Advice
    reason: str
    signals: tuple[Signal, ...]
    scores: Mapping[Signal, float]
    argumentative: bool
    components: Components
    conclusion_type: PremiseType | None
    justification_type: PremiseType | None
    confidence: Mapping[str, float]
    counter_narratives: tuple[Draft, ...]
    warnings: tuple[str, ...]
    models: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """The report as `evenhand counter --format jsonl` prints it."""
        plain: dict[str, Any] = to_plain(self)
        return plain
