"""A model fitted to a study: a whole copy of one shipped model's folder, with a record."""

import hashlib
import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from evenhand.errors import ModelError, SettingsError
from evenhand.files import sha256_of
from evenhand.inference.models import ARGUMENTS, ENCODER, SPANISH, Model
from evenhand.inference.shipped import ADAPTER_FILE, MANIFEST_FILE, ShippedWeights
from evenhand.settings.options import model_folder

OWN_VERSION = 1
OWN_FILE = "model.json"

ModelKind = Literal["wording", "argument"]

# By kind and language. A record holds those, since the shipped models' names may change.
REPLACED: dict[tuple[str, str], Model] = {
    ("wording", "en"): ENCODER,
    ("argument", "en"): ARGUMENTS,
    ("argument", "es"): SPANISH,
}
COMMAND_FOR = {"wording": "check", "argument": "counter"}
_AGAIN = "Copy the whole folder again, or run `evenhand train --study` again."


@dataclass(frozen=True)
class OwnModel:
    folder: Path
    replaces: Model
    study: str
    # Each file's name and SHA-256.
    files: tuple[tuple[str, str], ...]

    @property
    def checksum(self) -> str:
        """The same only for the same weights and thresholds."""
        return hashlib.sha256(json.dumps(self.files).encode()).hexdigest()[:12]

    def verify(self) -> None:
        for name, recorded in self.files:
            path = self.folder / name
            try:
                if not path.is_file() or sha256_of(path) != recorded:
                    raise ModelError(f"{path}: is missing, or has changed since training. {_AGAIN}")
            except OSError as error:
                raise ModelError(f"{path}: cannot be read ({error.strerror}). {_AGAIN}") from error
        manifest, backbone = ShippedWeights(self.folder).manifest, self.replaces.backbone
        if (manifest["backbone"], manifest["revision"]) != (backbone.repository, backbone.revision):
            raise ModelError(
                f"{self.folder}: was fitted on a backbone that this Evenhand does not run. "
                "Run `evenhand train --study` again."
            )


def read_own_model(folder: str | PathLike[str] | None, kind: ModelKind) -> OwnModel | None:
    """Reads only the record, so it is quick. None stands for the shipped model."""
    if folder is None:
        return None
    path = model_folder(folder) / OWN_FILE
    try:
        record = json.loads(path.read_bytes())
        if record["version"] != OWN_VERSION:
            raise ModelError(
                f"{path}: has version {record['version']!r}, and this Evenhand reads "
                f"{OWN_VERSION}. Upgrade Evenhand."
            )
        replaces, files = REPLACED[record["kind"], record["language"]], record["sha256"]
        if not {ADAPTER_FILE, MANIFEST_FILE} <= files.keys():
            raise ValueError("it lists too few files")
        listed = tuple(sorted((Path(name).name, str(value)) for name, value in files.items()))
        own = OwnModel(path.parent, replaces, str(record["study"]), listed)
    except (FileNotFoundError, NotADirectoryError):
        raise ModelError(
            f"{folder}: is not a folder that holds {OWN_FILE}. Give one that "
            "`evenhand train --study` wrote."
        ) from None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"{path}: cannot be read ({error}). {_AGAIN}") from error
    if record["kind"] != kind:
        raise SettingsError(
            f"{folder}: is a model for `evenhand {COMMAND_FOR[record['kind']]}`, not for "
            f"`evenhand {COMMAND_FOR[kind]}`. Give one from a study with the {kind} template."
        )
    return own
