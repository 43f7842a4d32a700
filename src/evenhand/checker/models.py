"""Loads the models that a check needs."""

from functools import cached_property
from typing import Any

from evenhand import __version__
from evenhand.inference.embedder import Embedder
from evenhand.inference.encoder import Encoder
from evenhand.inference.models import EMBEDDER, ENCODER
from evenhand.inference.store import BuiltModel, ModelStore
from evenhand.language.identities import Identities
from evenhand.language.reading import Reader
from evenhand.wording.analysis import WordingModels


def describe(built: BuiltModel) -> dict[str, Any]:
    manifest = built.weights.manifest
    return {
        "backbone": manifest["backbone"],
        "revision": manifest["revision"],
        "adapter": built.weights.adapter_hash,
        "precision": built.precision,
    }


class LoadedModels:
    """Load once and share: nothing here depends on settings, or changes."""

    def __init__(self, store: ModelStore) -> None:
        self.store = store
        # Both are fetched now, so that no later run needs the network.
        encoder, embedder = store.fetch(ENCODER), store.fetch(EMBEDDER)
        self.weights = encoder.weights
        self.embedder = Embedder(embedder)
        self.reader = Reader(Encoder(encoder))
        self.wording = WordingModels(self.reader, self.embedder)
        self.versions = {
            "evenhand": __version__,
            ENCODER.name: describe(encoder),
            EMBEDDER.name: describe(embedder),
        }

    @cached_property
    def identities(self) -> Identities:
        return Identities()
