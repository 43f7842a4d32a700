"""Runs an argument model's encoder over the words of one message."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from evenhand.inference.backbones import TOKENIZER_FILE
from evenhand.inference.models import GRAPH_FILE
from evenhand.inference.runtime import Floats, last_states, open_graph
from evenhand.inference.store import BuiltModel

MOST_PIECES_PER_WORD = 8


class FormCutter:
    """Cuts forms into pieces as they are given, case and leading space included."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._first, self._last = self._tokenizer.encode("").ids
        self.mask_id = self._tokenizer.token_to_id("<mask>") or self._last
        self.pieces = lru_cache(maxsize=1 << 16)(self._pieces)

    def _pieces(self, form: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(form[:80], add_special_tokens=False).ids
        return ids[:MOST_PIECES_PER_WORD] or [self._last]

    def cut(self, forms: Sequence[str]) -> tuple[list[int], list[int]]:
        """The piece ids, and bounds such that form i is ids[bounds[i]:bounds[i + 1]]."""
        ids, bounds = [self._first], [1]
        for form in forms:
            ids += self.pieces(form)
            bounds.append(len(ids))
        return [*ids, self._last], bounds


class MessageEncoder:
    def __init__(self, built: BuiltModel) -> None:
        self.built = built
        self.cutter = FormCutter(built.folder / TOKENIZER_FILE)
        self._session = open_graph(built.folder / GRAPH_FILE)

    def encode(self, forms: Sequence[str]) -> Floats:
        """The opening piece's state, then one state a form."""
        ids, bounds = self.cutter.cut(forms)
        pieces = last_states(self._session, ids)[:-1]
        edges = np.array([0, *bounds])
        states: Floats = np.add.reduceat(pieces, edges[:-1]) / np.diff(edges)[:, None].astype("f4")
        return states
