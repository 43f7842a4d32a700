"""The file of an indicator index: a ZIP archive, whose checksums reveal any damage."""

import json
import math
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.errors import InputError, OutputError
from evenhand.files import replacing
from evenhand.inference.embedder import WIDTH
from evenhand.slant.index import EMBEDDING_MODEL, IndicatorIndex
from evenhand.slant.indicator import CATEGORIES, Indicator

# Raise it when a member of the archive is written differently.
INDEX_VERSION = 1

_RECORD = "index.json"
_VECTORS = "vectors.float16"
_STORED_TYPE = "<f2"
_MAKE_ONE = "Make one with `evenhand indicators import` or `build`."


def write_index(index: IndicatorIndex, path: Path) -> None:
    record = {
        "version": INDEX_VERSION,
        "embedding_model": index.embedding_model,
        "width": index.vectors.shape[1],
        "indicators": [asdict(indicator) for indicator in index.indicators],
    }
    try:
        with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            # A bare ZipInfo has a fixed date, so that equal indexes are equal files.
            archive.writestr(zipfile.ZipInfo(_RECORD), json.dumps(record))
            vectors = index.vectors.astype(_STORED_TYPE)
            archive.writestr(zipfile.ZipInfo(_VECTORS), vectors.tobytes())
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written ({error.strerror}). Choose another --output."
        ) from error


def read_index(path: Path, *, any_model: bool = False) -> IndicatorIndex:
    """Refuses another embedding model's index, unless `any_model`, for uses that do not search."""
    try:
        if not path.stat().st_size:
            raise InputError(f"{path}: is empty, not an indicator index. {_MAKE_ONE}")
        with zipfile.ZipFile(path) as archive:
            index = _unpack(path, archive)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    except (
        zipfile.BadZipFile,
        EOFError,
        KeyError,
        OverflowError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"{path}: is not an indicator index, or is damaged. {_MAKE_ONE}"
        ) from error
    if not any_model and (problem := mismatch(path, index)):
        raise InputError(problem)
    return index


def mismatch(path: Path, index: IndicatorIndex) -> str | None:
    """Why the index cannot be searched, if it cannot."""
    width = index.vectors.shape[1]
    if (index.embedding_model, width) == (EMBEDDING_MODEL, WIDTH):
        return None
    return (
        f"{path}: was embedded with {index.embedding_model[:200]} ({width} numbers), and cannot be "
        f"searched with {EMBEDDING_MODEL} ({WIDTH}). Save its indicators with "
        "`evenhand indicators export`, and import them again."
    )


def _unpack(path: Path, archive: zipfile.ZipFile) -> IndicatorIndex:
    # Nothing is compressed, so nothing can unpack to more than the file's size.
    if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
        raise ValueError("compressed")
    record = json.loads(archive.read(_RECORD))
    if record["version"] != INDEX_VERSION:
        raise InputError(
            f"{path}: is an index of version {record['version']!r:.20}, and this Evenhand reads "
            f"version {INDEX_VERSION}. Export it with the Evenhand that made it, and import that."
        )
    indicators = tuple(_indicator(fields) for fields in record["indicators"])
    if not indicators:
        raise InputError(f"{path}: is an index with no indicators. {_MAKE_ONE}")
    stored = np.frombuffer(archive.read(_VECTORS), _STORED_TYPE)
    vectors = stored.reshape(len(indicators), record["width"]).astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    if not np.allclose(lengths, 1, atol=0.01):
        raise ValueError("not unit vectors")
    vectors /= lengths[:, None]
    return IndicatorIndex(indicators, vectors, str(record["embedding_model"]))


def _indicator(fields: dict[str, Any]) -> Indicator:
    match indicator := Indicator(**fields):
        case Indicator(str(), category, str(), int() | float(), int() | float() | None) if (
            category in CATEGORIES
            and indicator.weight >= 0
            and math.isfinite(indicator.weight + (indicator.confidence or 0))
        ):
            return indicator
    raise ValueError("not an indicator")
