"""Items and annotators as the names of files, and back."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from evenhand.errors import OutputError
from evenhand.formats.annotations.records import UNNAMED

# What some file system forbids or hides, and the sign that escapes it.
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^[._ ]|[. ]$')
_LONGEST = 240


def to_file_name(name: str) -> str:
    safe = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name)
    if len(safe.encode()) > _LONGEST:
        raise OutputError(
            f"'{name[:40]}…' is too long to name a file. Shorten it, or choose another format."
        )
    return safe


def from_file_name(name: str) -> str:
    return unquote(name)


def owners(paths: Sequence[PurePosixPath]) -> list[tuple[str, str]]:
    """For each file, the annotator that its folder names, and the rest of its path."""
    parts = [path.with_suffix("").parts for path in paths]
    # An archive often wraps everything in one more folder.
    while len({one[0] for one in parts}) == 1 and all(one[1:] for one in parts):
        if not any(one[2:] for one in parts):
            break
        parts = [one[1:] for one in parts]
    return [
        (from_file_name(one[0]), from_file_name("/".join(one[1:])))
        if one[1:]
        else (UNNAMED, from_file_name(one[0]))
        for one in parts
    ]
