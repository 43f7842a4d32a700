"""Embeds verified indicators and clusters them into an index."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from evenhand.inference.embedder import WIDTH, Embedder
from evenhand.inference.workers import map_in_order
from evenhand.slant.clustering import representatives
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import Indicator
from evenhand.slant.verification import Drop

# Passes a stage's steps through, so that its progress can be shown under the given name.
Tracker = Callable[[Sequence[Any], str], Iterable[Any]]


def untracked(steps: Sequence[Any], _name: str) -> Iterable[Any]:
    return steps


def make_index(
    indicators: Sequence[Indicator],
    embedder: Embedder,
    dropped: Counter[Drop],
    *,
    alpha: float,
    track: Tracker = untracked,
) -> IndicatorIndex:
    """An `alpha` of 0 keeps every indicator."""
    texts = track([indicator.text for indicator in indicators], "Embedding")
    vectors = np.fromiter(map_in_order(embedder.embed, texts), (np.float32, WIDTH))
    index = IndicatorIndex(tuple(indicators), vectors)
    if alpha:
        index = representatives(index, alpha=alpha)
        dropped[Drop.CLUSTERED] += len(indicators) - len(index)
    return index
