"""Scores found arguments against annotated ones, by whitespace words as the paper does."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.arguments.records import PARTS, PREMISES, Argument
from evenhand.text.span import Span
from evenhand.training.arguments.message import Message
from evenhand.training.evaluation.figures import macro_f1

Pair = tuple[Message, Argument]

MEASURES = ("argumentative", *PARTS, *(f"{premise}_type" for premise in PREMISES))


def marked_words(text: str, spans: Sequence[Span]) -> NDArray[np.bool_]:
    words = (match.span() for match in re.finditer(r"\S+", text))
    return np.array([any(s.start < end and start < s.end for s in spans) for start, end in words])


def word_counts(text: str, wanted: Sequence[Span], found: Sequence[Span]) -> tuple[int, int]:
    """Twice the words in both, and the words in each: F1 is the ratio of their sums."""
    one, other = marked_words(text, wanted), marked_words(text, found)
    return 2 * int((one & other).sum()), int(one.sum() + other.sum())


def word_f1(counts: NDArray[Any]) -> float:
    return float(counts[:, 0].sum() / max(1, counts[:, 1].sum()))


def rows_for(measure: str, pairs: Sequence[Pair]) -> list[tuple[Any, Any]]:
    """One row a message. Parts and types are scored on the messages annotated as arguments."""
    if measure == "argumentative":
        return [(message.argumentative, found.argumentative) for message, found in pairs]
    pairs = [pair for pair in pairs if pair[0].argumentative]
    if measure in PARTS:
        return [word_counts(m.text, m.parts[measure], f.components[measure]) for m, f in pairs]
    premise = measure.removesuffix("_type")
    return [(m.types[premise], getattr(f, measure) or "") for m, f in pairs if premise in m.types]


def figure_from(measure: str, rows: NDArray[Any]) -> float:
    return word_f1(rows) if measure in PARTS else macro_f1(rows)


def score(measure: str, pairs: Sequence[Pair]) -> float:
    return figure_from(measure, np.array(rows_for(measure, pairs)))
