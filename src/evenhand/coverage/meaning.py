"""Pairs each document with at most one of the other group that opens on the same matter."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.coverage.aliases import Aliases
from evenhand.coverage.table import Contrast
from evenhand.coverage.topics import Topic
from evenhand.inference.embedder import Embedder
from evenhand.inference.workers import map_in_order

LEAST_SIMILARITY = 0.4
_CELLS_AT_ONCE = 10_000_000

Vectors = NDArray[np.float32]


def embed_leads(leads: Sequence[str], embedder: Embedder, aliases: Aliases | None) -> Vectors:
    """Without the subjects' names, which would otherwise be most of a headline's meaning."""
    texts = (aliases.mask(lead, "") if aliases else lead for lead in leads)
    return np.array(list(map_in_order(embedder.embed, texts)), np.float32)


def _nearest(vectors: Vectors, others: Vectors, handicaps: Vectors) -> list[int]:
    step = max(1, _CELLS_AT_ONCE // len(others))
    blocks = (vectors[at : at + step] @ others.T for at in range(0, len(vectors), step))
    return [int(best) for block in blocks for best in (block - handicaps).argmax(axis=1)]


def topics_by_meaning(contrast: Contrast, vectors: Vectors) -> list[Topic]:
    """Each document proposes its nearest, and the best proposals are taken first."""
    first, second = vectors[contrast.first], vectors[contrast.second]
    # A text that is somewhat like everything would otherwise be everybody's nearest.
    usual = first @ second.mean(axis=0), second @ first.mean(axis=0)
    proposals = {
        *enumerate(_nearest(first, second, usual[1])),
        *((one, other) for other, one in enumerate(_nearest(second, first, usual[0]))),
    }
    cosines = {(one, other): float(first[one] @ second[other]) for one, other in sorted(proposals)}
    topics: list[Topic] = []
    taken: set[int] = set()
    for one, other in sorted(cosines, key=lambda p: usual[0][p[0]] + usual[1][p[1]] - cosines[p]):
        rows = int(contrast.first[one]), int(contrast.second[other])
        if cosines[one, other] >= LEAST_SIMILARITY and taken.isdisjoint(rows):
            taken.update(rows)
            name = f"Pair {len(topics) + 1}"
            topics.append(Topic(name, [rows[0]], [rows[1]], round(cosines[one, other], 3)))
    return topics
