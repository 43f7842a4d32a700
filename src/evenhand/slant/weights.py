"""Reads the trained parts of the slant analysis, when a text first needs them."""

import hashlib
import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load

from evenhand.errors import ModelError
from evenhand.inference.embedder import Embedder
from evenhand.inference.shipped import MANIFEST_FILE
from evenhand.slant.classifier import Classifier
from evenhand.slant.records import Reliability
from evenhand.slant.verdict import Calibration

# Raise it when the terms, the features or the files change.
VERSION = 1
TENSORS_FILE = "slant.safetensors"


@dataclass(frozen=True, eq=False)
class SlantWeights:
    # The start of the tensors' checksum.
    id: str
    classifier: Classifier
    calibration: Calibration
    # The least probability that makes a verdict.
    threshold: float
    bands: tuple[Reliability, ...]
    # For the checksum of a default indicator's text, its weight. Zero drops it.
    indicator_weights: dict[int, float]

    def reliability(self, chance: float) -> Reliability:
        return next((band for band in self.bands if chance < band.high), self.bands[-1])


def weights_folder(embedder: Embedder) -> Path:
    """They were fitted with this embedder, and lie beside its own."""
    return embedder.built.weights.folder.with_name("slant")


@lru_cache(maxsize=2)
def load_weights(folder: Path) -> SlantWeights:
    try:
        manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
        if manifest["version"] != VERSION:
            raise ValueError(f"it has version {manifest['version']}, not {VERSION}")
        content = (folder / TENSORS_FILE).read_bytes()
        if (checksum := checksum_of(content)) != manifest["id"]:
            raise ValueError(f"{TENSORS_FILE} does not match the manifest")
        stored = load(content)
        scales, weights, bias = (stored[n].astype("f4") for n in ("scales", "weights", "bias"))
        indicators = (stored[f"indicators.{name}"].tolist() for name in ("keys", "weights"))
        return SlantWeights(
            checksum,
            Classifier(stored["keys"], scales, weights, bias),
            Calibration(stored["alone"], stored["with_vote"]),
            manifest["threshold"],
            tuple(Reliability(**band) for band in manifest["reliability"]),
            dict(zip(*indicators, strict=True)),
        )
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise ModelError(
            f"{folder}: the slant weights cannot be read ({error}). Install Evenhand again, or "
            "run `evenhand train --only slant` to write them."
        ) from error


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
