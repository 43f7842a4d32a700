"""Reads `data`, in which a plug-in tells the markup of a text from its words."""

import json
from dataclasses import replace
from typing import Any

from evenhand.errors import InputError
from evenhand.text.document import BLOCK_END, Document
from evenhand.workbench.checking import document_of

_SHAPE = 'data: is not like {"annotation": [{"text": "A "}, {"markup": "<b>"}]}. Correct it.'


def read_data(data: str) -> Document:
    """Offsets count the markup too, so it stays in the text and is blanked in the prose."""
    try:
        given = json.loads(data)
        pieces = [_piece(part) for part in given.get("annotation", [given])]
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise InputError(_SHAPE) from error
    document = document_of("".join(text for text, _ in pieces))
    return replace(document, prose="".join(prose for _, prose in pieces))


def _piece(part: Any) -> tuple[str, str]:
    match part:
        case {"text": str(text)}:
            return text, text
        case {"markup": str(markup)}:
            meaning = (part.get("interpretAs") or "").encode(errors="replace").decode()
            prose = BLOCK_END if "\n\n" in meaning else meaning
            return markup, prose[: len(markup)].ljust(len(markup))
    raise InputError(_SHAPE)
