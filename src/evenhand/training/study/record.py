"""What training found. It is stored with the model, and so holds no item's text or id."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from evenhand.arguments.records import Language
from evenhand.inference.own_model import ModelKind
from evenhand.training.study.comparison import OVERALL, Comparison
from evenhand.training.study.twin_audit import TwinAudit

FEWEST_HELD_OUT = 30


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NOT_SHOWN_BETTER = "not-shown-better"
    TOO_FEW_ITEMS = "too-few-items"


@dataclass(frozen=True, kw_only=True)
class Training:
    study: str
    kind: ModelKind
    language: Language
    evenhand: str
    adapter: str
    # How many are in train, dev and held_out.
    items: Mapping[str, int]
    # The layers whose weights changed, and the heads whose thresholds did.
    changed: Sequence[str]
    verdict: Verdict
    figures: Sequence[Comparison]
    twins: Sequence[TwinAudit]
    notes: Sequence[str]


def verdict_of(figures: Sequence[Comparison]) -> Verdict:
    """It rests on one figure, named beforehand, so that many measures give no extra chances."""
    overall = next((figure for figure in figures if figure.measure == OVERALL), None)
    if overall is None or overall.cases < FEWEST_HELD_OUT:
        return Verdict.TOO_FEW_ITEMS
    if (overall.difference.low or 0) > 0:
        return Verdict.BETTER
    return Verdict.WORSE if (overall.difference.high or 0) < 0 else Verdict.NOT_SHOWN_BETTER
