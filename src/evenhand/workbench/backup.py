"""Backs a workspace up to one ZIP file, and restores it.

The archive is the workspace's folder. Its database is always SQLite, whatever the workspace uses,
so that a later release can migrate it, and a team can move from one kind of database to the other.
"""

import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import DatabaseError, connection

from evenhand.errors import EvenhandError, InputError, OutputError, SettingsError
from evenhand.files import replacing
from evenhand.workbench import copying, startup
from evenhand.workbench.workspace import MANIFEST, Workspace, default_folder

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_ADVICE = "Give a file that `evenhand workspace backup` wrote."


def back_up(workspace: Workspace, path: Path) -> None:
    """Of a started workspace. It is of one moment, also while a server is running."""
    if path.resolve().is_relative_to(workspace.folder.resolve()):
        raise OutputError(f"{path}: is inside the workspace. Keep a backup somewhere else.")
    try:
        with replacing(path) as partial, TemporaryDirectory(dir=path.parent) as folder:
            snapshot = Workspace(Path(folder)).database
            _snapshot(workspace, snapshot)
            # It holds the secret key and the hashes of passwords.
            os.close(os.open(partial, os.O_CREAT | os.O_WRONLY, 0o600))
            with zipfile.ZipFile(
                partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
            ) as archive:
                archive.write(snapshot, snapshot.name)
                uploads = sorted(
                    one for one in workspace.folder.glob("files/**/*") if one.is_file()
                )
                for file in (workspace.folder / MANIFEST, workspace.secret_file, *uploads):
                    archive.write(file, file.relative_to(workspace.folder))
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise OutputError(f"{path}: cannot be written ({cause}). Choose another name.") from error


def _snapshot(workspace: Workspace, path: Path) -> None:
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(workspace.database)) as source:
            source.execute("VACUUM INTO ?", [str(path)])
    else:
        with copying.sqlite_beside(path) as alias:
            copying.copy_rows("default", alias)


def restore(path: Path, folder: Path | None) -> Workspace:
    """Into a folder and a database that are empty, whole or not at all. It starts Django."""
    target = Workspace((folder or default_folder()).expanduser().absolute())
    try:
        if target.folder.exists() and any(target.folder.iterdir()):
            raise SettingsError(
                f"{target.folder}: is not empty, and a restore replaces nothing. Give --workspace "
                "a new folder."
            )
        with _staging(target.folder) as staged:
            _unpack(path, staged)
            _load(path, staged)
    except OSError as error:
        raise SettingsError(
            f"{target.folder}: cannot be written ({error.strerror}). Choose another --workspace."
        ) from error
    return target


@contextmanager
def _staging(folder: Path) -> Iterator[Workspace]:
    """Inside the folder, which may be a volume of its own. The manifest is moved last."""
    is_new = not folder.exists()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=folder, prefix=".restoring-") as staged:
            yield Workspace(Path(staged))
            folder.chmod(0o700)
            for file in sorted(Path(staged).glob("[!.]*"), key=lambda one: one.name == MANIFEST):
                file.rename(folder / file.name)
    except BaseException:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def _unpack(path: Path, staged: Workspace) -> None:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, *_DAMAGE) as error:
        cause = error.strerror if isinstance(error, OSError) else "not a whole ZIP file"
        raise InputError(f"{path}: cannot be read ({cause}). {_ADVICE}") from error
    with archive:
        if not {MANIFEST, staged.database.name} <= set(archive.namelist()):
            raise InputError(f"{path}: is not a backup of a workspace. {_ADVICE}")
        # zipfile would unpack any other method without bound.
        if any(member.compress_type not in _METHODS for member in archive.infolist()):
            raise InputError(f"{path}: is not compressed as a backup is. {_ADVICE}")
        size = sum(member.file_size for member in archive.infolist())
        if size > shutil.disk_usage(staged.folder).free:
            raise InputError(f"{path}: needs {size // 10**6:,} MB. Make room on the disk.")
        try:
            archive.extractall(staged.folder)
        except _DAMAGE as error:
            raise InputError(f"{path}: is damaged ({error}). Use another copy.") from error
    if staged.secret_file.exists():
        staged.secret_file.chmod(0o600)


def _load(path: Path, staged: Workspace) -> None:
    try:
        startup.start(staged.folder, create=False)
        if connection.vendor != "sqlite":
            if copying.has_rows("default"):
                raise SettingsError(
                    "DATABASE_URL: the database holds a workspace, and a restore replaces nothing. "
                    "Name an empty one."
                )
            with copying.sqlite_beside(staged.database) as alias:
                copying.copy_rows(alias, "default")
            staged.database.unlink()
        connection.close()
    except EvenhandError as error:
        raise type(error)(str(error).replace(str(staged.folder), str(path))) from error
    except DatabaseError as error:
        raise InputError(f"{path}: its database cannot be read ({error}). {_ADVICE}") from error
