"""Agreement coefficients for one label an item, each as a function of how often items are drawn.

Alpha follows Krippendorff, kappa for two people Cohen, and kappa for more Fleiss.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from evenhand.labels.arrays import Codes, Floats, divide
from evenhand.labels.bootstrap import Statistic
from evenhand.labels.options import Level

# A sparse matrix of items by labels, which counts the annotators who chose each.
Counts = Any

_ITEMS_AT_ONCE = 1_000


def count_labels(item: Codes, label: Codes, shape: tuple[int, int]) -> Counts:
    return csr_array((np.ones(len(item)), (item, label)), shape=shape)


def agreeing_share(counts: Counts) -> Floats:
    """For each item, the share of its pairs of annotators that gave the same label."""
    raters = counts.sum(axis=1)
    return divide(counts.multiply(counts).sum(axis=1) - raters, raters * (raters - 1))


def raw_agreement(counts: Counts) -> Statistic:
    agreeing = agreeing_share(counts)
    return lambda drawn: divide(agreeing @ drawn, drawn.sum(axis=0))


def fleiss_kappa(counts: Counts) -> Statistic:
    """Every item weighs the same, however many rated it."""
    observed = raw_agreement(counts)
    shares = counts.multiply(1 / counts.sum(axis=1)[:, None]).T.tocsr()

    def statistic(drawn: Floats) -> Floats:
        chance = ((shares @ drawn / drawn.sum(axis=0)) ** 2).sum(axis=0)
        return beyond_chance(1 - observed(drawn), 1 - chance)

    return statistic


def krippendorff_alpha(counts: Counts, level: Level, positions: Floats) -> Statistic:
    raters, by_label = counts.sum(axis=1), counts.T.tocsr()
    if level in (Level.ORDINAL, Level.INTERVAL):
        return _alpha_on_a_line(counts, raters, positions if level is Level.INTERVAL else None)
    if level is Level.NOMINAL:
        distances, within = None, raters * (1 - agreeing_share(counts))
    else:
        column = positions[:, None]
        distances = divide(column - positions, column + positions, otherwise=0.0) ** 2
        blocks = (counts[at : at + _ITEMS_AT_ONCE] for at in range(0, len(raters), _ITEMS_AT_ONCE))
        pairs = [block.multiply(block @ distances).sum(axis=1) for block in blocks]
        within = np.concatenate([np.zeros(0), *pairs]) / (raters - 1)

    def statistic(drawn: Floats) -> Floats:
        totals = by_label @ drawn
        size = totals.sum(axis=0)
        apart = size - totals if distances is None else distances @ totals
        return beyond_chance(within @ drawn, (totals * apart).sum(axis=0) / (size - 1))

    return statistic


def _alpha_on_a_line(counts: Counts, raters: Floats, positions: Floats | None) -> Statistic:
    """Squared distances follow from sums of squares. The ordinal ones are those of mid-ranks."""
    by_label, others = counts.T.tocsr(), (raters - 1)[:, None]

    def statistic(drawn: Floats) -> Floats:
        totals = by_label @ drawn
        size = totals.sum(axis=0)
        places = totals.cumsum(axis=0) - totals / 2 if positions is None else positions[:, None]
        places = places - (totals * places).sum(axis=0) / size
        within = (raters[:, None] * (counts @ places**2) - (counts @ places) ** 2) / others
        overall = (totals * places**2).sum(axis=0) * size / (size - 1)
        return divide(
            (overall - (within * drawn).sum(axis=0)), overall * ((totals > 0).sum(axis=0) > 1)
        )

    return statistic


def cohen_kappa(first: Codes, second: Codes, positions: Floats | None = None) -> Statistic:
    """For the labels that two people gave each item. With `positions`, linearly weighted."""
    used, codes = np.unique(np.stack([first, second]), return_inverse=True)
    items = np.arange(len(first))
    one, other = (count_labels(row, items, (len(used), len(items))) for row in codes.reshape(2, -1))
    apart = (
        (first != second) * 1.0 if positions is None else abs(positions[first] - positions[second])
    )

    def statistic(drawn: Floats) -> Floats:
        size = drawn.sum(axis=0)
        left, right = one @ drawn / size, other @ drawn / size
        if positions is None:
            chance = 1 - (left * right).sum(axis=0)
        else:
            left, right = left.cumsum(axis=0)[:-1], right.cumsum(axis=0)[:-1]
            chance = np.diff(positions[used]) @ (left + right - 2 * left * right)
        return beyond_chance(apart @ drawn / size, chance)

    return statistic


def beyond_chance(observed: Floats, expected: Floats) -> Floats:
    """From two disagreements. NaN where chance gives none, but for rounding error."""
    return 1 - divide(observed, np.where(expected > 1e-12, expected, 0.0))
