"""Checks the values in a record, and words what is wrong with them."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from evenhand.formats.rows import cell_text

# JSON can spell half an emoji, as a text cut to length often does. UTF-8 cannot.
_SURROGATE = re.compile("[\ud800-\udfff]")


class BadRecord(Exception):
    """What is wrong with one record, and what to do. The builder adds where it is."""


def shown(value: object) -> str:
    text = str(value)
    return f"'{text[:60]}…'" if text[60:] else f"'{text}'"


def whole(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def as_text(value: object, what: str) -> str:
    if isinstance(value, str):
        return whole(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return cell_text(value)
    found = "is missing" if value is None else f"is {shown(value)}, not a text"
    raise BadRecord(f"{what} {found}. Correct it.")


def as_name(value: object, what: str) -> str:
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
    return [as_object(member, f"a member of {what}") for member in as_list(value, what)]


def to_number(value: object) -> int | float | None:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        number = float(value.replace("_", " ") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() else number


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
    text = whole(json.dumps(values, ensure_ascii=False, default=str))
    safe: dict[str, Any] = json.loads(text, parse_constant=lambda _: None)
    return safe


def to_json(value: object) -> str:
    """One line of JSON, which no other kind of line break splits either."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
