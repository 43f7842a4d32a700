"""Runs the encoder over the tokens of one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from evenhand.inference.backbones import TOKENIZER_FILE
from evenhand.inference.models import GRAPH_FILE
from evenhand.inference.pieces import PieceCutter
from evenhand.inference.runtime import Floats, open_graph
from evenhand.inference.store import BuiltModel
from evenhand.text.span import Span

MOST_PIECES = 256
# Boilerplate repeats, and an editor checks a draft again and again. At most 100 MB are kept.
_KEPT_SENTENCES, _LONGEST_KEPT = 200, 80


@dataclass(frozen=True)
class States:
    """One row a token from two layers, and one vector for the sentence. Shared: never changed."""

    last: Floats
    middle: Floats
    sentence: Floats


class Encoder:
    """One sentence a call: int8 shares a scale across a call, so a batch would change scores."""

    def __init__(self, built: BuiltModel) -> None:
        self.built = built
        self.cutter = PieceCutter(built.folder / TOKENIZER_FILE)
        self._session = open_graph(built.folder / GRAPH_FILE)
        self._recall = lru_cache(_KEPT_SENTENCES)(self._run)

    def forget(self) -> None:
        """Drops the recent sentences' states, so that a timing does not profit from them."""
        self._recall.cache_clear()

    def encode(self, tokens: Sequence[Span]) -> States:
        ids, bounds = self.cutter.cut(tokens)
        if len(ids) > MOST_PIECES:
            middle = len(tokens) // 2
            one, other = self.encode(tokens[:middle]), self.encode(tokens[middle:])
            return States(
                np.concatenate([one.last, other.last]),
                np.concatenate([one.middle, other.middle]),
                (one.sentence + other.sentence) / 2,
            )
        run = self._recall if len(ids) <= _LONGEST_KEPT else self._run
        return run(tuple(ids), tuple(bounds))

    def _run(self, ids: tuple[int, ...], bounds: tuple[int, ...]) -> States:
        layers = self._session.run(["last", "middle"], {"ids": np.array([ids], np.int64)})
        edges, at = np.array(bounds)[:, None], np.arange(len(ids))
        means = (((edges[:-1] <= at) & (at < edges[1:])) / np.diff(edges, axis=0)).astype("f4")
        last = means @ layers[0][0]
        return States(last, means @ layers[1][0], np.concatenate([layers[0][0, 0], last.mean(0)]))
