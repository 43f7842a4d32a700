"""Pairs each document with at most one of the other group that opens on the same matter."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.coverage.aliases import Aliases
from evenhand.coverage.table import Contrast
from evenhand.coverage.topics import Topic
from evenhand.inference.embedder import Embedder
from evenhand.inference.workers import map_in_order

LEAST_SIMILARITY = 0.5
_CELLS_AT_ONCE = 10_000_000

Vectors = NDArray[np.float32]


def embed_leads(leads: Sequence[str], embedder: Embedder, aliases: Aliases | None) -> Vectors:
    """Without the subjects' names, which would otherwise be most of a headline's meaning."""
    texts = (aliases.mask(lead, "") if aliases else lead for lead in leads)
    return np.array(list(map_in_order(embedder.embed, texts)), np.float32)


def _nearest(vectors: Vectors, others: Vectors) -> NDArray[np.intp]:
    step = max(1, _CELLS_AT_ONCE // len(others))
    blocks = (vectors[at : at + step] @ others.T for at in range(0, len(vectors), step))
    return np.concatenate([block.argmax(axis=1) for block in blocks])


def topics_by_meaning(contrast: Contrast, vectors: Vectors) -> list[Topic]:
    """Two documents are a pair if each is the other's nearest, and they are near enough."""
    first, second = vectors[contrast.first], vectors[contrast.second]
    forth, back = _nearest(first, second), _nearest(second, first)
    similarities = (first * second[forth]).sum(axis=1)
    is_pair = (back[forth] == np.arange(len(first))) & (similarities >= LEAST_SIMILARITY)
    found = sorted(np.flatnonzero(is_pair).tolist(), key=lambda at: -similarities[at])
    return [
        Topic(
            f"Pair {number}",
            [int(contrast.first[at])],
            [int(contrast.second[forth[at]])],
            round(float(similarities[at]), 3),
        )
        for number, at in enumerate(found, start=1)
    ]
