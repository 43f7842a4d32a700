"""Loads the models that a check needs."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from evenhand import __version__
from evenhand.inference.embedder import Embedder
from evenhand.inference.encoder import Encoder
from evenhand.inference.models import EMBEDDER, ENCODER
from evenhand.inference.shipped import ShippedWeights
from evenhand.inference.store import BuiltModel, ModelStore
from evenhand.language.identities import Identities
from evenhand.language.morphology import load_tables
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
        # Every analysis may come to need it, so it is fetched now. Slant needs no encoder.
        self.embedder = Embedder(store.fetch(EMBEDDER))

    @cached_property
    def reader(self) -> Reader:
        return Reader(Encoder(self.store.fetch(ENCODER)))

    @cached_property
    def wording(self) -> WordingModels:
        with ThreadPoolExecutor(1) as pool:
            # The graph loads outside the interpreter's lock, so the word tables load beside it.
            tables = pool.submit(load_tables)
            reader = self.reader
            tables.result()
        return WordingModels(reader, self.embedder)

    @property
    def weights(self) -> ShippedWeights:
        return self.reader.encoder.built.weights

    @property
    def versions(self) -> dict[str, Any]:
        return {**self.versions_without_encoder, ENCODER.name: describe(self.reader.encoder.built)}

    @property
    def versions_without_encoder(self) -> dict[str, Any]:
        return {"evenhand": __version__, EMBEDDER.name: describe(self.embedder.built)}

    @cached_property
    def identities(self) -> Identities:
        return Identities()
