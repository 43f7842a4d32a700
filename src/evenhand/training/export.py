"""Writes trained weights in the form that ships."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from evenhand.files import replacing
from evenhand.inference.backbones import WEIGHTS_FILE
from evenhand.inference.encoder_graph import measuring_graph
from evenhand.inference.models import Model
from evenhand.inference.runtime import Floats, open_graph
from evenhand.inference.shipped import (
    ADAPTER_FILE,
    MANIFEST_FILE,
    MANIFEST_VERSION,
    ShippedWeights,
)

PROBE = "the mayor's so-called plan, critics said on friday, would cost a staggering $4 million."


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as partial:
        partial.write_bytes(content)


def _write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    _write(folder / MANIFEST_FILE, f"{json.dumps(manifest, indent=2)}\n".encode())


def _halved(tensors: Mapping[str, Floats]) -> dict[str, Any]:
    return {name: np.ascontiguousarray(t, np.float16) for name, t in tensors.items()}


def measure_encoder(
    backbone: Path,
    adapter: Mapping[str, Floats],
    cut: Callable[[str], list[int]],
    texts: Sequence[str],
) -> dict[str, Any]:
    """The adapter, with activation ranges for smoothing and a probe to check builds by."""
    rounded = {name: t.astype(np.float32) for name, t in _halved(adapter).items()}
    session = open_graph(measuring_graph(backbone / WEIGHTS_FILE, rounded))
    names = [output.name for output in session.get_outputs() if output.name.endswith(".ranges")]
    ranges: dict[str, Floats] = {}
    for text in texts:
        seen = session.run(names, {"ids": np.array([cut(text)], np.int64)})
        for name, values in zip(names, seen, strict=True):
            ranges[name] = np.maximum(np.abs(values[0]).max(axis=0), ranges.get(name, 0))
    ids = np.array([cut(PROBE)], np.int64)
    (states,) = session.run(["last"], {"ids": ids})
    return {**_halved({**rounded, **ranges, "probe.states": states}), "probe.ids": ids}


def export_adapter(
    weights: Path, model: Model, tensors: dict[str, Any], facts: Mapping[str, Any]
) -> None:
    """Starts the model's folder afresh, since heads fitted on another adapter are worthless."""
    folder = weights / model.name
    _write(folder / ADAPTER_FILE, save(tensors))
    backbone = {"backbone": model.backbone.repository, "revision": model.backbone.revision}
    _write_manifest(folder, {"version": MANIFEST_VERSION, **backbone, **facts, "heads": {}})


def export_head(
    folder: Path, name: str, tensors: Mapping[str, Floats], settings: Mapping[str, Any]
) -> None:
    shipped = ShippedWeights(folder)
    _write(folder / f"{name}.safetensors", save(_halved(tensors)))
    shipped.manifest["heads"][name] = {"adapter": shipped.adapter_hash, **settings}
    _write_manifest(folder, shipped.manifest)
