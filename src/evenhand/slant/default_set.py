"""The model-written indicators that ship, weighed by how they behaved on training outlets."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from evenhand.files import read_tsv
from evenhand.inference.embedder import Embedder
from evenhand.slant.cleaning import TABLES
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import Indicator
from evenhand.slant.terms import keys_of
from evenhand.slant.weights import load_weights, weights_folder

# Those about a topic, and those that fit any topic.
INDICATOR_FILES = (Path(__file__).with_name("indicators.tsv"), TABLES / "general_indicators.tsv")


def written_index(embedder: Embedder) -> IndicatorIndex:
    """Every indicator as it was written, with a weight of 1."""
    rows = [row for path in INDICATOR_FILES for row in read_tsv(path)]
    indicators = tuple(Indicator(row["text"], row["category"], row["label"]) for row in rows)
    return IndicatorIndex(indicators, embedder.embed_list([i.text for i in indicators]))


def weighed(index: IndicatorIndex, weights: Mapping[int, float]) -> IndicatorIndex:
    """`weights` go by the checksums of texts. One that was written since training weighs 1."""
    keys = keys_of(indicator.text for indicator in index.indicators).tolist()
    indicators = tuple(
        replace(indicator, weight=round(weights.get(key, 1.0), 3))
        for indicator, key in zip(index.indicators, keys, strict=True)
    )
    kept = [row for row, indicator in enumerate(indicators) if indicator.weight > 0]
    return replace(index, indicators=indicators).subset(kept)


def default_index(embedder: Embedder) -> IndicatorIndex:
    weights = load_weights(weights_folder(embedder)).indicator_weights
    return weighed(written_index(embedder), weights)
