"""An article as `collect` keeps it, and the rows of GDELT, NewsAPI and Media Cloud."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import Any
from urllib.parse import urlsplit

from evenhand.formats.html import fragment_text
from evenhand.formats.rows import cell_text, find_column, whole_characters
from evenhand.text.dates import DateOrder, parse_date, year_first

URL_NAMES = ("url", "link", "address")
TITLE_NAMES = ("title", "headline")
_DATE_NAMES = ("publishedAt", "publish_date", "seendate", "date")
_OUTLET_NAMES = ("source.name", "source_name", "media_name", "outlet", "source")

_WITHDRAWN = "[Removed]"
_STUB_END = re.compile(r"\[\+\d+ chars\]\s*$")
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>")
_ENTITY = re.compile(r"&#?\w+;")
# GDELT sets punctuation apart from its word.
_LOOSE_PUNCTUATION = re.compile(r" (?=[,.:;!?%)](?: |$))|(?<=\() ")


class Extent(StrEnum):
    """How much of the article `text` is, from least to most."""

    HEADLINE = "headline"
    # The opening words, cut off.
    STUB = "stub"
    SUMMARY = "summary"
    FULL = "full"


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    title: str
    text: str = ""
    url: str | None = None
    outlet: str | None = None
    domain: str | None = None
    author: str | None = None
    # ISO 8601.
    date: str | None = None
    language: str | None = None
    extent: Extent = Extent.HEADLINE

    @property
    def is_withdrawn(self) -> bool:
        return self.title == _WITHDRAWN


def article_of(cells: Mapping[str, Any], date_order: DateOrder | None = None) -> Article | None:
    """None for a row with no words. The services' names for a column do not clash."""

    def cell(*names: str) -> str:
        columns = (find_column(cells, name) for name in names)
        values = (cells[column] for column in columns if column)
        texts = (cell_text(v.get("name") if isinstance(v, dict) else v) for v in values)
        return whole_characters(next(filter(None, texts), ""))

    title = " ".join(_without_markup(cell(*TITLE_NAMES)).split())
    if find_column(cells, "seendate", "MobileURL"):
        title = _LOOSE_PUNCTUATION.sub("", title)
    text, extent = _body(cell("text", "content"), cell("description"))
    if text and (stated := cell("extent")) in list(Extent):
        extent = Extent(stated)
    if not (title or text):
        return None
    url = cell(*URL_NAMES)
    return Article(
        title=title,
        text=text,
        url=url or None,
        outlet=cell(*_OUTLET_NAMES) or None,
        domain=domain_of(url),
        author=cell("author") or None,
        date=iso_date(year_first(cell(*_DATE_NAMES), date_order)),
        language=cell("language") or None,
        extent=extent,
    )


def domain_of(url: str | None) -> str | None:
    try:
        return (urlsplit(url or "").hostname or "").removeprefix("www.") or None
    except ValueError:
        return None


def iso_date(text: str) -> str | None:
    """A day, or a time in UTC. None if it could be read in more than one way, or in none."""
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        pass
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            moment = parse(text)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            continue
        return f"{moment.replace(tzinfo=None).isoformat(timespec='seconds')}Z"
    day = parse_date(text, needs_day=True)
    return day.isoformat() if day else None


def _body(content: str, description: str) -> tuple[str, Extent]:
    stub, cuts = _STUB_END.subn("", content)
    if content and not cuts:
        return _without_markup(content), Extent.FULL
    if description:
        return _without_markup(description), Extent.SUMMARY
    return _without_markup(stub.rstrip()), Extent.STUB if stub.strip() else Extent.HEADLINE


def _without_markup(text: str) -> str:
    if _TAG.search(text):
        return fragment_text(text)
    # Only whole entities: in "R&notes" there is none.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace("\r\n", "\n")
