"""What a consensus is made of."""

from dataclasses import dataclass

from evenhand.labels.records import Label, Record, RejectedRow


@dataclass(frozen=True, slots=True)
class AgreedMark(Record):
    """A label on a span. One on the whole item has no offsets."""

    label: Label
    # Of the votes. For a span, it is that of its weakest part.
    share: float
    start: int | None = None
    end: int | None = None
    # None also where the table lacks the item's text.
    text: str | None = None


@dataclass(frozen=True, slots=True)
class ItemLabel(Record):
    item: str
    # None for a tie, and for an item that only dropped annotators rated.
    label: Label | None
    judgements: int
    # The share of the votes, or Dawid-Skene's probability. None for a mean or median.
    confidence: float | None = None
    # The standard deviation of the ratings behind a mean or median.
    spread: float | None = None
    tied: tuple[Label, ...] = ()
    # For spans and sets of labels: those with over half of the votes, which `label` lists in one
    # string, and those with exactly half.
    marks: tuple[AgreedMark, ...] | None = None
    tied_marks: tuple[AgreedMark, ...] | None = None


@dataclass(frozen=True, slots=True)
class Change(Record):
    item: str
    before: Label | None
    after: Label | None


@dataclass(frozen=True, slots=True)
class Consensus(Record):
    method: str
    items: tuple[ItemLabel, ...]
    flagged: tuple[str, ...]
    flagged_weight: float
    # The labels that differ from those with everybody at full weight. None if nobody is flagged.
    changes: tuple[Change, ...] | None
    notes: tuple[str, ...]
    rejected: tuple[RejectedRow, ...]
