"""Parts that a caller supplies in place of the model's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.arguments.records import PARTS, PREMISE_TYPES, PREMISES, Piece, PremiseType
from evenhand.errors import InputError

_TYPE_KEYS = {f"{premise}_type": premise for premise in PREMISES}
_KEYS = (*PARTS, *_TYPE_KEYS, "argumentative")


@dataclass(frozen=True)
class Corrections:
    """What is absent here is predicted, from what is present. An empty part stays empty."""

    parts: Mapping[str, tuple[Piece, ...]] = field(default_factory=dict)
    types: Mapping[str, PremiseType] = field(default_factory=dict)
    argumentative: bool | None = None


def _find(words: str, text: str, where: str) -> tuple[int, int]:
    start = text.find(words)
    if not words or start < 0:
        raise InputError(f"{where}: {words!r} is not in the message. Copy it exactly.")
    if text.find(words, start + 1) >= 0:
        raise InputError(f"{where}: {words!r} stands twice in the message. Give start and end.")
    return start, start + len(words)


def _piece(given: Any, text: str, where: str) -> Piece:
    if isinstance(given, str):
        start, end = _find(given, text, where)
        return Piece(start, end, given, None)
    fields = given if isinstance(given, Mapping) else {}
    first, last = fields.get("start"), fields.get("end")
    if type(first) is not int or type(last) is not int or not 0 <= first < last <= len(text):
        raise InputError(
            f"{where}: {given!r} is not a span of the message. Give its words, or a start and an "
            f"end from 0 to {len(text)}."
        )
    if fields.get("text", text[first:last]) != text[first:last]:
        raise InputError(
            f"{where}: {first} to {last} covers {text[first:last]!r}, not {fields['text']!r}. "
            "Count offsets in code points."
        )
    return Piece(first, last, text[first:last], None)


def _pieces(given: Any, text: str, where: str) -> tuple[Piece, ...]:
    several = isinstance(given, Sequence) and not isinstance(given, str)
    pieces = {_piece(one, text, where) for one in (given if several else [given])}
    if blank := [piece for piece in pieces if piece.text.isspace()]:
        raise InputError(f"{where}: {blank[0].start} to {blank[0].end} is blank. Mark some words.")
    return tuple(sorted(pieces, key=lambda piece: (piece.start, piece.end)))


def read_corrections(given: Any, text: str, where: str = "parts") -> Corrections:
    """`given` maps a part to its pieces, each a span or words that stand once in the text."""
    if not isinstance(given, Mapping):
        raise InputError(f'{where}: must be a mapping, such as {{"collective": ["tenants"]}}.')
    if unknown := [key for key in given if key not in _KEYS]:
        raise InputError(f"{where}: {unknown[0]!r} is not a part. Use {', '.join(_KEYS)}.")
    given = {key: value for key, value in given.items() if value is not None}
    parts = {p: _pieces(given[p], text, f"{where}: {p}") for p in PARTS if p in given}
    types = {premise: given[key] for key, premise in _TYPE_KEYS.items() if key in given}
    for premise, kind in types.items():
        if kind not in PREMISE_TYPES:
            raise InputError(f"{where}: {premise}_type is {kind!r}. Use fact, value or policy.")
    argumentative = given.get("argumentative")
    if not isinstance(argumentative, bool | None):
        raise InputError(f"{where}: argumentative is {argumentative!r}. Use true or false.")
    return Corrections(parts, types, argumentative)
