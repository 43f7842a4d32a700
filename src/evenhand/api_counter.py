"""The library's front door for answering hateful messages."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from os import PathLike, fspath
from threading import Lock
from typing import Any

from evenhand.arguments.corrections import read_corrections
from evenhand.arguments.records import Language
from evenhand.checker.counter import Counterer, CounterModels
from evenhand.checker.counter_report import CounterReport
from evenhand.checker.models import shared_models
from evenhand.errors import InputError
from evenhand.formats.limits import as_document, check_length
from evenhand.formats.replies import given_approved, read_approved
from evenhand.inference.own_model import OwnModel, read_own_model
from evenhand.settings.counter import ALTERNATIVES, CounterOptions
from evenhand.settings.endpoint import endpoint_from
from evenhand.text.document import Document

Folder = str | PathLike[str] | None
Replies = str | PathLike[str] | Iterable[Mapping[str, Any]] | None

_loading = Lock()


@lru_cache(maxsize=3)
def _models(own: OwnModel | None) -> CounterModels:
    return CounterModels(shared_models(own))


def _counterer(
    approved: Replies, chat_url: str | None, chat_model: str | None, model: Folder, **settings: Any
) -> Counterer:
    options = CounterOptions(endpoint=endpoint_from(chat_url, chat_model), **settings)
    if isinstance(approved, str | PathLike):
        rows = read_approved(fspath(approved))
    else:
        rows = given_approved(() if approved is None else approved)
    with _loading:
        return Counterer(_models(read_own_model(model, "argument")), options, rows)


def _message(text: str | Document, name: str) -> Document:
    document = as_document(text, name)
    check_length(len(document.text), name)
    return document


def counter_many(
    texts: Iterable[str | Document],
    *,
    language: Language | None = None,
    insist: bool = False,
    max_length: int | None = None,
    alternatives: int = ALTERNATIVES,
    approved: Replies = None,
    chat_url: str | None = None,
    chat_model: str | None = None,
    model: Folder = None,
) -> Iterator[CounterReport]:
    """Reports for many messages, lazily, in order, on every core. See `counter`."""
    if isinstance(texts, str):
        raise InputError("texts: is one text. Pass a list of texts, or call `counter`.")
    counterer = _counterer(
        approved,
        chat_url,
        chat_model,
        model,
        language=language,
        insist=insist,
        max_length=max_length,
        alternatives=alternatives,
    )
    return counterer.counter_all(_message(text, str(n)) for n, text in enumerate(texts, 1))


def counter(
    text: str,
    *,
    parts: Mapping[str, Any] | None = None,
    language: Language | None = None,
    insist: bool = False,
    max_length: int | None = None,
    alternatives: int = ALTERNATIVES,
    approved: Replies = None,
    chat_url: str | None = None,
    chat_model: str | None = None,
    model: Folder = None,
) -> CounterReport:
    """A message's triage, its argument in parts, and drafts of replies. Loads models if need be.

    `parts` corrects the analysis, as in `{"collective": ["tenants"]}`. `insist` drafts although no
    hate was detected. `approved` is a table of your own replies and facts, as a file or as rows.
    `model` is a folder that `evenhand train --study` wrote.
    """
    document = _message(text, "text")
    corrections = None if parts is None else read_corrections(parts, document.text)
    counterer = _counterer(
        approved,
        chat_url,
        chat_model,
        model,
        language=language,
        insist=insist,
        max_length=max_length,
        alternatives=alternatives,
    )
    return counterer.counter(document, corrections)
