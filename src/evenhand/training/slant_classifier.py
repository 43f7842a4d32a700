"""Fits the slant classifier, once for each fold of held-out outlets and once on everything."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from evenhand.inference.runtime import Floats
from evenhand.slant.classifier import Classifier, damped
from evenhand.slant.cleaning import CleanSentence
from evenhand.slant.terms import QUOTED, keys_of, terms_of
from evenhand.training.slant_data import FOLDS, Article, balanced_weights

# A term must be in this many articles and outlets, with no outlet holding most of its uses.
# This keeps out the boilerplate that cleaning misses.
FEWEST_ARTICLES, FEWEST_OUTLETS, LARGEST_SHARE = 12, 5, 0.5
QUOTED_SCALE = 0.7
PENALTY = 0.7
STEPS = 14


def _count(
    texts: Iterable[Sequence[CleanSentence]],
) -> tuple[NDArray[np.uint32], Floats, sparse.csr_array]:
    """The terms' keys, a scale for each, and a row of their counts for each text."""
    keys, counts, quoted = [], [], []
    for sentences in texts:
        terms = [term for sentence in sentences for term in terms_of(sentence)]
        found, first, count = np.unique(keys_of(terms), return_index=True, return_counts=True)
        keys.append(found)
        counts.append(count.astype(np.float32))
        quoted.append(np.array([terms[at][0] == QUOTED for at in first.tolist()], bool))
    every, columns = np.unique(np.concatenate(keys), return_inverse=True)
    scales = np.ones(len(every), np.float32)
    scales[columns[np.concatenate(quoted)]] = QUOTED_SCALE
    starts = np.cumsum([0, *map(len, keys)])
    return every, scales, sparse.csr_array((np.concatenate(counts), columns, starts))


def _widespread(counts: sparse.csr_array, found: Sequence[Article]) -> NDArray[np.intp]:
    _, outlets = np.unique([article.outlet for article in found], return_inverse=True)
    members = sparse.csr_array((np.ones(len(found)), (outlets, np.arange(len(found)))))
    uses = (members @ counts.sign()).tocsc()
    total = uses.sum(axis=0)
    shared = uses.max(axis=0).toarray().ravel() <= LARGEST_SHARE * total
    return np.flatnonzero(
        shared & (total >= FEWEST_ARTICLES) & (np.diff(uses.indptr) >= FEWEST_OUTLETS)
    )


def _solve(product: Callable[[Floats], Floats], wanted: Floats) -> Floats:
    """Conjugate gradients on every column at once, which shares each pass over the matrix."""
    solution, residual, direction = np.zeros_like(wanted), wanted.copy(), wanted.copy()
    size = (residual**2).sum(axis=0)
    for _ in range(STEPS):
        moved = product(direction)
        step = size / ((direction * moved).sum(axis=0) + 1e-20)
        solution += step * direction
        residual -= step * moved
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / (before + 1e-20) * direction
    return solution


def _problems(found: Sequence[Article], folds: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Targets and weights, in two columns a fit. Center articles have no say on the first axis."""
    side = np.array([{"left": -1, "center": 0, "right": 1}[article.label] for article in found])
    weights = np.zeros((len(found), FOLDS + 1, 2), np.float32)
    for fold in range(FOLDS + 1):
        rows = np.flatnonzero(folds != fold).tolist()
        weights[rows, fold] = balanced_weights([found[at] for at in rows], ample=200)[:, None]
    weights[side == 0, :, 0] = 0
    targets = np.tile(np.column_stack([side, (side == 0) - 1 / 3]), FOLDS + 1)
    return targets.astype(np.float32), weights.reshape(len(found), -1)


def fit_classifiers(
    found: Sequence[Article], texts: Iterable[Sequence[CleanSentence]], folds: NDArray[np.int64]
) -> list[Classifier]:
    """Ridge regressions. Number n has not seen fold n, and the last has seen them all."""
    keys, scales, counts = _count(texts)
    kept = _widespread(counts, found)
    values = counts[:, kept]
    rarity = np.sqrt(1 + np.log(len(found) / np.bincount(values.indices, minlength=len(kept))))
    scales = (scales[kept] * rarity).astype(np.float16).astype(np.float32)
    values.data = damped(values.data) * scales[values.indices]
    lengths = np.sqrt((values**2).sum(axis=1) + 1e-6)
    rows = (sparse.diags_array(1 / lengths) @ values).astype(np.float32)

    targets, weights = _problems(found, folds)
    means = rows.T @ weights / weights.sum(axis=0)

    def gathered(errors: Floats) -> Floats:
        sums: Floats = rows.T @ (weights * errors) - means * (weights * errors).sum(axis=0)
        return sums

    fitted = _solve(
        lambda w: gathered(rows @ w - (means * w).sum(axis=0)) + PENALTY * w, gathered(targets)
    )
    biases = -(means * fitted).sum(axis=0)
    return [
        Classifier(keys[kept], scales, fitted[:, at : at + 2], biases[at : at + 2])
        for at in range(0, fitted.shape[1], 2)
    ]
