"""One file that carries backbones to a machine with no network.

It is a ZIP of the publishers' own files, not of built graphs: a graph is checked on the processor
that runs it, and the pinned checksums mean that a pack need not be trusted.
"""

import json
import shutil
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from evenhand.errors import InputError, OutputError
from evenhand.files import replacing, sha256_of
from evenhand.inference.backbones import Backbone, PinnedFile

PACK_VERSION = 1
_LABEL = "evenhand-pack.json"
_LONGEST_LABEL = 1 << 16
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError)
_REDO = "Make it again with `evenhand models pack`, from this version of Evenhand."


def write_pack(path: Path, folders: Mapping[Backbone, Path]) -> None:
    label = {"version": PACK_VERSION, "revisions": {b.repository: b.revision for b in folders}}
    try:
        with replacing(path) as partial, ZipFile(partial, "w", strict_timestamps=False) as pack:
            pack.writestr(_LABEL, json.dumps(label, indent=2))
            for backbone, folder in folders.items():
                for file in backbone.files:
                    pack.write(folder / file.name, f"{backbone.name}/{file.name}")
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written ({error.strerror or error}). Name another place."
        ) from error


class Pack:
    """Only pinned names are ever read from it, so its own names choose no path."""

    def __init__(self, path: Path, known: Iterable[Backbone]) -> None:
        self._path = path
        try:
            with ZipFile(path) as pack:
                # The library unpacks the other methods without bound.
                if {part.compress_type for part in pack.infolist()} - {ZIP_STORED, ZIP_DEFLATED}:
                    raise ValueError("wrong method")
                with pack.open(_LABEL) as file:
                    label = json.loads(file.read(_LONGEST_LABEL))
            version, revisions = label["version"], dict(label["revisions"])
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror or error}).") from error
        except _DAMAGE as error:
            raise InputError(f"{path}: is not a whole pack of models. {_REDO}") from error
        self.backbones = [b for b in known if revisions.get(b.repository) == b.revision]
        if version != PACK_VERSION or not self.backbones:
            raise InputError(f"{path}: holds no model that this Evenhand can use. {_REDO}")

    def extract(self, backbone: Backbone, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for file in backbone.files:
            name = f"{backbone.name}/{file.name}"
            try:
                self._extract(name, file, folder)
            except _DAMAGE as error:
                raise InputError(f"{self._path}: {name} is damaged in it. {_REDO}") from error

    def _extract(self, name: str, file: PinnedFile, folder: Path) -> None:
        with ZipFile(self._path) as pack, replacing(folder / file.name) as partial:
            # The reader stops at the stated size, so a pack cannot expand beyond the pinned one.
            if pack.getinfo(name).file_size != file.size:
                raise ValueError("wrong size")
            with pack.open(name) as source, partial.open("wb") as target:
                shutil.copyfileobj(source, target, 1 << 20)
            if sha256_of(partial) != file.sha256:
                raise ValueError("wrong checksum")
