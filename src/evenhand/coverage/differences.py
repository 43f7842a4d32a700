"""Differences between two groups, each with its interval and its test."""

from collections.abc import Iterator, Sequence

import numpy as np

from evenhand.coverage.measures import MEASURES, Measure
from evenhand.coverage.permutation import DRAWS, permutation_test
from evenhand.coverage.ratios import LEVEL, Estimates, Sums, combine
from evenhand.coverage.records import Difference
from evenhand.coverage.table import Table, rounded
from evenhand.labels.arrays import Floats

# With fewer clusters on a side, nothing is tested.
FEWEST_CLUSTERS = 5
TOO_FEW = "too-few"
# Correction for many comparisons needs p-values that are small enough to survive it.
_DRAWS_A_COMPARISON = 100


def draws_for(comparisons: int) -> int:
    return max(DRAWS, _DRAWS_A_COMPARISON * comparisons)


def overall_differences(table: Table) -> tuple[Difference, ...]:
    return tuple(
        difference
        for contrast in table.contrasts()
        for difference in tested(
            contrast.between,
            *table.sums(MEASURES, contrast.first, contrast.second),
            comparisons=table.contrast_count,
        )
    )


def tested(
    between: tuple[str, str], first: Sums, second: Sums, *, comparisons: int
) -> list[Difference]:
    """For every measure that both groups have something to count in."""
    estimates = combine([(1, first), (-1, second)])
    alone, corrected = np.full((2, len(MEASURES)), np.nan)
    if (enough := estimates.clusters >= FEWEST_CLUSTERS).any():
        sides = (Sums(sums.above[:, enough], sums.below[:, enough]) for sums in (first, second))
        alone[enough], corrected[enough] = permutation_test(*sides, draws=draws_for(comparisons))
    return list(differences(between, MEASURES, estimates, alone, corrected * comparisons))


def differences(
    between: tuple[str, str],
    measures: Sequence[Measure],
    estimates: Estimates,
    p_values: Floats,
    corrected: Floats,
) -> Iterator[Difference]:
    margins = estimates.margin
    for at, measure in enumerate(measures):
        if not estimates.clusters[at]:
            continue
        value, margin = measure.scale * estimates.value[at], measure.scale * margins[at]
        reach = max(measure.most - measure.least, abs(value))
        yield Difference(
            measure.name,
            between,
            rounded(value) or 0.0,
            rounded(value - margin, least=-reach),
            rounded(value + margin, most=reach),
            bool(corrected[at] <= LEVEL and abs(value) > margin),
            rounded(p_values[at]),
            rounded(corrected[at], most=1),
            int(estimates.clusters[at]),
            TOO_FEW if np.isnan(p_values[at]) else None,
        )
