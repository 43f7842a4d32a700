"""The weights that we trained: one folder a model, with an adapter, heads and a manifest."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from evenhand.errors import ModelError
from evenhand.files import sha256_of
from evenhand.inference.runtime import Floats

MANIFEST_VERSION = 1
ADAPTER_FILE = "adapter.safetensors"
MANIFEST_FILE = "manifest.json"


def default_weights() -> Path:
    return Path(os.environ.get("EVENHAND_WEIGHTS") or Path(__file__).with_name("weights"))


@dataclass(frozen=True)
class Head:
    """A small network over the encoder's states, with the settings that were chosen for it."""

    tensors: Mapping[str, Floats]
    settings: Mapping[str, Any]

    def linear(self, name: str, x: Floats) -> Floats:
        return x @ self.tensors[f"{name}.weight"].T + self.tensors[f"{name}.bias"]

    def relu(self, name: str, x: Floats) -> Floats:
        return np.maximum(self.linear(name, x), 0)


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


class ShippedWeights:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _unreadable(self, name: str, error: Exception) -> ModelError:
        return ModelError(
            f"{self.folder / name}: cannot be read ({error}). Install Evenhand again, or point "
            "EVENHAND_WEIGHTS at a folder that `evenhand train` wrote."
        )

    def _tensors(self, name: str) -> dict[str, Floats]:
        try:
            stored = load_file(self.folder / name)
        except (OSError, SafetensorError) as error:
            raise self._unreadable(name, error) from error
        return {key: tensor.astype(np.float32) for key, tensor in stored.items()}

    @cached_property
    def manifest(self) -> dict[str, Any]:
        try:
            manifest: dict[str, Any] = json.loads((self.folder / MANIFEST_FILE).read_bytes())
            if manifest["version"] != MANIFEST_VERSION:
                raise ValueError(f"it has version {manifest['version']}, not {MANIFEST_VERSION}")
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise self._unreadable(MANIFEST_FILE, error) from error
        return manifest

    @cached_property
    def adapter_hash(self) -> str:
        try:
            return sha256_of(self.folder / ADAPTER_FILE)[:12]
        except OSError as error:
            raise self._unreadable(ADAPTER_FILE, error) from error

    def adapter(self) -> dict[str, Floats]:
        return self._tensors(ADAPTER_FILE)

    def head(self, name: str) -> Head:
        settings = self.manifest["heads"].get(name, {})
        if settings.get("adapter") != self.adapter_hash:
            raise ModelError(
                f"{self.folder}: the {name} head was not fitted on this adapter. "
                "Run `evenhand train` to fit it."
            )
        return Head(self._tensors(f"{name}.safetensors"), settings)
