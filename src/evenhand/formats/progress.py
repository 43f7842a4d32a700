"""The file beside an output in which a long command keeps its progress, for `--resume`.

It is an SQLite database, whose commits survive a kill and whose lock ends with its process.
"""

import glob
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from evenhand.errors import OutputError, SettingsError
from evenhand.files import PARTIAL_SUFFIX

# Raise it when any command's tables, or what it keeps in them, change.
PROGRESS_VERSION = 1
SUFFIX = ".progress"
# This much work is not thrown away for a forgotten `--resume`.
PRECIOUS_BYTES = 10_000_000


class Progress:
    def __init__(self, database: sqlite3.Connection, name: str, *, is_resumed: bool) -> None:
        self.database = database
        self.name = name
        self.is_resumed = is_resumed
        # While this holds, the file outlasts the command.
        self.is_worth_keeping = is_resumed


@contextmanager
def open_progress(output: Path | None, key: str, *, resume: bool) -> Iterator[Progress]:
    """`key` stands for all that must be the same for a run to go on.

    Without an output, progress goes to a temporary file that SQLite removes.
    """
    path = output and _beside(output)
    name = str(path or "The temporary folder")
    progress, is_full = None, False
    try:
        with closing(sqlite3.connect(path.absolute() if path else "", timeout=0)) as database:
            try:
                is_resumed = _claim(database, name, key, resume=resume)
            except UnicodeDecodeError as error:
                # SQLite's own message quotes the damaged bytes.
                raise sqlite3.DatabaseError from error
            progress = Progress(database, name, is_resumed=is_resumed)
            if output:
                _remove_partial_outputs(Path(os.path.realpath(output)))
            yield progress
    except sqlite3.Error as error:
        is_full = _is_full(error)
        raise _explained(error, name, output) from error
    finally:
        with suppress(OSError):
            # A full disk leaves an empty file, before there is any progress.
            if path and (
                not progress.is_worth_keeping if progress else is_full and _is_empty(path)
            ):
                path.unlink()
                # SQLite leaves a killed run's spent journal, unless this run wrote too.
                path.with_name(f"{path.name}-journal").unlink()


def _is_empty(path: Path) -> bool:
    return not path.stat().st_size


def _is_full(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))


def _beside(output: Path) -> Path:
    # A file's name is at most 255 bytes long, and SQLite adds to it.
    return output.with_name(os.fsencode(output.name)[:230].decode(errors="ignore") + SUFFIX)


def _claim(database: sqlite3.Connection, name: str, key: str, *, resume: bool) -> bool:
    """Locks the file, and empties it unless its run goes on."""
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    database.execute("BEGIN EXCLUSIVE")
    listing = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    tables = [table for (table,) in listing]
    if tables and "evenhand_run" not in tables:
        raise sqlite3.DatabaseError
    if tables and resume:
        if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError
        earlier = database.execute("SELECT version, key FROM evenhand_run").fetchone()
        if earlier != (PROGRESS_VERSION, key):
            raise SettingsError(
                f"{name}: is from a run with other options, models or version of Evenhand. "
                "Give the same as then, or delete it to start again."
            )
        database.commit()
        return True
    if tables and Path(name).stat().st_size > PRECIOUS_BYTES:
        raise SettingsError(
            f"{name}: holds a long run that did not finish. "
            "Add --resume to go on, or delete it to start again."
        )
    for table in tables:
        database.execute(f'DROP TABLE "{table}"')
    database.execute("CREATE TABLE evenhand_run (version INTEGER, key TEXT)")
    database.execute("INSERT INTO evenhand_run VALUES (?, ?)", (PROGRESS_VERSION, key))
    database.commit()
    return False


def _remove_partial_outputs(output: Path) -> None:
    """A killed run leaves its half-written output. The lock shows that none is still running."""
    for partial in output.parent.glob(f".{glob.escape(output.name)}.{'?' * 8}{PARTIAL_SUFFIX}"):
        with suppress(OSError):
            partial.unlink()


def _explained(error: sqlite3.Error, name: str, output: Path | None) -> OutputError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith("SQLITE_BUSY"):
        return OutputError(
            f"{output}: another run is writing it. Wait, or choose another --output."
        )
    if _is_full(error):
        return OutputError(f"{name}: cannot be written ({error}). Free some space, then --resume.")
    if code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return OutputError(
            f"{output}: cannot be written (its folder is missing or read-only). "
            "Choose another --output."
        )
    return OutputError(f"{name}: is damaged, or is not Evenhand's. Move it away to start again.")
