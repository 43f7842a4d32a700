"""Turns result records into plain JSON values."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

# JSON allows these raw, but terminals obey some, and many readers split lines at the others.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_SCALARS = (str, int, float, type(None))


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else None


def to_plain(value: Any) -> Any:
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, (tuple, list)):
        return [to_plain(item) for item in value]
    if (names := _field_names(value.__class__)) is not None:
        return {name: to_plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    return value


def safe_json(encoded: str) -> str:
    """The same value, spelled so that any terminal may show it."""
    return _RAW_IN_JSON.sub(lambda raw: f"\\u{ord(raw[0]):04x}", encoded)
