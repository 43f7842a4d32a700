"""Indicators with their vectors, searched exactly by cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.inference.models import EMBEDDER
from evenhand.inference.runtime import Floats
from evenhand.slant.indicator import Indicator

# Vectors can be compared only with those of the same model.
EMBEDDING_MODEL = f"{EMBEDDER.backbone.repository}@{EMBEDDER.backbone.revision[:12]}"


@dataclass(frozen=True, slots=True)
class Match:
    indicator: Indicator
    similarity: float


@dataclass(frozen=True, eq=False)
class IndicatorIndex:
    indicators: tuple[Indicator, ...]
    # One unit vector of float32 a row, in the order of the indicators.
    vectors: Floats
    embedding_model: str = EMBEDDING_MODEL

    def __len__(self) -> int:
        return len(self.indicators)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({indicator.label for indicator in self.indicators}))

    def search(self, vector: Floats, count: int) -> list[Match]:
        """The indicators most like a unit vector, best first. Of equals, the earlier wins."""
        count = min(count, len(self))
        if count < 1:
            return []
        similarities = self.vectors @ vector.astype(np.float32)
        near = np.flatnonzero(similarities >= np.partition(similarities, -count)[-count])
        best = near[np.argsort(-similarities[near], kind="stable")[:count]]
        # Rounding can take a vector's product with itself just past 1.
        return [Match(self.indicators[row], min(float(similarities[row]), 1.0)) for row in best]

    def subset(self, rows: Sequence[int]) -> "IndicatorIndex":
        indicators = tuple(self.indicators[row] for row in rows)
        return IndicatorIndex(indicators, self.vectors[list(rows)], self.embedding_model)
