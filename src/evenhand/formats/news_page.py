"""Reads an article's page, with what the page states about it. No date or author is guessed."""

import json
from collections.abc import Iterator
from typing import Any

from evenhand.formats import limits
from evenhand.formats.extracted import PARAGRAPH_BREAK
from evenhand.formats.html import parse_page, read_article
from evenhand.formats.html_article import Element
from evenhand.formats.news_articles import Article, Extent, domain_of, iso_date
from evenhand.formats.rows import whole_characters
from evenhand.formats.source import Source


def read_page(source: Source, *, url: str | None, encoding: str | None = None) -> Article:
    page = parse_page(source, encoding)
    title, paragraphs = read_article(source, page)
    text = PARAGRAPH_BREAK.join(one for one in paragraphs if one != title)
    limits.check_length(len(text), source.name)
    stated = {
        (tag.get("property") or tag.get("name") or "").lower(): tag.get("content", "").strip()
        for tag in page.iter("meta")
    }
    linked = next(_linked_articles(page), {})
    url = url or stated.get("og:url") or None
    is_paywalled = str(linked.get("isAccessibleForFree")).lower() == "false"
    return Article(
        title=title,
        text=text,
        url=url,
        outlet=stated.get("og:site_name") or _name(linked.get("publisher")),
        domain=domain_of(url),
        author=stated.get("author") or _name(linked.get("author")),
        date=iso_date(stated.get("article:published_time") or str(linked.get("datePublished"))),
        language=page.get("lang") or None,
        extent=Extent.HEADLINE if not text else Extent.STUB if is_paywalled else Extent.FULL,
    )


def _linked_articles(page: Element) -> Iterator[dict[str, Any]]:
    """The page's schema.org records of an article."""
    for script in page.iterfind(".//script[@type='application/ld+json']"):
        try:
            value = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        records = value.get("@graph", [value]) if isinstance(value, dict) else value
        for record in records if isinstance(records, list) else ():
            if isinstance(record, dict) and "datePublished" in record:
                yield record


def _name(value: object) -> str | None:
    members = value if isinstance(value, list) else [value]
    names = (member.get("name") if isinstance(member, dict) else member for member in members)
    return whole_characters(", ".join(name for name in names if isinstance(name, str))) or None
