"""The sign-flip permutation test, and the control of false discoveries."""

import numpy as np
from scipy.special import ndtr

from evenhand.labels.arrays import Floats

# Sizes are rounded to this many steps, so that every pattern of signs can be counted. The
# number divides by 1 to 6, which leaves short scales unrounded.
_STEPS = 60
_MOST_COUNTED = 200
_ROUNDING_ERROR = 1e-9


def sign_flip(differences: Floats) -> float:
    """The chance of a sum this high if each difference were as likely to have the other sign."""
    total = differences.sum()
    if total <= _ROUNDING_ERROR:
        return 1.0
    scaled = differences * (_STEPS / np.abs(differences).max())
    steps = np.rint(scaled).astype(np.intp)
    sizes = np.abs(steps[steps != 0])
    # Rounding may not add to the evidence, as it would by erasing many small negative values.
    observed = min(int(steps.sum()), round(scaled.sum()))
    if len(sizes) > _MOST_COUNTED:
        return float(ndtr((sizes.min() - observed) / np.sqrt(sizes @ sizes)))
    # ways[k] counts the patterns whose negative values add up to k. Too many fall short.
    ways = np.zeros((int(sizes.sum()) - observed) // 2 + 1)
    ways[0] = 1.0
    for size in sizes[sizes < len(ways)].tolist():
        ways[size:] += ways[:-size].copy()
    return float(ways.sum() / 2.0 ** len(sizes))


def q_values(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment: the lowest false-discovery rate that admits each."""
    order = np.argsort(p_values)
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return np.minimum(adjusted, 1.0)
