"""Fits what turns scores into a verdict: the indicators' weights, the chances and the threshold."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from evenhand.inference.runtime import Floats
from evenhand.slant.default_set import weighed
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.records import LEANINGS, Reliability
from evenhand.slant.terms import keys_of
from evenhand.slant.vote import Ballot

Numbers = NDArray[Any]

# The share of unseen outlets' articles that get a verdict.
ANSWERED = 0.42
SURE_ENOUGH = 0.9
LIGHTEST, HEAVIEST = 0.1, 4.0
# How sharply a tally predicts a label, and how strongly weights are held near 1.
SHARPNESS, RESTRAINT = 0.1, 0.5
_PENALTY = 1e-5


def fit_chances(features: Floats, labels: Numbers, weights: Numbers) -> Floats:
    """A logistic regression over features that are given for each leaning."""
    truth, shares = np.eye(len(LEANINGS))[labels], weights / weights.sum()

    def loss(fitted: Numbers) -> tuple[float, Numbers]:
        logs = special.log_softmax(features @ fitted, axis=1)
        slope = np.einsum("alf,al->f", features, (np.exp(logs) - truth) * shares[:, None])
        strain = _PENALTY * fitted
        return -shares @ (logs * truth).sum(axis=1) + strain @ fitted, slope + 2 * strain

    return np.array(optimize.minimize(loss, np.zeros(features.shape[2]), jac=True).x, np.float32)


def _fit_votes(
    index: IndicatorIndex, vectors: Sequence[Floats], labels: Numbers, weights: Numbers, top: int
) -> dict[int, float]:
    """The weights, none negative, under which the corrected tally best predicts the labels."""
    cells = [
        (article, row)
        for article, found in enumerate(vectors)
        for row in np.argpartition(-found @ index.vectors.T, top, axis=1)[:, :top].ravel().tolist()
    ]
    hits = sparse.csr_array((np.ones(len(cells)), np.array(cells).T), (len(vectors), len(index)))
    sizes = Counter(indicator.label for indicator in index.indicators)
    votes = SHARPNESS * np.array(
        [[(i.label == n) * len(index) / 3 / sizes[n] for n in LEANINGS] for i in index.indicators]
    )
    truth = np.eye(len(LEANINGS))[labels]

    def loss(w: Numbers) -> tuple[float, Numbers]:
        logs = special.log_softmax(hits @ (votes * w[:, None]), axis=1)
        slope = (hits.T @ ((np.exp(logs) - truth) * weights[:, None]) * votes).sum(axis=1)
        strain = RESTRAINT * (w - 1)
        return -weights @ (logs * truth).sum(axis=1) + strain @ (w - 1), slope + 2 * strain

    bounds = [(LIGHTEST, HEAVIEST)] * len(index)
    fitted = optimize.minimize(loss, np.ones(len(index)), jac=True, bounds=bounds).x
    keys = keys_of(indicator.text for indicator in index.indicators)
    return dict(zip(keys.tolist(), fitted.tolist(), strict=True))


def weigh_indicators(
    index: IndicatorIndex, vectors: Sequence[Floats], labels: Numbers, weights: Numbers, top: int
) -> dict[int, float]:
    """`vectors` are each article's descriptors. Those that sink to the floor are dropped."""
    first = _fit_votes(index, vectors, labels, weights, top)
    dropped = {key: 0.0 for key, weight in first.items() if weight <= LIGHTEST}
    # Others take the dropped ones' places among the nearest, so the rest are weighed again.
    return dropped | _fit_votes(weighed(index, dropped), vectors, labels, weights, top)


def vote_shares(ballot: Ballot, vectors: Floats) -> list[float]:
    return list(ballot.vote([ballot.matches(vector) for vector in vectors]).shares.values())


def choose_threshold(confidence: Numbers, weights: Numbers) -> float:
    """`confidence` is 0 for an article that can get no verdict."""
    least = np.quantile(confidence, 1 - ANSWERED, weights=weights, method="inverted_cdf")
    return min(round(float(least), 3), SURE_ENOUGH)


def reliability_bands(
    confidence: Numbers, right: Numbers, weights: Numbers, threshold: float
) -> list[Reliability]:
    """Three bands with about as many verdicts each."""
    confidence = confidence.clip(max=0.99)
    cuts = np.quantile(confidence[confidence >= threshold], [1 / 3, 2 / 3]).round(2).tolist()
    bands = []
    for low, high in pairwise([threshold, *cuts, 1.0]):
        if (inside := (low <= confidence) & (confidence < high)).any():
            share = float(np.average(right[inside], weights=weights[inside]))
            bands.append(Reliability(low, high, round(share, 3), int(inside.sum())))
    return bands
