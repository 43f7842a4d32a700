"""The library's front door for making twins."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike, fspath

from evenhand.checker.models import shared_models
from evenhand.counterfactuals.maker import TwinMaker
from evenhand.counterfactuals.own_terms import with_own_terms
from evenhand.counterfactuals.records import TwinSet
from evenhand.counterfactuals.request import Names, Request
from evenhand.counterfactuals.vocabulary import Vocabulary
from evenhand.errors import InputError
from evenhand.formats.limits import as_document
from evenhand.formats.rows import cell_text
from evenhand.formats.twin_tables import read_terms
from evenhand.text.document import Document

Terms = str | PathLike[str] | Iterable[Mapping[str, str]] | None


def _vocabulary(terms: Terms) -> Vocabulary | None:
    if terms is None:
        return None
    if isinstance(terms, str | PathLike):
        return read_terms(fspath(terms))
    rows = []
    for number, row in enumerate(terms, 1):
        if not isinstance(row, Mapping):
            raise InputError(
                f"terms: row {number} is not a mapping. Give a file's name, or rows such as "
                '[{"women": "abbess", "men": "abbot"}].'
            )
        rows.append((f"terms: row {number}", {str(key): cell_text(row[key]) for key in row}))
    return with_own_terms(rows)


def twins_many(
    texts: Iterable[str | Document],
    *,
    attribute: Names = None,
    from_: Names = None,
    to: Names = None,
    terms: Terms = None,
) -> Iterator[TwinSet]:
    """The twins of many texts, lazily, in order, on every core. Ids count from 1. See `twins`."""
    if isinstance(texts, str):
        raise InputError("texts: is one text. Pass a list of texts, or call `twins`.")
    request = Request(_vocabulary(terms), attribute=attribute, from_=from_, to=to)
    maker = TwinMaker(shared_models().reader, request)
    return maker.make_all(as_document(text, str(n)) for n, text in enumerate(texts, 1))


def twins(
    text: str,
    *,
    attribute: Names = None,
    from_: Names = None,
    to: Names = None,
    terms: Terms = None,
) -> TwinSet:
    """The twins of one text, or the reason why it has none. The first call loads the encoder.

    `attribute`, `from_` and `to` each take a name or several. `terms` is a table of your own
    terms, as a file or as rows.
    """
    document = as_document(text, "text")
    (result,) = twins_many([document], attribute=attribute, from_=from_, to=to, terms=terms)
    return result
