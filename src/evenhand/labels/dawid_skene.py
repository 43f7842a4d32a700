"""Dawid and Skene's EM (1979, doi:10.2307/2346806), which learns whom to trust on which label."""

import numpy as np
from scipy.sparse import csr_array

from evenhand.labels.arrays import Codes, Floats

MOST_ROUNDS = 100
_TOLERANCE = 1e-5
_FLOOR = 1e-10


def dawid_skene(
    item: Codes, annotator: Codes, label: Codes, weight: Floats, start: Floats
) -> Floats:
    """Each item's chance of each label. `start` is the first guess, such as the share of votes."""
    items, labels = start.shape
    # An answer is one annotator giving one label.
    answers, answer = np.unique(annotator * labels + label, return_inverse=True)
    owner = answers // labels
    shape = (items, len(answers))
    heard = csr_array((weight, (item, answer)), shape=shape)
    given = csr_array((np.ones(len(item)), (item, answer)), shape=shape).T.tocsr()
    owned = csr_array((np.ones(len(owner)), (owner, np.arange(len(owner)))))

    chances, previous = start, -np.inf
    for _ in range(MOST_ROUNDS):
        # M-step: how often each annotator gives each answer, for each true label.
        confusion = np.maximum(given @ chances, _FLOOR)
        confusion /= (owned @ confusion)[owner]
        # E-step, in logarithms.
        scores = heard @ np.log(confusion) + np.log(np.maximum(chances.mean(axis=0), _FLOOR))
        best = scores.max(axis=1, keepdims=True)
        chances = np.exp(scores - best)
        total = chances.sum(axis=1, keepdims=True)
        chances /= total
        likelihood = (best + np.log(total)).sum() / len(item)
        if likelihood - previous < _TOLERANCE:
            break
        previous = likelihood
    return chances
