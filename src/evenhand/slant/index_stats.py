"""What an index holds, in figures."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import CATEGORIES, Indicator


@dataclass(frozen=True, slots=True)
class LabelStats:
    label: str
    indicators: int
    categories: Mapping[str, int]
    mean_weight: float
    # Of those that have one.
    mean_confidence: float | None


@dataclass(frozen=True, slots=True)
class IndexStats:
    indicators: int
    embedding_model: str
    labels: tuple[LabelStats, ...]


def index_stats(index: IndicatorIndex) -> IndexStats:
    by_label: dict[str, list[Indicator]] = {label: [] for label in index.labels}
    for indicator in index.indicators:
        by_label[indicator.label].append(indicator)
    labels = tuple(_label_stats(label, indicators) for label, indicators in by_label.items())
    return IndexStats(len(index), index.embedding_model, labels)


def _label_stats(label: str, indicators: list[Indicator]) -> LabelStats:
    counts = Counter(indicator.category for indicator in indicators)
    confidences = [each.confidence for each in indicators if each.confidence is not None]
    return LabelStats(
        label=label,
        indicators=len(indicators),
        categories={category: counts[category] for category in CATEGORIES},
        mean_weight=round(fmean(indicator.weight for indicator in indicators), 4),
        mean_confidence=round(fmean(confidences), 4) if confidences else None,
    )
