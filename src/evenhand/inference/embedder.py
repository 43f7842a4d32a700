"""Turns texts into unit vectors whose product is their likeness in meaning."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from evenhand.files import replacing
from evenhand.inference.backbones import TOKENIZER_FILE
from evenhand.inference.models import GRAPH_FILE
from evenhand.inference.runtime import Floats, last_states, open_graph
from evenhand.inference.store import BuiltModel

WIDTH = 384
# The length that the backbone was trained on.
MOST_PIECES = 256


class Embedder:
    """Loads its graph on first use, since many texts never need it."""

    def __init__(self, built: BuiltModel) -> None:
        self.built = built
        self._lock = Lock()

    @cached_property
    def _loaded(self) -> tuple[Tokenizer, Any]:
        tokenizer = Tokenizer.from_file(str(self.built.folder / TOKENIZER_FILE))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MOST_PIECES)
        return tokenizer, open_graph(self.built.folder / GRAPH_FILE)

    def embed(self, text: str) -> Floats:
        tokenizer, session = self._loaded
        ids = tokenizer.encode(text.encode("utf-8", "replace").decode()).ids
        mean = last_states(session, ids).mean(axis=0)
        vector: Floats = mean / np.linalg.norm(mean)
        return vector

    def embed_list(self, texts: Sequence[str]) -> Floats:
        """Vectors for a fixed list, such as a lexicon, which are kept in the cache."""
        key = hashlib.sha256("\n".join(texts).encode("utf-8", "replace")).hexdigest()[:16]
        path = self.built.folder / f"list-{key}.npz"
        with self._lock:
            # The archive has a checksum, so any damage is an error here, and the list is redone.
            with suppress(Exception), np.load(path) as stored:
                return np.array(stored["vectors"], np.float32)
            vectors = np.array([self.embed(text) for text in texts], np.float16).reshape(-1, WIDTH)
            # A read-only cache only makes the next run slower.
            with suppress(OSError), replacing(path) as partial, partial.open("wb") as file:
                np.savez(file, vectors=vectors)
            return vectors.astype(np.float32)
