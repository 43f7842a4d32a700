"""Reads a TOML file as people save it, within limits. docs/limits.md states the same numbers."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from evenhand.errors import SettingsError

FILE_BYTES = 2_000_000
NESTING = 100
# The parser's time and memory grow with the square of a dotted key's length.
_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:{_PART}[ \t]*+\.[ \t]*+){{{NESTING + 1}}}", re.M)
_TOO_DEEP = f"is nested more than {NESTING} levels deep. Flatten it."


def read_toml(path: Path) -> dict[str, Any]:
    text = ""
    try:
        text = _text_of(path)
        if _DEEP_KEY.search(text):
            raise SettingsError(f"{path}: {_TOO_DEEP}")
        values = tomllib.loads(text)
    except OSError as error:
        raise SettingsError(f"{path}: cannot be read ({error.strerror}).") from error
    except RecursionError as error:
        raise SettingsError(f"{path}: {_TOO_DEEP}") from error
    except ValueError as error:
        raise SettingsError(f"{path}: is not valid TOML: {error}.{_advice(text, error)}") from error
    _check_values(path, values)
    return values


def _advice(text: str, error: ValueError) -> str:
    """For what Windows and word processors put in a line, which the parser does not name."""
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    if not place:
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    if line.startswith(("“", "”", "‘", "’"), column):
        return ' Use straight quotes: ".'
    if line.startswith("\xa0", column):
        return " That is a no-break space. Type it again."
    if "\\" in line[max(column - 2, 0) : column]:
        return " Write a path with / in place of \\."
    return ""


def _text_of(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(FILE_BYTES + 1)
    if len(content) > FILE_BYTES:
        raise SettingsError(
            f"{path}: is larger than {FILE_BYTES // 10**6} MB, the limit for settings. Shorten it."
        )
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")


def _check_values(path: Path, values: dict[str, Any]) -> None:
    """Refuses what could not even be quoted in a message."""
    level: list[Any] = [values]
    for _ in range(NESTING):
        members = [m for one in level for m in (one.values() if isinstance(one, dict) else one)]
        if any(isinstance(member, int) and member.bit_length() > 64 for member in members):
            raise SettingsError(f"{path}: has a number that is too large for TOML. Correct it.")
        if not (level := [member for member in members if isinstance(member, dict | list)]):
            return
    raise SettingsError(f"{path}: {_TOO_DEEP}")
