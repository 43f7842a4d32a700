"""The site's way to the checker. The models load once a process, and every app shares them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from evenhand.errors import InputError
from evenhand.settings.options import CheckOptions, check_options
from evenhand.settings.slant import TOP_INDICATORS, slant_options
from evenhand.text.document import Document
from evenhand.workbench import current, limits

if TYPE_CHECKING:
    from evenhand.checker.checker import Checker


def options_for(
    *,
    only: Iterable[str] | None = None,
    sensitivity: str | None = None,
    fast: bool = False,
    suggestions: bool = True,
    all_stereotypes: bool = False,
    descriptors: Iterable[str] | None = None,
    top_indicators: int = TOP_INDICATORS,
) -> CheckOptions:
    """The server's house style, with a request's choices. No request can name a file or a host."""
    return check_options(
        config=current.house_style(),
        only=only,
        sensitivity=sensitivity,
        fast=fast,
        suggestions=suggestions,
        all_stereotypes=all_stereotypes,
        generate=False,
        endpoint=None,
        slant=slant_options(descriptors, top_indicators),
    )


def checker_for(options: CheckOptions) -> "Checker":
    from evenhand import api

    return api.checker_for(options)


def document_of(text: str) -> Document:
    """A text that is short enough to check while its request waits."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise InputError(
            f"text: is longer than {limits.TEXT_CHARACTERS:,} characters. "
            "Upload it to a collection."
        )
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"text: has half a character at {error.start}. Send it whole.") from error
    return Document(text)
