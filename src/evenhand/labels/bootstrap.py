"""Intervals from drawing the items again, with replacement."""

from collections.abc import Callable, Iterator

import numpy as np

from evenhand.labels.arrays import Floats
from evenhand.labels.records import Estimate, undefined

# Takes how often each item is drawn, one column a draw. Gives a figure a draw, NaN if undefined.
Statistic = Callable[[Floats], Floats]

RESAMPLES = 1_000
# Above this many items the interval is narrow, and fewer draws place it well enough.
_MANY_ITEMS, _FEWER_RESAMPLES = 50_000, 400
_CELLS_AT_ONCE = 1_000_000
_SEED = 0

NO_SHARED_ITEMS = "No shared items: no item has labels from two annotators."
ONE_LABEL = "All shared items have one and the same label, so chance alone would agree as well."


def estimate(
    statistic: Statistic, items: int | Floats, *, if_undefined: str = ONE_LABEL
) -> Estimate:
    """`items` is their number or, where like items are merged, how many each stands for."""
    weights = np.ones(items) if isinstance(items, int) else items
    if not len(weights):
        return undefined(NO_SHARED_ITEMS)
    value = float(statistic(weights[:, None])[0])
    if np.isnan(value):
        return undefined(if_undefined)
    if weights.sum() < 2:
        return Estimate(value, reason="One shared item gives no interval.")
    found = np.concatenate([statistic(draws) for draws in _draws(weights)])
    low, high = np.nanquantile(found, [0.025, 0.975])
    return Estimate(value, min(float(low), value), max(float(high), value))


def _draws(weights: Floats) -> Iterator[Floats]:
    random, size, total = np.random.default_rng(_SEED), len(weights), int(weights.sum())
    wanted = _FEWER_RESAMPLES if size > _MANY_ITEMS else RESAMPLES
    block = max(1, _CELLS_AT_ONCE // size)
    for done in range(0, wanted, block):
        count = min(block, wanted - done)
        if total > size:
            yield random.multinomial(total, weights / total, count).T.astype(float)
        else:
            drawn = random.integers(size, size=(count, size)) * count + np.arange(count)[:, None]
            yield (
                np.bincount(drawn.ravel(), minlength=size * count)
                .reshape(size, count)
                .astype(float)
            )
