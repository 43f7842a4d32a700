"""The library's front door for checking text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from os import PathLike
from pathlib import Path
from threading import Lock

from evenhand.checker.checker import Checker
from evenhand.checker.models import LoadedModels, shared_models
from evenhand.checker.report import Report
from evenhand.errors import InputError
from evenhand.formats.index_file import read_index
from evenhand.formats.limits import as_document
from evenhand.inference.own_model import read_own_model
from evenhand.settings.endpoint import endpoint_from
from evenhand.settings.options import CheckOptions, check_options
from evenhand.settings.slant import TOP_INDICATORS, slant_options
from evenhand.settings.style import Sensitivity
from evenhand.slant.index import IndicatorIndex
from evenhand.text.document import Document

_loading = Lock()


@lru_cache(maxsize=8)
def _checker(
    models: LoadedModels, options: CheckOptions, indicators: IndicatorIndex | None
) -> Checker:
    return Checker(models, options, indicators)


def checker_for(options: CheckOptions, indicators: IndicatorIndex | None = None) -> Checker:
    """A checker over the shared models. The last few are kept."""
    models = shared_models(read_own_model(options.model, "wording"))
    with _loading:
        return _checker(models, options, indicators)


@lru_cache(maxsize=2)
def _index_at(path: Path, _changed: int | None) -> IndicatorIndex:
    return read_index(path)


def _index(path: Path) -> IndicatorIndex:
    """A file is read again only when it changes."""
    return _index_at(path.absolute(), path.stat().st_mtime_ns if path.is_file() else None)


def check_many(
    texts: Iterable[str | Document],
    *,
    only: Iterable[str] | None = None,
    sensitivity: Sensitivity | None = None,
    suggestions: bool = True,
    all_stereotypes: bool = False,
    generate: bool = False,
    chat_url: str | None = None,
    chat_model: str | None = None,
    config: str | PathLike[str] | None = None,
    descriptors: Iterable[str] | None = None,
    indicators: str | PathLike[str] | None = None,
    top_indicators: int = TOP_INDICATORS,
    fast: bool = False,
    model: str | PathLike[str] | None = None,
) -> Iterator[Report]:
    """Reports for many texts, in order, on every core. Ids count from 1. See `check`."""
    if isinstance(texts, str):
        raise InputError("texts: is one text. Pass a list of texts, or call `check`.")
    options = check_options(
        config=Path(config) if config else None,
        only=only,
        sensitivity=sensitivity,
        suggestions=suggestions,
        all_stereotypes=all_stereotypes,
        generate=generate,
        endpoint=endpoint_from(chat_url, chat_model),
        slant=slant_options(descriptors, top_indicators),
        fast=fast,
        model=model,
    )
    checker = checker_for(options, _index(Path(indicators)) if indicators else None)
    return checker.check_all(as_document(text, str(n)) for n, text in enumerate(texts, 1))


def check(
    text: str,
    *,
    only: Iterable[str] | None = None,
    sensitivity: Sensitivity | None = None,
    suggestions: bool = True,
    all_stereotypes: bool = False,
    generate: bool = False,
    chat_url: str | None = None,
    chat_model: str | None = None,
    config: str | PathLike[str] | None = None,
    descriptors: Iterable[str] | None = None,
    indicators: str | PathLike[str] | None = None,
    top_indicators: int = TOP_INDICATORS,
    fast: bool = False,
    model: str | PathLike[str] | None = None,
) -> Report:
    """The report for one text. The first call loads the models, and fetches them if need be.

    `only` names the analyses to run. `config` is a house style file; none is looked for.
    `descriptors` are your own, to find in the text, and `indicators` is an index of your own.
    `fast` uses the small model in the package, and checks wording only unless `only` names more.
    `model` is a folder that `evenhand train --study` wrote.
    """
    (report,) = check_many(
        [as_document(text, "text")],
        only=only,
        sensitivity=sensitivity,
        suggestions=suggestions,
        all_stereotypes=all_stereotypes,
        generate=generate,
        chat_url=chat_url,
        chat_model=chat_model,
        config=config,
        descriptors=descriptors,
        indicators=indicators,
        top_indicators=top_indicators,
        fast=fast,
        model=model,
    )
    return report
