"""Compares two models on the same items, with a bootstrap that draws whole families."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.training.evaluation.figures import RESAMPLES

# A row a class: a ratio's numerator, its denominator, and whether the class is truly there.
# Tallies add up over items, and a measure is the mean ratio of the classes that are there.
Tally = NDArray[Any]
# For each family, each item's tallies by measure.
Tallies = Sequence[Sequence[Mapping[str, Tally]]]

OVERALL = "overall"
# A bootstrap of fewer families gives intervals that are too narrow.
FEWEST_FOR_INTERVAL = 10


def class_tally(true: object, found: object, classes: Sequence[object]) -> Tally:
    """For macro F1."""
    return np.array(
        [(2 * (true == c == found), (true == c) + (found == c), true == c) for c in classes]
    )


def word_tally(counts: tuple[int, int], *, is_marked: bool) -> Tally:
    """For F1 over words."""
    return np.array([(*counts, is_marked)])


def share_tally(happened: bool) -> Tally:
    return np.array([(happened, 1, 1)])


@dataclass(frozen=True)
class Interval:
    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Comparison:
    measure: str
    # How many families have something to find.
    cases: int
    shipped: Interval
    new: Interval
    difference: Interval


def _by_family(tallies: Tallies, measure: str) -> Tally | None:
    known = next((item[measure] for family in tallies for item in family if measure in item), None)
    if known is None:
        return None
    nothing = np.zeros(known.shape)
    return np.array([sum((item.get(measure, 0) for item in f), nothing) for f in tallies])


def _cases(table: Tally) -> int:
    return int(table[..., 2].any(axis=1).sum())


def _ratio(summed: Tally) -> Tally:
    """NaN where no class is there."""
    is_there = summed[..., 2] > 0
    ratios = summed[..., 0] / np.maximum(summed[..., 1], 1)
    with np.errstate(invalid="ignore"):
        mean: Tally = (ratios * is_there).sum(axis=-1) / is_there.sum(axis=-1)
    return mean


def score(tallies: Tallies, measures: Sequence[str]) -> float:
    """The sum of those measures that have enough cases to choose by."""
    tables = [table for name in measures if (table := _by_family(tallies, name)) is not None]
    return sum(float(_ratio(t.sum(axis=0))) for t in tables if _cases(t) >= FEWEST_FOR_INTERVAL)


def _interval(values: Tally, cases: int) -> Interval:
    """The first value is the true one, and the others are resampled."""
    if cases < FEWEST_FOR_INTERVAL:
        return Interval(round(float(values[0]), 3), None, None)
    low, high = np.nanquantile(values[1:], [0.025, 0.975])
    return Interval(*(round(float(value), 3) for value in (values[0], low, high)))


def _comparison(measure: str, cases: int, both: Tally) -> Comparison:
    shipped, new = both
    return Comparison(measure, cases, *(_interval(v, cases) for v in (shipped, new, new - shipped)))


def compare(
    shipped: Tallies, new: Tallies, measures: Sequence[str], *, averaged: Sequence[str] = ()
) -> list[Comparison]:
    """The mean of those `averaged` that have intervals comes first, as `OVERALL`."""
    count = len(shipped)
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    weights = np.vstack([np.ones(count), draws])
    comparisons, counted = [], []
    for measure in measures:
        one, other = _by_family(shipped, measure), _by_family(new, measure)
        if one is None or other is None or not _cases(one):
            continue
        both = np.array([_ratio(np.tensordot(weights, table, 1)) for table in (one, other)])
        comparisons.append(_comparison(measure, _cases(one), both))
        if measure in averaged and _cases(one) >= FEWEST_FOR_INTERVAL:
            counted.append(both)
    overall = [_comparison(OVERALL, count, np.mean(counted, axis=0))] if counted else []
    return [*overall, *comparisons]
