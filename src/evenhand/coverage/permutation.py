"""Tests differences of ratios by dealing whole clusters to the two groups again.

A cluster of one group may go to either. A cluster that holds both groups has its two parts swapped.
The statistic is studentised, so that the groups may differ in size and spread, and the largest over
all measures corrects for their number (Westfall and Young's step-down).
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from evenhand.coverage.ratios import Sums, divide
from evenhand.labels.arrays import Floats

DRAWS = 4_999
# Beyond twice this many, clusters are dealt in random bundles, so that time stops growing.
_ENOUGH = 200
_TIE = 1e-9


def permutation_test(first: Sums, second: Sums, *, draws: int = DRAWS) -> tuple[Floats, Floats]:
    """Each measure's p-value, alone and corrected for the others."""
    random = np.random.default_rng(0)
    observed, dealt = _statistics(first, second, draws, random)
    order = np.argsort(-observed, kind="stable")
    largest = np.maximum.accumulate(dealt[:, order[::-1]], axis=1)[:, ::-1]
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(_share_reaching(largest, observed[order]))
    return _share_reaching(dealt, observed), corrected


def _share_reaching(dealt: Floats, observed: Floats) -> Floats:
    return np.asarray((1 + (dealt >= observed - _TIE).sum(axis=0)) / (1 + len(dealt)))


def _statistics(first: Sums, second: Sums, draws: int, random: Generator) -> tuple[Floats, Floats]:
    in_first, in_second = first.below.any(axis=1), second.below.any(axis=1)
    only = (in_first & ~in_second, in_second & ~in_first)
    size = max(1, min(int(rows.sum()) for rows in only) // _ENOUGH)
    alone = [
        _moments(_bundle(np.stack([sums.above[rows], sums.below[rows]], axis=1), size, random))
        for sums, rows in zip((first, second), only, strict=True)
    ]
    both = in_first & in_second
    parts = [part[both] for sums in (first, second) for part in (sums.above, sums.below)]
    mixed = _bundle(np.stack(parts, axis=1), max(1, int(both.sum()) // _ENOUGH), random)
    one, other = _moments(mixed[:, :2], mixed[:, 3]), _moments(mixed[:, 2:], mixed[:, 1])

    observed = alone[0].sum(axis=0) + one.sum(axis=0)
    total = observed + alone[1].sum(axis=0) + other.sum(axis=0)
    swaps = random.integers(2, size=(draws, len(mixed))).astype(float)
    dealt = (
        _deal(alone[0], alone[1], draws, random)
        + one.sum(axis=0)
        + np.tensordot(swaps, other - one, 1)
    )
    firsts = np.concatenate([observed[None], dealt])
    crossed = (mixed[:, :2] * mixed[:, 2:]).sum(axis=0)
    statistics = _studentised(firsts, total - firsts, crossed)
    return statistics[0], statistics[1:]


def _bundle(rows: Floats, size: int, random: Generator) -> Floats:
    if not len(rows):
        return rows
    # Sorted by content first, so that the order of the input changes no result.
    flat = rows.reshape(len(rows), -1)
    order = np.argsort(flat @ random.random(flat.shape[1]), kind="stable")
    return np.add.reduceat(rows[random.permutation(order)], np.arange(0, len(rows), size))


def _moments(rows: Floats, other_below: Floats | float = 0.0) -> Floats:
    """All that a ratio and its error need. Each adds up over clusters."""
    above, below = rows[:, 0], rows[:, 1]
    return np.stack([above, below, above**2, above * below, below**2, above * other_below], axis=1)


def _deal(first: Floats, second: Floats, draws: int, random: Generator) -> Floats:
    """For each draw, the sum over the clusters that fall to the first group."""
    rows = np.concatenate([first, second])
    count = min(len(first), len(second))
    chosen = np.zeros((draws, *rows.shape[1:]))
    if count:
        members = _subsets(len(rows), count, draws, random)
        chosen = (members @ rows.reshape(len(rows), -1)).reshape(chosen.shape)
    return chosen if count == len(first) else np.asarray(rows.sum(axis=0) - chosen)


def _subsets(size: int, count: int, draws: int, random: Generator) -> Any:
    """A matrix with `count` ones in each row. It is sparse for a small group against a large."""
    if size <= 5 * _ENOUGH:
        keys = random.random((draws, size))
        return (keys <= np.partition(keys, count - 1)[:, count - 1, None]).astype(float)
    picks = [random.choice(size, count, replace=False, shuffle=False) for _ in range(draws)]
    cells = (np.ones(draws * count), np.concatenate(picks), np.arange(draws + 1) * count)
    return csr_array(cells, shape=(draws, size))


def _studentised(first: Floats, second: Floats, crossed: Floats) -> Floats:
    """The larger of two errors: each group's own, and a pooled one that steadies rare counts."""

    def spread(moments: Floats, ratio: Floats) -> Floats:
        return moments[:, 2] - 2 * ratio * moments[:, 3] + ratio**2 * moments[:, 4]

    def shared(one: Floats, other: Floats) -> Floats:
        products = crossed[0] - other * first[:, 5] - one * second[:, 5] + one * other * crossed[1]
        return 2 * divide(products, first[:, 1] * second[:, 1])

    one, other, pooled = (divide(m[:, 0], m[:, 1]) for m in (first, second, first + second))
    sizes = first[:, 1] * second[:, 1]
    own = divide(spread(first, one), first[:, 1] ** 2)
    own += divide(spread(second, other), second[:, 1] ** 2) - shared(one, other)
    steady = divide(spread(first + second, pooled), sizes) - shared(pooled, pooled)
    error = np.sqrt(np.maximum(np.maximum(own, steady), 1e-16))
    return np.where(sizes > 1e-9, np.abs(one - other) / error, 0.0)
