"""Array types, and sums over the rows that share a code."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, count
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Name = TypeVar("Name", bound=Hashable)


def encode(values: Iterable[Name]) -> tuple[Codes, list[Name]]:
    """A code for each value, and the values in order of first appearance."""
    # Each new value gets the position at which it first stood, in one pass that stays in C.
    firsts: dict[Name, int] = {}
    positions = np.fromiter(map(firsts.setdefault, values, count()), np.intp)
    codes = np.cumsum(positions == np.arange(len(positions))) - 1
    return codes[positions], list(firsts)


def select(codes: Codes, names: Sequence[Name], rows: Codes) -> tuple[Codes, list[Name]]:
    """Some rows of an encoded column, without the names that they do not use."""
    used = np.bincount(codes[rows], minlength=len(names)) > 0
    return (np.cumsum(used) - 1)[codes[rows]], list(compress(names, used.tolist()))


def sums(codes: Codes, values: Floats | Mask, size: int = 0) -> Floats:
    return np.bincount(codes, values, size).astype(np.float64)


def divide(top: Floats, bottom: Floats | Codes, otherwise: float = np.nan) -> Floats:
    """`otherwise` where the divisor is not above zero."""
    quotient = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), otherwise)
    np.divide(top, bottom, out=quotient, where=bottom > 0)
    return quotient


def means(codes: Codes, values: Floats | Mask, size: int = 0) -> Floats:
    return divide(sums(codes, values, size), np.bincount(codes, minlength=size))


def mean_of_others(codes: Codes, values: Floats, weights: Floats) -> Floats:
    """For each row, the weighted mean of the other rows with its code. NaN if it is alone."""
    top = sums(codes, weights * values)[codes] - weights * values
    return divide(top, sums(codes, weights)[codes] - weights)


def rows_by_code(codes: Codes, size: int) -> list[Codes]:
    ends = np.cumsum(np.bincount(codes, minlength=size))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])


def optional(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
