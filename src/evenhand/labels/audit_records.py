"""The results of an audit."""

from dataclasses import dataclass
from enum import StrEnum

from evenhand.labels.records import Estimate, Label, Record, RejectedRow


class Verdict(StrEnum):
    BIASED = "biased"
    INCONSISTENT = "inconsistent"
    NO_EVIDENCE = "no-evidence"
    TOO_FEW_PAIRS = "too-few-pairs"


@dataclass(frozen=True, slots=True)
class Shift(Record):
    """One annotator on two groups. Above zero, the first group is rated higher."""

    groups: tuple[str, str]
    pairs: int
    # The pairs that somebody else rated too. On the others, the raw difference is used.
    shared_pairs: int
    # The mean difference less the other annotators' on the same pairs.
    size: Estimate
    raw: float
    # On how many pairs the first group was rated higher, and lower.
    higher: int
    lower: int
    # Adjusted for all annotators and groups. None if there were too few pairs to test.
    q_value: float | None
    significant: bool


@dataclass(frozen=True, slots=True)
class Evidence(Record):
    """One pair. Each tuple follows the order of `groups` in the annotator's first shift."""

    pair: str
    ratings: tuple[Label, Label]
    others_difference: float | None
    rows: tuple[int, int]
    texts: tuple[str, str] | None


@dataclass(frozen=True, slots=True)
class Measures(Record):
    """The usual checks on an annotator. Each is None where the table lacks what it needs."""

    reputation: float | None
    survey: float | None
    gold_questions: int
    gold_accuracy: float | None
    gold_accuracy_by_group: dict[str, float]
    consensus_agreement: float | None
    # With the other annotators' mean on the same items, or with gold where there is more of that.
    correlation: float | None


@dataclass(frozen=True, slots=True)
class AnnotatorAudit(Record):
    annotator: str
    pairs: int
    # The mean of |label(item) - label(twin)|. Noise raises it as bias does.
    bias_score: float | None
    verdict: str
    summary: str
    over_threshold: bool | None
    # The share of twins that got different labels, or that fell on opposite sides of the cutoff.
    changed: float | None
    # The shift that would have been found four times in five. None if no shift would.
    detectable_shift: float | None
    pairs_needed: int | None
    # `expert`, `naive`, `spammer`, `adversarial` or `biased`. None if the evidence fits none.
    type: str | None
    measures: Measures
    # The strongest first. `evidence` holds the pairs behind that one.
    shifts: tuple[Shift, ...]
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class PanelShift(Record):
    """The mean difference of all annotators together, which no verdict rests on."""

    groups: tuple[str, str]
    pairs: int
    size: Estimate
    # None if nobody is called biased.
    without_biased: Estimate | None
    summary: str


@dataclass(frozen=True, slots=True)
class Audit(Record):
    annotators: tuple[AnnotatorAudit, ...]
    panel: tuple[PanelShift, ...]
    of_model: bool
    scale: str
    # For yes-no labels, the one that counts as higher.
    positive: Label | None
    # The shift that `pairs_needed` is for.
    shift_of_interest: float
    threshold: float | None
    cutoff: float | None
    false_discovery_rate: float
    notes: tuple[str, ...]
    rejected: tuple[RejectedRow, ...]

    @property
    def flagged(self) -> tuple[str, ...]:
        """The annotators whose verdict is `biased`."""
        return tuple(one.annotator for one in self.annotators if one.verdict == Verdict.BIASED)
