"""Reads a saved file of news: a service's export, a feed, a page, or a list of addresses."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from evenhand.formats.decoding import preview, read_lines
from evenhand.formats.detection import detect_format
from evenhand.formats.news_articles import TITLE_NAMES, URL_NAMES, Article, article_of
from evenhand.formats.news_feed import is_feed, read_feed
from evenhand.formats.news_page import read_page
from evenhand.formats.options import InputFormat
from evenhand.formats.rows import Rejection, Row, cell_text, find_column, listed
from evenhand.formats.source import NoteListener, Source, open_source
from evenhand.formats.tables import read_rows
from evenhand.text.dates import DateOrder

GDELT_PAGE = 250
_COUNT = re.compile(r"[0-9]{1,15}")
_STARTS_WITH_ADDRESS = re.compile(r"(?:\s|#[^\r\n]*+)*+https?://", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Address:
    """A feed or a page to fetch, and where the user named it."""

    url: str
    place: str


@dataclass(frozen=True, slots=True)
class Shortfall:
    """A sign that the file holds only some of a search's results."""

    message: str


Entry = Article | Address | Shortfall | Rejection


def read_saved_news(
    path: str, on_note: NoteListener | None = None, *, date_order: DateOrder | None = None
) -> Iterator[Entry]:
    with open_source(path, on_note) as source:
        if is_feed(source.head):
            feed = read_feed(source.read_all(), source.name)
            for number, article in enumerate(feed.articles, start=1):
                yield article or _wordless(f"{source.name}: entry {number}")
            if feed.next_page or feed.is_malformed:
                why = "is one page of a feed" if feed.next_page else "is not well-formed XML"
                yield Shortfall(f"{source.name}: {why}, so entries may be missing.")
            return
        kind = detect_format(source, given=None, encoding=None, default=InputFormat.CSV)
        is_plain = kind in (InputFormat.TEXT, InputFormat.CSV)
        if kind is InputFormat.HTML:
            yield read_page(source, url=None)
        elif is_plain and _STARTS_WITH_ADDRESS.match(preview(source, None)):
            for number, line in enumerate(read_lines(source, None), start=1):
                if (url := line.strip()) and not url.startswith("#"):
                    yield Address(url, f"{source.name}: line {number}")
        elif kind is InputFormat.JSON:
            yield from _read_reply(source, on_note, date_order)
        else:
            yield from _entries(source, _rows(source, kind), date_order)


def _read_reply(
    source: Source, on_note: NoteListener | None, order: DateOrder | None
) -> Iterator[Entry]:
    """A service's reply says, around its rows, whether they are all."""
    data = source.read_all()
    try:
        reply = json.loads(data, strict=False)
    except (ValueError, RecursionError):
        reply = None
    match reply:
        case {"status": "error"}:
            raise source.error("is a saved error of NewsAPI, with no articles. Export it again.")
        case {"articles": list(records)} | {"stories": list(records)}:
            cells = (record if isinstance(record, dict) else {} for record in records)
            yield from _entries(source, map(Row, range(1, len(records) + 1), cells), order)
            stated = cell_text(reply.get("totalResults"))
            if _COUNT.fullmatch(stated) and (total := int(stated)) > len(records):
                yield Shortfall(f"{source.name}: holds {len(records):,} of {total:,} results.")
            elif reply.get("pagination_token"):
                yield Shortfall(f"{source.name}: is one page of results, and more follow it.")
        case _:
            again = Source(io.BytesIO(data), source.name, on_note)
            yield from _entries(again, _rows(again, InputFormat.JSON), order)


def _rows(source: Source, kind: InputFormat) -> Iterator[Row | Rejection]:
    return read_rows(source, kind, encoding=None, sheet=None, expected=URL_NAMES + TITLE_NAMES)


def _entries(
    source: Source, rows: Iterable[Row | Rejection], order: DateOrder | None
) -> Iterator[Entry]:
    count, cells = 0, dict[str, Any]()
    for row in rows:
        if isinstance(row, Rejection):
            yield row
            continue
        count, cells, place = count + 1, row.cells, f"{source.name}: row {row.number}"
        url = find_column(cells, *URL_NAMES)
        if article := article_of(cells, order):
            yield article
        elif url and not find_column(cells, *TITLE_NAMES):
            yield Address(cell_text(cells[url]), place)
        elif count == 1 and cells and not find_column(cells, *TITLE_NAMES):
            raise source.error(
                f"has no column 'title' or 'url', only {listed(cells)}. Give an export or a list "
                "of addresses, or for a list of queries use --queries."
            )
        else:
            yield _wordless(place)
    if count == GDELT_PAGE and find_column(cells, "seendate", "MobileURL"):
        yield Shortfall(
            f"{source.name}: holds {GDELT_PAGE} results, the most that GDELT gives at once, so "
            "there are probably more."
        )


def _wordless(place: str) -> Rejection:
    return Rejection(f"{place} has no title and no text. Fill it in or remove it.")
