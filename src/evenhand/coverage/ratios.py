"""Ratios of sums, and intervals for their differences by leaving out one cluster at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from evenhand.labels.arrays import Codes, Floats

LEVEL = 0.05


@dataclass(frozen=True)
class Sums:
    """What stands above and below the line: a row a cluster, and a column a measure."""

    above: Floats
    below: Floats

    @property
    def clusters(self) -> Codes:
        """How many have something to count, for each measure."""
        return np.asarray(np.count_nonzero(self.below, axis=0))


@dataclass(frozen=True)
class Estimates:
    """One of each for each measure. NaN where there is too little to tell."""

    value: Floats
    error: Floats
    clusters: Codes

    @property
    def margin(self) -> Floats:
        return np.asarray(stdtrit(self.clusters - 1, 1 - LEVEL / 2) * self.error)

    @property
    def p_values(self) -> Floats:
        """By Student's t, for estimates whose clusters cannot be permuted."""
        return np.asarray(2 * stdtr(self.clusters - 1, -np.abs(self.value) / self.error))


def divide(above: Floats, below: Floats, otherwise: float = 0.0) -> Floats:
    result = np.full(np.broadcast(above, below).shape, otherwise)
    return np.asarray(np.divide(above, below, out=result, where=below > 1e-9))


def add_up(rows: Floats, places: Codes, size: int) -> Floats:
    """Row `p` of the result is the sum of the rows whose place is `p`."""
    count = len(places)
    members = csr_array((np.ones(count), (places, np.arange(count))), shape=(size, count))
    return np.asarray(members @ rows)


def combine(terms: Sequence[tuple[float, Sums]]) -> Estimates:
    """A weighted sum of ratios over the same clusters, with its jackknife error.

    One further event's worth of variance is added for each ratio. Without it, a group in which
    nothing was found would seem to be known exactly.
    """
    value, floor = np.zeros((2, terms[0][1].above.shape[1]))
    shifts = np.zeros_like(terms[0][1].above)
    for weight, sums in terms:
        above, below = sums.above.sum(axis=0), sums.below.sum(axis=0)
        ratio = divide(above, below, np.nan)
        value += weight * ratio
        floor += divide(np.array(weight), below) ** 2
        shifts += weight * divide(sums.above - ratio * sums.below, below - sums.below)
    clusters = np.min([sums.clusters for _, sums in terms], axis=0)
    error = np.sqrt((shifts**2).sum(axis=0) + floor)
    return Estimates(value, np.where(clusters > 1, error, np.nan), clusters)
