"""Lists the files of a folder that Evenhand can read."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from evenhand.formats.detection import format_of_name
from evenhand.formats.rows import Rejection, listed
from evenhand.formats.source import NoteListener

# Hidden files, the lock files of Office, and what macOS adds to an archive.
_SKIPPED_PREFIXES = (".", "~$", "__MACOSX")


def list_folder(
    folder: str, *, any_suffix: bool, on_note: NoteListener | None
) -> list[str | Rejection]:
    """Every level, sorted by path."""
    found: list[str | Rejection] = []
    unsupported = Counter[str]()
    for entry in _walk(folder):
        if isinstance(entry, Rejection):
            found.append(entry)
        elif os.path.isdir(entry):
            unsupported["link to a folder"] += 1
        elif os.path.exists(entry) and not os.path.isfile(entry):
            unsupported["device or pipe"] += 1
        elif any_suffix or format_of_name(entry):
            found.append(entry)
        else:
            unsupported[PurePath(entry).suffix.lower() or "no extension"] += 1
    if unsupported and on_note:
        count = unsupported.total()
        on_note(
            f"{folder}: skipped {count} {'file' if count == 1 else 'files'} that Evenhand "
            f"does not read ({listed(sorted(unsupported))})."
        )
    empty = f"{folder}: has no file that Evenhand reads. Name the files, or give --input-format."
    return found or [Rejection(empty, whole_file=True)]


def _walk(folder: str) -> Iterator[str | Rejection]:
    # Links to folders are not followed, since they can loop.
    pending = [(folder, True)]
    while pending:
        path, is_folder = pending.pop()
        if not is_folder:
            yield path
            continue
        try:
            with os.scandir(path) as entries:
                children = [
                    (entry.path, entry.is_dir(follow_symlinks=False))
                    for entry in entries
                    if not entry.name.startswith(_SKIPPED_PREFIXES)
                ]
            pending += sorted(children, reverse=True)
        except OSError as error:
            message = f"{path}: cannot be listed ({error.strerror}). Check your access to it."
            yield Rejection(message, whole_file=True)
