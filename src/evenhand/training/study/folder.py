"""Writes a model's folder, whole or not at all. `inference.own_model` reads it."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from evenhand.errors import OutputError
from evenhand.files import PARTIAL_SUFFIX, replacing, sha256_of
from evenhand.inference.own_model import OWN_FILE, OWN_VERSION
from evenhand.inference.shipped import ADAPTER_FILE, MANIFEST_FILE, Head, ShippedWeights
from evenhand.text.records import to_plain
from evenhand.training.export import export_head
from evenhand.training.study.record import Training


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a hidden folder beside `folder`, which takes its name if the block ends well."""
    target = folder.resolve()
    partial = target.parent / f".{target.name[:100]}.{secrets.token_hex(4)}{PARTIAL_SUFFIX}"
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise OutputError(f"{folder}: exists already. Delete it, or choose other --weights.")
        partial.mkdir(parents=True)
        yield partial
        if target.exists():
            target.rmdir()
        os.replace(partial, target)
    except OSError as error:
        raise OutputError(
            f"{folder}: cannot be written ({error.strerror or error}). Choose other --weights."
        ) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write_weights(folder: Path, shipped: ShippedWeights, heads: Mapping[str, Head]) -> None:
    """The adapter and the other heads are copied, since a later release may ship others."""
    others = (f"{name}.safetensors" for name in shipped.manifest["heads"] if name not in heads)
    for name in (ADAPTER_FILE, MANIFEST_FILE, *others):
        with replacing(folder / name) as partial:
            shutil.copyfile(shipped.folder / name, partial)
    for name, head in heads.items():
        export_head(folder, name, head.tensors, head.settings)


def write_record(folder: Path, training: Training) -> None:
    files = {path.name: sha256_of(path) for path in sorted(folder.iterdir())}
    record = {"version": OWN_VERSION, **to_plain(training), "sha256": files}
    with replacing(folder / OWN_FILE) as partial:
        partial.write_text(f"{json.dumps(record, indent=2)}\n", encoding="utf-8")
