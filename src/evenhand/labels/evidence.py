"""What each annotator did on their pairs: the totals, and the pairs themselves."""

from collections.abc import Sequence

import numpy as np

from evenhand.labels.arrays import Floats, divide, means, optional, sums
from evenhand.labels.audit_records import Evidence
from evenhand.labels.contrasts import Contrast
from evenhand.labels.judgements import Judgements
from evenhand.labels.records import Label
from evenhand.labels.shifts import Comparison, Outcome

MOST_EVIDENCE = 50


def totals(
    contrasts: Sequence[Contrast], size: int, cutoff: float | None
) -> tuple[Floats, Floats, Floats]:
    """Each annotator's number of pairs, bias score and share of changed labels."""
    who, pair, first, second = (
        np.concatenate([getattr(contrast, name) for contrast in contrasts])
        for name in ("annotator", "pair", "first", "second")
    )
    changed = first != second if cutoff is None else (first >= cutoff) != (second >= cutoff)
    distinct = np.unique(pair * size + who) % size
    pairs = sums(distinct, np.ones(len(distinct)), size)
    return pairs, means(who, np.abs(first - second), size), means(who, changed, size)


def cancelled(outcome: Outcome, size: int) -> Floats:
    """The part of the mean difference that has no direction, and that the peers do not share."""
    parts, count = np.zeros((2, size)), np.zeros(size)
    for comparison in outcome.comparisons:
        who, raw = comparison.contrast.annotator, comparison.contrast.difference
        for total, values in zip(parts, (raw, raw - np.nan_to_num(comparison.peers)), strict=True):
            # Noise alone leaves a net sum of about one standard error, which is no direction.
            net = np.abs(sums(who, values, size)) - np.sqrt(sums(who, values**2, size))
            total += sums(who, np.abs(values), size) - np.maximum(net, 0)
        count += np.bincount(who, minlength=size)
    return divide(parts.min(axis=0), count)


def strongest_first(outcome: Outcome, annotator: int) -> list[int]:
    pairs = [len(comparison.entries[annotator]) for comparison in outcome.comparisons]
    strength = np.nan_to_num(outcome.strength[annotator], nan=np.inf)
    return [int(index) for index in np.lexsort((np.negative(pairs), strength)) if pairs[index]]


def pairs_behind(
    judgements: Judgements,
    comparison: Comparison,
    annotator: int,
    pairs: list[str],
    texts: list[str],
) -> tuple[Evidence, ...]:
    """The pairs that differ most, whichever way, so that those against the verdict show too."""
    contrast, rows = comparison.contrast, comparison.entries[annotator]
    gap = np.abs(contrast.first[rows] - contrast.second[rows])

    def shown(judgement: int, rating: float) -> Label:
        code = judgements.label[judgement]
        return judgements.labels[code] if judgements.positions[code] == rating else float(rating)

    evidence = []
    for row in rows[np.argsort(-gap, kind="stable")[:MOST_EVIDENCE]].tolist():
        one, other = int(contrast.first_judgement[row]), int(contrast.second_judgement[row])
        evidence.append(
            Evidence(
                pair=pairs[one],
                ratings=(shown(one, contrast.first[row]), shown(other, contrast.second[row])),
                others_difference=optional(comparison.peers[row]),
                rows=(judgements.row(one), judgements.row(other)),
                texts=(texts[one], texts[other]) if texts[one] or texts[other] else None,
            )
        )
    return tuple(evidence)
