"""Strict clustering: any two members of a cluster lie less than alpha apart."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from evenhand.inference.runtime import Floats
from evenhand.slant.index import IndicatorIndex

Rows = NDArray[np.intp]

# Rows compared with all later ones at a time. A whole table of distances would take gigabytes.
_BLOCK = 256
# Both members of a pair are equally near its centre, and rounding should not choose between them.
_TIE = 1e-5


def representatives(index: IndicatorIndex, *, alpha: float) -> IndicatorIndex:
    """The indicator nearest the centre of each cluster, in the index's order.

    Each label is clustered apart: "praises the bill" lies close to "attacks the bill".
    """
    by_label = defaultdict(list)
    for row, indicator in enumerate(index.indicators):
        by_label[indicator.label].append(row)
    kept = []
    for rows in by_label.values():
        vectors = index.vectors[rows]
        for members in strict_clusters(vectors, alpha=alpha):
            kept.append(rows[members[_nearest_centre(vectors[members])]])
    return index.subset(sorted(kept))


def strict_clusters(vectors: Floats, *, alpha: float) -> Iterator[Rows]:
    """Groups unit vectors. The first free row starts a cluster and gathers its neighbours."""
    # Between unit vectors, the squared Euclidean distance is 2 - 2 * cosine.
    least = 1 - alpha**2 / 2 if alpha else np.inf
    free = np.ones(len(vectors), bool)
    for start in range(0, len(vectors), _BLOCK):
        seeds = start + np.flatnonzero(free[start : start + _BLOCK])
        for seed, cosines in zip(seeds, vectors[seeds] @ vectors[start:].T, strict=True):
            if not free[seed]:
                continue
            free[seed] = False
            near = np.flatnonzero(free[start:] & (cosines > least))
            near = start + near[np.argsort(-cosines[near], kind="stable")]
            joined = near[_close_to_each_other(vectors[near], least)]
            free[joined] = False
            yield np.sort(np.append(joined, seed))


def _close_to_each_other(vectors: Floats, least: float) -> NDArray[np.bool_]:
    """Admits each vector in turn, unless it is too far from one admitted before."""
    admitted = np.ones(len(vectors), bool)
    for row in range(len(vectors) - 1):
        if admitted[row]:
            admitted[row + 1 :] &= vectors[row + 1 :] @ vectors[row] > least
    return admitted


def _nearest_centre(vectors: Floats) -> int:
    distances = np.linalg.norm(vectors - vectors.mean(axis=0), axis=1)
    return int(np.argmax(distances <= distances.min() + _TIE))
