"""A measured figure with its 95% bootstrap interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    low: float | None = None
    high: float | None = None
    cases: int | None = None


def bootstrap(name: str, rows: Sequence[Any], measure: Callable[[NDArray[Any]], Any]) -> Figure:
    table = np.array(rows)
    draws = np.random.default_rng(0).integers(len(table), size=(RESAMPLES, len(table)))
    low, high = np.quantile([measure(table[draw]) for draw in draws], [0.025, 0.975])
    value = float(measure(table))
    return Figure(name, round(value, 3), round(float(low), 3), round(float(high), 3), len(table))


def share(name: str, outcomes: Sequence[float]) -> Figure:
    return bootstrap(name, outcomes, np.mean)


def f1(pairs: NDArray[Any], label: object = True) -> float:
    """`pairs` holds the true and the predicted label of each case."""
    true, predicted = pairs[:, 0] == label, pairs[:, 1] == label
    return float(2 * (true & predicted).sum() / max(1, true.sum() + predicted.sum()))


def macro_f1(pairs: NDArray[Any]) -> float:
    return float(np.mean([f1(pairs, label) for label in np.unique(pairs[:, 0])]))


def calibration_error(pairs: NDArray[Any]) -> float:
    """Over ten equal bins. `pairs` holds the outcome and the predicted chance of each case."""
    bins = np.minimum(pairs[:, 1] * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, pairs[:, 0] - pairs[:, 1])).sum() / len(pairs))
