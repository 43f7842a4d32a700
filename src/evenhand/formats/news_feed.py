"""Reads one page of an RSS or Atom feed."""

import io
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import feedparser

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.html import fragment_text
from evenhand.formats.news_articles import Article, Extent, domain_of, iso_date

_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF|html)[\s>]", re.IGNORECASE)
_SNIFFED_BYTES = 8_192
_LONG_ENTITY = re.compile(rb'<!ENTITY\s+\w+\s+"[^"]{%d}' % (limits.ENTITY_CHARACTERS + 1))
_CUT_OFF = ("…", "...", "[…]", "[...]")


@dataclass(frozen=True, slots=True)
class Feed:
    # None for an entry with no words.
    articles: list[Article | None]
    # The address of the older entries, by RFC 5005.
    next_page: str | None
    is_malformed: bool


def is_feed(head: bytes) -> bool:
    # Without its zero bytes, UTF-16 reads as ASCII.
    root = _ROOT.search(head[:_SNIFFED_BYTES].replace(b"\0", b"").decode("ascii", "ignore"))
    return root is not None and "html" not in root[0].lower()


def read_feed(data: bytes, name: str, *, url: str = "", content_type: str = "") -> Feed:
    _check_prolog(data, name)
    headers = {"content-location": url, "content-type": content_type or "application/xml"}
    try:
        # Given bytes or a string, the library would try them as a file's name or an address.
        parsed = feedparser.parse(io.BytesIO(data), response_headers=headers)
    except Exception as error:  # Tags in odd places trip the library in many ways.
        raise InputError(f"{name}: is a feed that cannot be read. Check it.") from error
    fault = parsed.get("bozo_exception")
    is_malformed = fault is not None and not isinstance(
        fault, feedparser.ThingsNobodyCaresAboutButMe
    )
    if is_malformed and not parsed.entries:
        raise InputError(f"{name}: is a damaged or cut-off feed. Check it.")
    links = {link.get("rel"): link.get("href") for link in parsed.feed.get("links", ())}
    articles = [_article(entry, parsed.feed) for entry in parsed.entries]
    return Feed(articles, links.get("next") or links.get("prev-archive"), is_malformed)


def _check_prolog(data: bytes, name: str) -> None:
    """The library takes the square of a prolog's length in time, and expands its entities."""
    head = data[:_SNIFFED_BYTES].replace(b"\0", b"")
    root = re.search(rb"<\w", head)
    if root is None:
        raise InputError(f"{name}: is a damaged or cut-off feed. Check it.")
    if _LONG_ENTITY.search(head, 0, root.start()):
        raise InputError(
            f"{name}: defines an entity of over {limits.ENTITY_CHARACTERS} characters. "
            "Write its text out in place."
        )


def _article(entry: Any, feed: Any) -> Article | None:
    title = " ".join(_text(entry.get("title_detail")).split())
    text, extent = max(map(_text, entry.get("content", ())), key=len, default=""), Extent.FULL
    if not text:
        text, extent = _text(entry.get("summary_detail")), Extent.SUMMARY
    # An aggregator names the outlet, links to itself, and gives the headline for a summary.
    origin = entry.get("source", {})
    outlet = origin.get("title") or _text(feed.get("title_detail")) or None
    if not text or set(text.split()) <= {*title.split(), *(outlet or "").split()}:
        text, extent = "", Extent.HEADLINE
    elif extent is Extent.FULL and text.endswith(_CUT_OFF):
        extent = Extent.STUB
    if not (title or text):
        return None
    return Article(
        title=title,
        text=text,
        url=entry.get("link") or None,
        outlet=outlet,
        domain=domain_of(origin.get("href") or entry.get("link") or feed.get("link")),
        author=entry.get("author") or None,
        date=_date(entry),
        language=feed.get("language") or None,
        extent=extent,
    )


def _text(detail: Any) -> str:
    if not detail:
        return ""
    value = str(detail.get("value", ""))
    return fragment_text(value) if "html" in detail.get("type", "") else value.strip()


def _date(entry: Any) -> str | None:
    # The library's own `get` warns when it takes one date for the other.
    parts = dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed")
    try:
        return iso_date(datetime(*parts[:6]).isoformat()) if parts else None
    except ValueError:
        return None
