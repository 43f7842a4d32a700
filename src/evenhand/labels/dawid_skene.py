"""Dawid and Skene's EM (1979, doi:10.2307/2346806), which learns whom to trust on which label."""

import numpy as np
from scipy.sparse import csr_array

from evenhand.labels.arrays import Codes, Floats, select

MOST_ROUNDS = 100
_TOLERANCE = 1e-5
_FLOOR = 1e-10


def dawid_skene(
    item: Codes, annotator: Codes, label: Codes, weight: Floats, start: Floats
) -> Floats:
    """Each label's chance for each item. `start` is the first guess: the share of the votes."""
    labels, items = start.shape
    # An answer is one annotator giving one label.
    answer = annotator * labels + label
    answer, answers = select(answer, range(int(answer.max()) + 1), np.arange(len(answer)))
    owner = np.array(answers) // labels
    shape = (items, len(answers))
    heard = csr_array((weight, (item, answer)), shape=shape)
    given = heard.sign().T
    owned = csr_array((np.ones(len(owner)), (owner, np.arange(len(owner)))))

    chances, previous = start, -np.inf
    for _ in range(MOST_ROUNDS):
        # M-step: how often each annotator gives each answer, for each true label.
        confusion = np.maximum(np.stack([given @ row for row in chances], axis=1), _FLOOR)
        confusion /= (owned @ confusion)[owner]
        prior = np.maximum(chances.mean(axis=1, keepdims=True), _FLOOR)
        # E-step, in logarithms.
        scores = np.stack([heard @ row for row in np.log(confusion.T)]) + np.log(prior)
        best = scores.max(axis=0)
        chances = np.exp(scores - best)
        total = chances.sum(axis=0)
        chances /= total
        likelihood = (best + np.log(total)).sum() / len(item)
        if likelihood - previous < _TOLERANCE:
            break
        previous = likelihood
    return chances
