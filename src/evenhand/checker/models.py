"""Loads the models that a check needs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, wraps
from threading import Lock, RLock
from typing import Any, TypeVar

from evenhand import __version__
from evenhand.inference.embedder import Embedder
from evenhand.inference.encoder import Encoder
from evenhand.inference.fast import FAST
from evenhand.inference.models import EMBEDDER, ENCODER
from evenhand.inference.own_model import OwnModel
from evenhand.inference.shipped import ShippedWeights
from evenhand.inference.store import BuiltModel, ModelStore
from evenhand.language.dictionary import inflector, lemmatizer
from evenhand.language.identities import Identities
from evenhand.language.reading import Reader
from evenhand.wording.analysis import WordingModels
from evenhand.wording.lexicon import Lexicon
from evenhand.wording.plainer import PlainerWords

Loaded = TypeVar("Loaded")


def describe(built: BuiltModel) -> dict[str, Any]:
    manifest, own = built.weights.manifest, built.own
    return {
        "backbone": manifest["backbone"],
        "revision": manifest["revision"],
        "adapter": built.weights.adapter_hash,
        "precision": built.precision,
        **({"study": own.study, "checksum": own.checksum} if own else {}),
    }


def _word_tables() -> tuple[Lexicon, PlainerWords]:
    lemmatizer()
    inflector()
    return Lexicon(), PlainerWords()


def _once(load: Callable[["LoadedModels"], Loaded]) -> Callable[["LoadedModels"], Loaded]:
    """Threads that ask at the same moment get one copy."""

    @wraps(load)
    def loaded(models: "LoadedModels") -> Loaded:
        with models._lock:
            if load not in models._loaded:
                models._loaded[load] = load(models)
            found: Loaded = models._loaded[load]
        return found

    return loaded


class LoadedModels:
    """Load once and share: nothing here depends on settings, or changes. Each loads when asked."""

    def __init__(
        self, store: ModelStore, *, is_fast: bool = False, like: "LoadedModels | None" = None
    ) -> None:
        """What either this set or `like` loads, both have."""
        self.store = store
        self.is_fast = is_fast
        self._lock: RLock = like._lock if like else RLock()
        self._loaded: dict[object, Any] = like._loaded if like else {}

    @property
    @_once
    def fast(self) -> "LoadedModels":
        """The same, with the small encoder from the package in place of the large one."""
        return self if self.is_fast else LoadedModels(self.store, is_fast=True)

    @property
    @_once
    def embedder(self) -> Embedder:
        return Embedder(self.store.fetch(EMBEDDER))

    @property
    @_once
    def reader(self) -> Reader:
        return Reader(Encoder(self.store.fast() if self.is_fast else self.store.fetch(ENCODER)))

    @property
    @_once
    def wording(self) -> WordingModels:
        embedder = None if self.is_fast else self.embedder
        with ThreadPoolExecutor(1) as pool:
            # A graph is checked and loaded outside the interpreter's lock, so these load beside it.
            tables = pool.submit(_word_tables)
            return WordingModels(self.reader, embedder, *tables.result())

    @property
    @_once
    def identities(self) -> Identities:
        return Identities()

    @property
    def weights(self) -> ShippedWeights:
        return self.reader.encoder.built.weights

    @property
    def versions(self) -> dict[str, Any]:
        encoder = describe(self.reader.encoder.built)
        if self.is_fast:
            return {"evenhand": __version__, FAST: encoder}
        return {**self.versions_without_encoder, ENCODER.name: encoder}

    @property
    def versions_without_encoder(self) -> dict[str, Any]:
        return {"evenhand": __version__, EMBEDDER.name: describe(self.embedder.built)}


_sharing = Lock()


@cache
def _shipped() -> LoadedModels:
    return LoadedModels(ModelStore())


@lru_cache(maxsize=2)
def _with_own(own: OwnModel) -> LoadedModels:
    # A model for arguments changes nothing that is loaded here, so that is not loaded twice.
    return LoadedModels(ModelStore(own=own), like=None if own.replaces == ENCODER else _shipped())


def shared_models(own: OwnModel | None = None) -> LoadedModels:
    """The one set that the library's front doors use, so that a process holds one encoder."""
    with _sharing:
        return _with_own(own) if own else _shipped()
