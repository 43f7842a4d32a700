"""Reads JSON and JSON Lines as tables, one object a row."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from evenhand.formats import limits
from evenhand.formats.decoding import (
    UNDECODABLE,
    UNDECODABLE_ADVICE,
    preview,
    read_lines,
    read_pieces,
)
from evenhand.formats.json_scanner import DECODER, TOO_DEEP, JsonScanner, invalid_json
from evenhand.formats.rows import Rejection, Row, count_named, listed
from evenhand.formats.source import Source

# Keys under which exports wrap their records, whatever else stands beside them.
_WRAPPERS = ("data", "items", "records", "rows", "results", "articles", "stories", "documents")
_NESTED = (dict, list)
_ARRAY_OR_INDENTED = re.compile(r"\s*(?:\[\s*\{|\{ *[\r\n])")


def read_json_lines(
    source: Source, *, encoding: str | None, expected: Collection[str]
) -> Iterator[Row | Rejection]:
    if _ARRAY_OR_INDENTED.match(preview(source, encoding)):
        yield from read_json(source, encoding=encoding, expected=expected)
        return
    for number, line in enumerate(read_lines(source, encoding), start=1):
        # Files joined end to end keep their byte-order marks.
        if line := line.lstrip("\ufeff").strip():
            yield _parse_line(line, number, f"{source.name}: line {number}")


def read_json(
    source: Source, *, encoding: str | None, expected: Collection[str]
) -> Iterator[Row | Rejection]:
    scanner = JsonScanner(source, read_pieces(source, encoding))
    for number, value in enumerate(_records(source, scanner, expected), start=1):
        yield _row(value, number, f"{source.name}: record {number}")


def _parse_line(line: str, number: int, place: str) -> Row | Rejection:
    if UNDECODABLE in line:
        return Rejection(f"{place} {UNDECODABLE_ADVICE}")
    try:
        return _row(DECODER.decode(line.removesuffix(",")), number, place)
    except json.JSONDecodeError as error:
        return Rejection(f"{place} {invalid_json(error.msg)}")
    except ValueError:
        return Rejection(f"{place} {invalid_json('A number is too long')}")
    except RecursionError:
        return Rejection(f"{place} {TOO_DEEP}")


def _records(source: Source, scanner: JsonScanner, expected: Collection[str]) -> Iterator[Any]:
    while scanner.peek():
        if scanner.take("["):
            yield from (scanner.value() for _ in scanner.members("]"))
        elif scanner.take("{"):
            yield from _unwrap(source, scanner, expected)
        else:
            yield scanner.value()


def _unwrap(source: Source, scanner: JsonScanner, expected: Collection[str]) -> Iterator[Any]:
    """The records that an object wraps, or the object itself if it is a record."""
    others: dict[str, Any] = {}
    wrapper, is_record = None, False
    for _ in scanner.members("}"):
        key = str(scanner.value())
        scanner.expect(":")
        if not scanner.take("["):
            others[key] = scanner.value()
            is_record = is_record or count_named([key], expected) > 0
            continue
        values = (scanner.value() for _ in scanner.members("]"))
        first = list(islice(values, 1))
        fits = _holds_records(first) and (not expected or count_named(first[0], expected) > 0)
        if wrapper is None and fits and (not is_record or key.lower() in _WRAPPERS):
            wrapper = key
            yield from chain(first, values)
        else:
            others[key] = [*first, *values]

    if wrapper is None:
        yield others
    elif unread := [
        key
        for key, value in others.items()
        if _holds_records(value) or count_named([key], expected)
    ]:
        source.note(f"the records under '{wrapper}' are read, and not {listed(unread)}.")


def _holds_records(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(member, dict) for member in value)


def _row(value: object, number: int, place: str) -> Row | Rejection:
    if not isinstance(value, dict):
        return Rejection(f'{place} is not an object. Write it like {{"text": "..."}}.')
    level: list[Any] = [value]
    for _ in range(limits.NESTING):
        members = chain.from_iterable(
            parent.values() if isinstance(parent, dict) else parent for parent in level
        )
        level = [member for member in members if isinstance(member, _NESTED)]
        if not level:
            return Row(number, value)
    return Rejection(f"{place} {TOO_DEEP}")
