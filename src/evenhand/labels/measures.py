"""The usual checks on annotators, and which type of annotator they fit."""

from collections import defaultdict

import numpy as np

from evenhand.labels.arrays import (
    Codes,
    Floats,
    divide,
    encode,
    mean_of_others,
    means,
    optional,
    sums,
)
from evenhand.labels.audit_records import Measures
from evenhand.labels.contrasts import group_names
from evenhand.labels.judgements import Judgements
from evenhand.labels.scale import PLACEHOLDERS, Scale, parse_label
from evenhand.labels.shifts import peer_weights
from evenhand.labels.table import Remarks, some

_FEWEST_ITEMS = 20
# Correlations with the reference.
_EXPERT, _NAIVE, _SPAMMER, _USABLE_PANEL = 0.7, 0.6, 0.25, 0.4
# Standard errors that a harsh word needs.
_SURE = 2.5


def measure(
    judgements: Judgements, scale: Scale, step: float, remarks: Remarks
) -> tuple[list[Measures], list[str | None]]:
    """Each annotator's measures, and the type that they fit if bias is left aside."""
    who, values, size = judgements.annotator, judgements.values, len(judgements.annotators)
    # On a long scale a neighbouring point counts as the same answer.
    tolerance = max((scale.high - scale.low) / 8, step / 2)
    group, groups = encode(group_names(judgements))
    item = judgements.item
    others = mean_of_others(item, values, peer_weights(judgements)[who])
    gold = _numbers(judgements, "gold", remarks, scale)

    def accuracy(codes: Codes, reference: Floats, size: int) -> Floats:
        known = ~np.isnan(reference)
        return means(codes[known], np.abs(values - reference)[known] <= tolerance, size)

    by_group: defaultdict[int, dict[str, float]] = defaultdict(dict)
    shares = accuracy(who * len(groups) + group, gold, 0)
    for code in np.flatnonzero(~np.isnan(shares)).tolist():
        if name := groups[code % len(groups)]:
            by_group[code // len(groups)][name] = float(shares[code])

    questions = sums(who, ~np.isnan(gold), size)
    # With one peer only, there is no telling which of the two is off.
    has_peers = np.bincount(item)[item] > 2
    use_gold = questions >= sums(who, has_peers, size)
    reference = np.where(use_gold[who], gold, np.where(has_peers, others, np.nan))
    correlation, count = _correlation(who, values, reference, size)
    reputation, survey = (
        _own_score(judgements, part, remarks) for part in ("reputation", "survey")
    )
    right, agreeing = accuracy(who, gold, size), accuracy(who, others, size)
    measures = [
        Measures(
            reputation=optional(reputation[code]),
            survey=optional(survey[code]),
            gold_questions=int(questions[code]),
            gold_accuracy=optional(right[code]),
            gold_accuracy_by_group=dict(sorted(by_group[code].items())),
            consensus_agreement=optional(agreeing[code]),
            correlation=optional(correlation[code]),
        )
        for code in range(size)
    ]
    return measures, _types(correlation, count)


def _types(correlation: Floats, count: Floats) -> list[str | None]:
    known = (count >= _FEWEST_ITEMS) & ~np.isnan(correlation)
    usual = np.median(correlation[known]) if known.any() else 0.0
    # If most people do not follow the reference either, the items differ too little to tell.
    if usual < _USABLE_PANEL:
        return [None] * len(count)
    margin = _SURE / np.sqrt(np.maximum(count - 3, 1))
    at_most = np.tanh(np.arctanh(correlation.clip(-0.999, 0.999)) + margin)
    fits = {
        "adversarial": at_most < -_SPAMMER / 2,
        "spammer": (correlation < _SPAMMER) & (at_most < usual),
        "expert": correlation >= _EXPERT,
        "naive": (correlation >= _SPAMMER) & (correlation < _NAIVE),
    }
    return [
        next((name for name, fit in fits.items() if fit[code] and known[code]), None)
        for code in range(len(count))
    ]


def _correlation(who: Codes, values: Floats, reference: Floats, size: int) -> tuple[Floats, Floats]:
    """Zero for somebody who gives every item one label, and NaN if the reference does."""
    known = ~np.isnan(reference)
    who = who[known]
    own, other = (x[known] - means(who, x[known], size)[who] for x in (values, reference))
    own_spread, other_spread = sums(who, own**2, size), sums(who, other**2, size)
    found = divide(sums(who, own * other, size), np.sqrt(own_spread * other_spread), otherwise=0.0)
    return np.where(other_spread > 1e-12, found, np.nan), sums(who, np.ones(len(who)), size)


def _own_score(judgements: Judgements, part: str, remarks: Remarks) -> Floats:
    """A number that describes the annotator. It may stand on one of their rows or on all."""
    scores = _numbers(judgements, part, remarks)
    known = ~np.isnan(scores)
    who = judgements.annotator[known]
    score = means(who, scores[known], len(judgements.annotators))
    if varying := np.unique(who[~np.isclose(scores[known], score[who])]).tolist():
        names = some(judgements.annotators[code] for code in varying)
        remarks.notes.append(f"The {part} varies between the rows of {names}; its mean is shown.")
    return score


def _numbers(
    judgements: Judgements, part: str, remarks: Remarks, scale: Scale | None = None
) -> Floats:
    code, texts = encode(judgements.cells(part))
    numbers, is_bad = np.full(len(texts), np.nan), np.zeros(len(texts), bool)
    for index, text in enumerate(texts):
        label = parse_label(text.removesuffix("%"))
        if scale and scale.has_words and label in scale:
            numbers[index] = scale.position(label)
        elif not isinstance(label, str) and not (scale and scale.has_words):
            numbers[index] = label
        else:
            is_bad[index] = label != "" and label not in PLACEHOLDERS
    if is_bad.any():
        rows = some(map(judgements.row, np.flatnonzero(is_bad[code]).tolist()))
        remarks.notes.append(
            f"Left out of the {part} measure, as not {'a label' if scale else 'a number'}: "
            f"{some(texts[index] for index in np.flatnonzero(is_bad))} in row {rows}."
        )
    return numbers[code]
