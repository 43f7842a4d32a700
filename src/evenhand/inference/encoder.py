"""Runs the encoder over the tokens of sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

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

# A sentence's piece ids, and the bounds of its tokens among them.
_Cut = tuple[tuple[int, ...], tuple[int, ...]]


@dataclass(frozen=True)
class States:
    """One row a token from two layers, and one vector for the sentence. Shared: never changed."""

    last: Floats
    middle: Floats
    sentence: Floats


def _pooled(bounds: Sequence[int], last: Floats, middle: Floats) -> States:
    edges, at = np.array(bounds)[:, None], np.arange(len(last))
    means = (((edges[:-1] <= at) & (at < edges[1:])) / np.diff(edges, axis=0)).astype("f4")
    tokens = means @ last
    return States(tokens, means @ middle, np.concatenate([last[0], tokens.mean(0)]))


class Encoder:
    def __init__(self, built: BuiltModel) -> None:
        self.built = built
        self.cutter = PieceCutter(built.folder / TOKENIZER_FILE)
        self._session = open_graph(built.folder / GRAPH_FILE)
        self._lock = Lock()
        # The least recently used comes first.
        self._recent: dict[_Cut, States] = {}

    def forget(self) -> None:
        """Drops the recent sentences' states, so that a timing does not profit from them."""
        with self._lock:
            self._recent.clear()

    def encode(self, tokens: Sequence[Span]) -> States:
        return self.encode_many([tokens])[0]

    def encode_many(self, sentences: Sequence[Sequence[Span]]) -> list[States]:
        """Quicker than one by one, and with the very same states."""
        cuts = [(tuple(ids), tuple(bounds)) for ids, bounds in map(self.cutter.cut, sentences)]
        with self._lock:
            found = {cut: self._recent[cut] for cut in cuts if cut in self._recent}
        if new := list({cut for cut in cuts if len(cut[0]) <= MOST_PIECES} - found.keys()):
            found.update(zip(new, self._run(new), strict=True))
        self._remember(found)
        pairs = zip(cuts, sentences, strict=True)
        return [found.get(cut) or self._in_halves(tokens) for cut, tokens in pairs]

    def _run(self, cuts: Sequence[_Cut]) -> list[States]:
        texts = [np.array([ids], np.int64) for ids, _ in cuts]
        layers = self._session.run(["last", "middle"], {"ids": texts})
        rows = zip(cuts, *layers, strict=True)
        return [_pooled(bounds, last[0], middle[0]) for (_, bounds), last, middle in rows]

    def _in_halves(self, tokens: Sequence[Span]) -> States:
        one, other = self.encode_many([tokens[: len(tokens) // 2], tokens[len(tokens) // 2 :]])
        return States(
            np.concatenate([one.last, other.last]),
            np.concatenate([one.middle, other.middle]),
            (one.sentence + other.sentence) / 2,
        )

    def _remember(self, found: dict[_Cut, States]) -> None:
        with self._lock:
            for cut, states in found.items():
                if len(cut[0]) <= _LONGEST_KEPT:
                    self._recent.pop(cut, None)
                    self._recent[cut] = states
            while len(self._recent) > _KEPT_SENTENCES:
                del self._recent[next(iter(self._recent))]
