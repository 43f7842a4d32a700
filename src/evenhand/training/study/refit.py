"""Refits a head's last layers by logistic regression, held near their shipped weights."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import Head

# On the summed loss, so that a larger study moves a layer further. The strongest comes first.
PENALTIES = (1e4, 1e3, 1e2, 1e1)
# A study that is only stricter or milder than the shipped model needs nothing but the intercept.
_INTERCEPT_PENALTY = 1.0
_STEPS = 100


@dataclass(frozen=True)
class Rows:
    """What one layer was given, what the shipped head made of it, and the right class."""

    inputs: Floats
    logits: Floats
    labels: NDArray[Any]


Lessons = Iterable[tuple[str, Rows]]


def _by_layer(lessons: Lessons) -> dict[str, Rows]:
    gathered = defaultdict(list)
    for layer, rows in lessons:
        if len(rows.labels):
            gathered[layer].append(rows)
    return {
        layer: Rows(
            np.concatenate([rows.inputs for rows in pieces], dtype=np.float32),
            np.concatenate([rows.logits for rows in pieces]),
            np.concatenate([rows.labels for rows in pieces]).astype(int),
        )
        for layer, pieces in gathered.items()
    }


def _loss(logits: Floats, labels: NDArray[Any]) -> tuple[float, Floats]:
    """With its gradient. A lone logit is that of class 1 against class 0."""
    outputs, at = logits.shape[1], np.arange(len(labels))
    padded = np.pad(logits, ((0, 0), (int(outputs == 1), 0))).astype(np.float64)
    logs = log_softmax(padded, axis=1)
    errors = np.exp(logs)
    errors[at, labels] -= 1
    return -float(logs[at, labels].sum()), errors[:, -outputs:].astype(np.float32)


def _changes(rows: Rows) -> Iterator[tuple[Floats, Floats]]:
    """A change of weight and of bias for each penalty."""
    mean, spread = rows.inputs.mean(axis=0), rows.inputs.std(axis=0)
    # An input that hardly varied in training must not get a huge weight.
    spread = np.maximum(spread, max(0.5 * float(np.median(spread)), 0.05))
    scaled = rows.inputs - mean
    scaled /= spread
    shape = (rows.logits.shape[1], len(mean) + 1)

    def objective(flat: NDArray[Any], penalties: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        change = flat.reshape(shape).astype(np.float32)
        loss, errors = _loss(rows.logits + scaled @ change[:, :-1].T + change[:, -1], rows.labels)
        gradient = np.column_stack([errors.T @ scaled, errors.sum(axis=0)]) + penalties * change
        return loss + 0.5 * float((penalties * change**2).sum()), gradient.ravel()

    flat = np.zeros(shape).ravel()
    for penalty in PENALTIES:
        penalties = np.append(np.full(len(mean), penalty), _INTERCEPT_PENALTY)
        options = {"maxiter": _STEPS}
        flat = minimize(objective, flat, (penalties,), "L-BFGS-B", jac=True, options=options).x
        change = flat.reshape(shape).astype(np.float32)
        weight = change[:, :-1] / spread
        yield weight, change[:, -1] - weight @ mean


def refit(head: Head, train: Lessons, dev: Lessons) -> Head:
    """A layer stays as it is if it saw one class only, or if no change helps on dev."""
    tensors, checks = dict(head.tensors), _by_layer(dev)
    for layer, rows in _by_layer(train).items():
        if (check := checks.get(layer)) is None or len(set(rows.labels)) < 2:
            continue
        least, _ = _loss(check.logits, check.labels)
        for weight, bias in _changes(rows):
            loss, _ = _loss(check.logits + check.inputs @ weight.T + bias, check.labels)
            if loss < least:
                least = loss
                tensors[f"{layer}.weight"] = head.tensors[f"{layer}.weight"] + weight
                tensors[f"{layer}.bias"] = head.tensors[f"{layer}.bias"] + bias
    return Head(tensors, head.settings)
