"""The cache of built models. A folder in it is either whole or absent."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Final, Literal

from platformdirs import user_cache_path

from evenhand.errors import ModelError
from evenhand.inference.backbones import TOKENIZER_FILE, Backbone
from evenhand.inference.checksums import crc32_of
from evenhand.inference.download import obtain
from evenhand.inference.fast import FAST_PRECISION, fast_weights
from evenhand.inference.models import ENCODER, Model
from evenhand.inference.own_model import OwnModel
from evenhand.inference.shipped import ShippedWeights, default_weights

if TYPE_CHECKING:
    from evenhand.inference.packs import Pack

# Part of every folder's name. Raise it when a graph or the record is written differently.
CACHE_VERSION = 2
RECORD_FILE = "record.json"
# In the order in which they are tried.
_PRECISIONS: Final = ("int8", "int7", "float32")

_LOG = logging.getLogger("evenhand")

State = Literal["ready", "absent", "damaged"]


@dataclass(frozen=True)
class BuiltModel:
    folder: Path
    precision: str
    weights: ShippedWeights
    own: OwnModel | None = None


def _is_as_recorded(folder: Path) -> bool:
    record = json.loads((folder / RECORD_FILE).read_bytes())
    return (
        record["precision"] in _PRECISIONS
        and TOKENIZER_FILE in record["crc32"]
        and {path.name for path in folder.glob("*.onnx")} <= record["crc32"].keys()
        and all(crc32_of(folder / name) == value for name, value in record["crc32"].items())
    )


def _remove(path: Path) -> None:
    """A damaged cache may have a file or a link where a folder should be."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


class ModelStore:
    def __init__(
        self,
        *,
        cache: Path | None = None,
        weights: Path | None = None,
        source: Path | None = None,
        own: OwnModel | None = None,
        notify: Callable[[str], None] = _LOG.warning,
    ) -> None:
        """`source` is a folder of backbones to use in place of a download.

        `own` takes the place of the one shipped model that it was fitted from.
        """
        if own:
            own.verify()
        default_cache = os.environ.get("EVENHAND_CACHE") or user_cache_path("evenhand", False)
        self.cache = cache or Path(default_cache)
        self._weights = weights or default_weights()
        self._source = source
        self._own = own
        self.notify = notify

    def weights(self, model: Model) -> ShippedWeights:
        own = self._own_for(model)
        return ShippedWeights(own.folder if own else self._weights / model.name)

    def _own_for(self, model: Model) -> OwnModel | None:
        return self._own if self._own and self._own.replaces == model else None

    def folder(self, model: Model) -> Path:
        inputs = f"{model.backbone.revision[:8]}-{self.weights(model).adapter_hash}"
        return self.cache / "graphs" / f"{model.name}-v{CACHE_VERSION}-{inputs}"

    def state(self, model: Model) -> State:
        """Checks every built file against its checksum."""
        folder = self.folder(model)
        if not os.path.exists(folder):
            return "absent"
        try:
            whole = _is_as_recorded(folder)
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            whole = False
        return "ready" if whole else "damaged"

    def fetch(self, model: Model) -> BuiltModel:
        """The built model. It is downloaded and built first if it is absent or damaged."""
        if self.state(model) != "ready":
            with self._locked():
                # Another process may have built it while this one waited.
                if (state := self.state(model)) != "ready":
                    if state == "damaged":
                        self.notify(f"The cached {model.name} is damaged, so it is built again.")
                    self._build(model)
        folder = self.folder(model)
        precision = json.loads((folder / RECORD_FILE).read_bytes())["precision"]
        return BuiltModel(folder, precision, self.weights(model), self._own_for(model))

    @property
    def has_fast(self) -> bool:
        # The small model must never stand in for one that the user named.
        return not self._own_for(ENCODER)

    def fast(self) -> BuiltModel:
        """The small encoder, which runs from where it was installed."""
        weights = fast_weights(self._weights)
        weights.verify()
        return BuiltModel(weights.folder, FAST_PRECISION, weights)

    def backbone(self, backbone: Backbone) -> Path:
        with self._locked():
            return self._obtain(backbone)

    def unpack(self, pack: "Pack") -> None:
        """Puts a pack's backbones where their downloads would be."""
        with self._locked():
            for backbone in pack.backbones:
                pack.extract(backbone, self.cache / "downloads" / backbone.name)

    def remove(self, model: Model) -> int:
        """Deletes every build of the model and its download. Gives the bytes freed."""
        with self._locked():
            size = self.size(model)
            for folder in self._folders(model):
                _remove(folder)
        return size

    def size(self, model: Model) -> int:
        paths = (path for folder in self._folders(model) for path in folder.rglob("*"))
        return sum(path.stat().st_size for path in paths if path.is_file())

    def _folders(self, model: Model) -> list[Path]:
        return [
            *self.cache.glob(f"graphs/{model.name}-v*"),
            *self.cache.glob(f"downloads/{model.backbone.name}"),
        ]

    def _obtain(self, backbone: Backbone) -> Path:
        return obtain(backbone, self.cache / "downloads", source=self._source, notify=self.notify)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.cache / "lock")
            with suppress(Timeout):
                lock.acquire(blocking=False)
            if not lock.is_locked:
                self.notify("Waiting for another Evenhand process that is preparing the models.")
                lock.acquire()
            try:
                yield
            finally:
                lock.release()
        except OSError as error:
            raise ModelError(
                f"{self.cache}: the model cache cannot be written ({error.strerror or error}). "
                "Free some space, or point EVENHAND_CACHE at another folder."
            ) from error

    def _build(self, model: Model) -> None:
        backbone = self._obtain(model.backbone)
        self.notify(f"Preparing the {model.name} for this machine. This happens once.")
        adapter = self.weights(model).adapter()
        staging = self.cache / "graphs" / "incoming"
        _remove(staging)
        staging.mkdir(parents=True)
        try:
            for precision in _PRECISIONS:
                if model.write_graphs(staging, backbone, adapter, precision):
                    break
                self.notify(f"The {precision} {model.name} is inexact on this processor.")
            else:
                raise ModelError(
                    f"The {model.name} gives wrong results here. Install onnxruntime again."
                )
            shutil.copyfile(backbone / TOKENIZER_FILE, staging / TOKENIZER_FILE)
            record = {
                "version": CACHE_VERSION,
                "precision": precision,
                "crc32": {path.name: crc32_of(path) for path in staging.iterdir()},
            }
            (staging / RECORD_FILE).write_text(json.dumps(record), encoding="utf-8")
            _remove(self.folder(model))
            os.replace(staging, self.folder(model))
        finally:
            shutil.rmtree(staging, ignore_errors=True)
