"""Sets every two annotators side by side on the items that they share."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from evenhand.labels.agreement_records import AnnotatorPair
from evenhand.labels.arrays import Codes, rows_by_code
from evenhand.labels.bootstrap import NO_SHARED_ITEMS
from evenhand.labels.records import Estimate, undefined
from evenhand.labels.table import Remarks

MOST_COMPARED = 50
_NO_SHARED_ITEMS = undefined("No shared items.")

# Takes the two people's judgements, item by item. Gives the figures of an `AnnotatorPair`.
Compare = Callable[[Codes, Codes], tuple[Estimate, Estimate, Estimate | None]]


def compare_pairs(
    item: Codes, annotator: Codes, names: Sequence[str], compare: Compare, remarks: Remarks
) -> tuple[AnnotatorPair, ...]:
    rows = rows_by_code(annotator, len(names))
    busiest = sorted(sorted(range(len(names)), key=lambda code: -len(rows[code]))[:MOST_COMPARED])
    if len(busiest) < len(names):
        remarks.notes.append(
            f"Pairs of annotators are listed for the {MOST_COMPARED} who gave the most labels. "
            "The other figures cover everybody."
        )
    pairs = []
    for one, other in combinations(busiest, 2):
        first, second = _side_by_side(item, rows[one], rows[other])
        figures = (
            compare(first, second) if len(first) else (_NO_SHARED_ITEMS, _NO_SHARED_ITEMS, None)
        )
        pairs.append(AnnotatorPair((names[one], names[other]), len(first), *figures))
    return tuple(sorted(pairs, key=_surely_lowest))


def _side_by_side(item: Codes, one: Codes, other: Codes) -> tuple[Codes, Codes]:
    _, left, right = np.intersect1d(item[one], item[other], assume_unique=True, return_indices=True)
    return one[left], other[right]


def only_pair_kappa(pairs: Sequence[AnnotatorPair]) -> Estimate:
    if len(pairs) > 1:
        return undefined(
            "It is for two annotators. See each pair of annotators, or Fleiss's kappa."
        )
    return pairs[0].cohen_kappa if pairs else undefined(NO_SHARED_ITEMS)


def _surely_lowest(pair: AnnotatorPair) -> tuple[bool, bool, float]:
    """Pairs with a handful of shared items come last, since their kappa is mostly luck."""
    kappa = (pair.weighted_kappa or pair.cohen_kappa).value
    return not pair.shared_items, pair.shared_items < 10, 1.0 if kappa is None else kappa
