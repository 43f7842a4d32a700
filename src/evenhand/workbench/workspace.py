"""The folder that holds a team's database, secret key and uploads."""

import json
import os
import secrets
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from evenhand.errors import SettingsError
from evenhand.files import replacing

VERSION = 1
MANIFEST = "workspace.json"


@dataclass(frozen=True, slots=True)
class Workspace:
    folder: Path

    @property
    def database(self) -> Path:
        """Unused when DATABASE_URL names PostgreSQL."""
        return self.folder / "evenhand.sqlite3"

    @property
    def secret_file(self) -> Path:
        return self.folder / "secret-key"

    def files(self, purpose: str) -> Path:
        """A folder for one app's files, made if need be."""
        folder = self.folder / "files" / purpose
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def lock(self, purpose: str) -> FileLock:
        """The system releases it when its process dies."""
        return FileLock(self.folder / f".{purpose}.lock")


def default_folder() -> Path:
    return user_data_path("evenhand", appauthor=False) / "workspace"


def open_workspace(folder: Path | None, *, create: bool = True) -> Workspace:
    """A new workspace needs a folder that is empty or absent."""
    workspace = Workspace((folder or default_folder()).expanduser().absolute())
    try:
        if not (workspace.folder / MANIFEST).exists():
            _check_free(workspace.folder, create)
            workspace.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            workspace.folder.chmod(0o700)
        with workspace.lock("setup"):
            _complete(workspace)
    except OSError as error:
        raise SettingsError(
            f"{workspace.folder}: cannot be used ({error.strerror}). Choose another --workspace."
        ) from error
    return workspace


def _check_free(folder: Path, create: bool) -> None:
    if not create:
        raise SettingsError(
            f"{folder}: is not a workspace. Name yours with --workspace, or start one with "
            "`evenhand serve` or `evenhand study create`."
        )
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise SettingsError(
            f"{folder}: holds other files, and no {MANIFEST}. Give --workspace an empty folder."
        )


def _complete(workspace: Workspace) -> None:
    manifest = workspace.folder / MANIFEST
    if not manifest.exists():
        with replacing(manifest) as partial:
            partial.write_text(json.dumps({"version": VERSION}) + "\n")
    _check_version(manifest)
    if not workspace.secret_file.exists():
        with replacing(workspace.secret_file) as partial:
            os.close(os.open(partial, os.O_CREAT | os.O_WRONLY, 0o600))
            partial.write_text(secrets.token_urlsafe(48))


def _check_version(manifest: Path) -> None:
    try:
        newer = json.loads(manifest.read_bytes())["version"] > VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise SettingsError(f"{manifest}: is damaged. Restore it from a backup.") from error
    if newer:
        raise SettingsError(f"{manifest.parent}: was made by a newer Evenhand. Upgrade to open it.")
