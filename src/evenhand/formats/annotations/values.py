"""Checks the values in a record, and words what is wrong with them."""

import json
import math
from collections.abc import Mapping
from typing import Any

from evenhand.formats.rows import cell_text, whole_characters
from evenhand.labels.scale import parse_label
from evenhand.text.records import safe_json

_MOST_DIGITS = 15


class BadRecord(Exception):
    """What is wrong with one record, and what to do. The builder adds where it is."""


def shown(value: object) -> str:
    text = str(value)
    return f"'{text[:60]}…'" if text[60:] else f"'{text}'"


def as_text(value: object, what: str) -> str:
    if isinstance(value, str):
        return whole_characters(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return cell_text(value)
    found = "is missing" if value is None else f"is {shown(value)}, not a text"
    raise BadRecord(f"{what} {found}. Correct it.")


def as_name(value: object, what: str) -> str:
    if type(value) is str and value.isascii() and (name := value.strip()):
        return name
    if name := as_text(str(value).lower() if isinstance(value, bool) else value, what).strip():
        return name
    raise BadRecord(f"{what} is blank. Fill it in.")


def as_list(value: object, what: str) -> list[Any]:
    if value is None or isinstance(value, list):
        return value or []
    raise BadRecord(f"{what} is {shown(value)}, not a list. Correct it.")


def as_object(value: object, what: str) -> dict[str, Any]:
    if value is None or isinstance(value, dict):
        return value or {}
    raise BadRecord(f"{what} is {shown(value)}, not an object. Correct it.")


def as_objects(value: object, what: str) -> list[dict[str, Any]]:
    members = as_list(value, what)
    if all(type(member) is dict for member in members):
        return members
    return [as_object(member, f"a member of {what}") for member in members]


def to_number(value: object) -> int | float | None:
    """Text is read as a label is, so 3,5 from a spreadsheet is a number too."""
    if isinstance(value, str):
        is_plain = value.isascii() and value.isdigit() and len(value) < _MOST_DIGITS
        value = int(value) if is_plain else parse_label(value)
    if type(value) is int:
        return value if abs(value) < 10**_MOST_DIGITS else None
    if type(value) is float and math.isfinite(value):
        return int(value) if value.is_integer() and abs(value) < 10**_MOST_DIGITS else value
    return None


def as_number(value: object, what: str) -> int | float:
    if (number := to_number(value)) is None:
        raise BadRecord(f"{what} is {shown(value)}, not a number. Correct it.")
    return number


def as_metadata(values: Mapping[str, Any]) -> dict[str, Any]:
    """Values that JSON and a database can hold."""
    if all(
        key.isascii() and (type(value) is int or (type(value) is str and value.isascii()))
        for key, value in values.items()
    ):
        return dict(values)
    text = whole_characters(json.dumps(values, ensure_ascii=False, default=str))
    safe: dict[str, Any] = json.loads(text, parse_constant=lambda _: None)
    return safe


def to_json(value: object) -> str:
    """One line of JSON, which no other kind of line break splits either."""
    return safe_json(json.dumps(value, ensure_ascii=False, default=str))
