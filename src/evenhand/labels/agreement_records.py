"""The results of measuring agreement."""

from dataclasses import dataclass

from evenhand.labels.records import Estimate, Label, Record, RejectedRow


@dataclass(frozen=True, slots=True)
class AnnotatorPair(Record):
    annotators: tuple[str, str]
    shared_items: int
    raw_agreement: Estimate
    cohen_kappa: Estimate
    # With linear weights. None at the nominal level.
    weighted_kappa: Estimate | None = None


@dataclass(frozen=True, slots=True)
class DisputedItem(Record):
    item: str
    # From 0 to 1: how far apart its annotators are, on average.
    disagreement: float
    annotators: int
    # How many chose each label, or marked each span.
    votes: dict[str, int]
    text: str | None


@dataclass(frozen=True, slots=True)
class LabelAgreement(Record):
    """One of several labels that an item or a word can carry, taken as a yes-no question."""

    label: Label
    uses: int
    alpha: Estimate


@dataclass(frozen=True, slots=True, kw_only=True)
class Agreement(Record):
    """A figure that does not apply to the kind of table is None."""

    items: int
    annotators: int
    judgements: int
    shared_items: int
    level: str
    # What the coefficients count: `item`, or for spans `word`.
    unit: str
    alpha: Estimate
    fleiss_kappa: Estimate
    cohen_kappa: Estimate
    raw_agreement: Estimate
    weighted_kappa: Estimate | None = None
    span_f1: Estimate | None = None
    word_f1: Estimate | None = None
    by_label: tuple[LabelAgreement, ...] | None = None
    # Lowest agreement first.
    annotator_pairs: tuple[AnnotatorPair, ...]
    disputed: tuple[DisputedItem, ...]
    notes: tuple[str, ...] = ()
    rejected: tuple[RejectedRow, ...] = ()
