"""Measures the indicator vote alone, with the default set and with another, such as IndiTag's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.formats.index_file import read_index
from evenhand.inference.embedder import WIDTH
from evenhand.inference.runtime import Floats
from evenhand.inference.workers import map_in_order
from evenhand.settings.slant import TOP_INDICATORS
from evenhand.slant.classifier import Scores
from evenhand.slant.clustering import representatives
from evenhand.slant.default_set import default_index, written_index
from evenhand.slant.descriptors import LocalDescriber, passage_at
from evenhand.slant.index import IndicatorIndex, Match
from evenhand.slant.indicator import MOST_CONFIDENCE
from evenhand.slant.records import LEANINGS
from evenhand.slant.verdict import Weighing
from evenhand.slant.vote import Ballot
from evenhand.slant.weights import load_weights, weights_folder
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, bootstrap, f1, macro_f1
from evenhand.training.slant_data import articles, sentences_of

# It halves IndiTag's set. The paper does not give its own.
ALPHA = 0.9
_BASIL_STEP = 4


@dataclass(frozen=True)
class Cases:
    name: str
    texts: list[str]
    # A leaning, or whether the text is biased.
    truths: list[str] | list[bool]

    def figures(
        self, method: str, answers: Sequence[str], *, fully: bool = True
    ) -> Iterator[Figure]:
        """As in the paper, a text that leans left or right counts as biased."""
        title = f"{self.name}, {method}"
        if isinstance(self.truths[0], str):
            yield bootstrap(
                f"{title}: macro F1", list(zip(self.truths, answers, strict=True)), macro_f1
            )
            return
        pairs = [
            (t, said in ("left", "right")) for t, said in zip(self.truths, answers, strict=True)
        ]
        for name, measure in _TABLE_1.items() if fully else [("macro F1", macro_f1)]:
            yield bootstrap(f"{title}: {name}", pairs, measure)


def _found(pairs: NDArray[Any], among: int) -> float:
    return float(pairs.all(axis=1).sum() / max(1, pairs[:, among].sum()))


_TABLE_1: dict[str, Any] = {
    "precision": partial(_found, among=1),
    "recall": partial(_found, among=0),
    "F1": f1,
    "micro F1": lambda pairs: np.mean(pairs[:, 0] == pairs[:, 1]),
    "macro F1": macro_f1,
}


def labelled_sets(bench: Bench) -> list[Cases]:
    found = articles(bench.data, "test")
    babe, basil = bench.data.rows("babe/test"), bench.data.rows("basil/sentences")[::_BASIL_STEP]
    return [
        Cases("AllSides test", [a.text for a in found], [a.label for a in found]),
        Cases("BABE test", [r["text"] for r in babe], [r["label"] == "biased" for r in babe]),
        Cases(
            "BASIL sentences",
            [row["text"] for row in basil],
            [bool(row["lexical"] or row["informational"]) for row in basil],
        ),
    ]


def _by_confidence(index: IndicatorIndex) -> IndicatorIndex:
    weighed = (
        replace(i, weight=i.weight * i.confidence / MOST_CONFIDENCE) if i.confidence else i
        for i in index.indicators
    )
    return replace(index, indicators=tuple(weighed))


def _variants(path: Path) -> Iterator[tuple[str, IndicatorIndex]]:
    whole = read_index(path)
    if not set(whole.labels) <= set(LEANINGS):
        raise InputError(f"{path}: the test sets can score only the labels left, center and right.")
    for name, index in (("unclustered", whole), ("clustered", representatives(whole, alpha=ALPHA))):
        yield f"{path.name}, {name}", index
        yield f"{path.name}, {name}, weighed by confidence", _by_confidence(index)


def _votes(index: IndicatorIndex, vectors: Sequence[Floats]) -> list[str]:
    """One product for many descriptors is several times faster than a search for each."""
    every, top = np.concatenate(vectors), min(TOP_INDICATORS, len(index))
    nearest = iter(
        [Match(index.indicators[row], 0.0) for row in rows]
        for block in np.array_split(every, 1 + len(every) // 500)
        for rows in np.argpartition(block @ index.vectors.T, -top, axis=1)[:, -top:].tolist()
    )
    ballot = Ballot(index, top)
    return [ballot.vote([next(nearest) for _ in found]).label for found in vectors]


def votes(bench: Bench) -> Iterator[Figure]:
    """Every text votes here, however short and whatever its topic, with local descriptors."""
    embedder = bench.models.embedder
    weights, embed = load_weights(weights_folder(embedder)), cache(embedder.embed)
    others = [("default set, unweighed", written_index(embedder))]
    others += _variants(bench.indicators) if bench.indicators else ()

    def described(text: str) -> Floats:
        sentences = sentences_of(text)
        effects = Weighing(weights.calibration, Scores(weights.classifier, sentences)).effects
        seen = LocalDescriber(sentences, effects).describe()
        seen = seen or [passage_at(sentences, at) for at in range(len(sentences))]
        return np.array([embed(one.text) for one in seen], np.float32).reshape(-1, WIDTH)

    for cases in labelled_sets(bench):
        vectors = list(map_in_order(described, cases.texts))
        yield from cases.figures(
            "vote of the default set", _votes(default_index(embedder), vectors)
        )
        for name, index in others:
            yield from cases.figures(f"vote of {name}", _votes(index, vectors), fully=False)
