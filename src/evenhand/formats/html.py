"""Reads the article of a web page, with its headline."""

import re
from dataclasses import dataclass

from lxml import etree

from evenhand.formats import limits
from evenhand.formats.decoding import is_encoding, read_pieces, read_whole
from evenhand.formats.extracted import join_paragraphs
from evenhand.formats.html_article import (
    Element,
    find_article,
    find_furniture,
    find_headline,
    opens_with_heading,
)
from evenhand.formats.html_tree import parse_html
from evenhand.formats.source import Source
from evenhand.text.document import Document

_CHARSET = re.compile(rb"<(?:meta|\?xml)[^<>]*?(?:charset|encoding)\s*=\s*[\"']?([\w-]+)", re.I)
# Browsers read on after these, but the parser can drop what follows.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_SITE_NAME = re.compile(r" \| .*")
_BLOCK_TAG = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|fieldset|figcaption"
    "|figure|footer|form|h[1-6]|header|hr|li|main|nav|ol|p|pre|section|summary|table|td|th|tr|ul"
)
_LINE_BREAK = "\0"
_PARAGRAPH_BREAK = re.compile(r"\0\s*\0")
_SPACES = re.compile(r"[ \t\r\n\f\0]+")


@dataclass(frozen=True, slots=True)
class _Paragraph:
    text: str
    is_quoted: bool


def read_html(source: Source, encoding: str | None) -> Document:
    title, paragraphs = read_article(source, parse_page(source, encoding))
    if title and title not in paragraphs:
        paragraphs.insert(0, title)
    text, starts = join_paragraphs(paragraphs)
    limits.check_length(len(text), source.name)
    return Document(text, id=source.name, source=source.name, paragraph_starts=starts)


def read_article(source: Source, page: Element) -> tuple[str, list[str]]:
    """The headline, and the paragraphs, among which it may stand again."""
    headline = find_headline(page)
    furniture = find_furniture(page, headline)
    article = find_article(page, headline, furniture)
    paragraphs = _marked(_paragraphs(article, furniture))
    if not paragraphs:
        raise source.error(
            "has no article text. If scripts draw the page, save it from the browser once it "
            "has loaded, or copy its text."
        )
    return _title(page, headline), paragraphs


def fragment_text(markup: str) -> str:
    """All the text of a piece of HTML, such as a feed's summary."""
    root = parse_html(f"<div>{markup}</div>", "The HTML of an article")
    if root is None:
        return ""
    return join_paragraphs(_marked(_paragraphs(root, set(root.iter("script", "style")))))[0]


def _marked(paragraphs: list[_Paragraph]) -> list[str]:
    return [f"> {one.text}" if one.is_quoted else one.text for one in paragraphs]


def parse_page(source: Source, encoding: str | None) -> Element:
    pieces = read_pieces(source, encoding, legacy=_declared_encoding(source.head))
    markup = read_whole(source, pieces, limit=limits.HTML_CHARACTERS)
    if len(markup) > limits.HTML_CHARACTERS:
        raise source.error(
            f"is longer than {limits.HTML_CHARACTERS:,} characters, the limit for a page. "
            "Save its text instead."
        )
    markup = _EARLY_END.sub("", markup).replace("\0", "")
    page = parse_html(markup, source.name) if markup.strip() else None
    if page is None:
        raise source.error("has no article text. Check that the page was saved.")
    return page


def _declared_encoding(head: bytes) -> str:
    declared = _CHARSET.search(head)
    name = declared[1].decode().lower() if declared else ""
    # Browsers read these as cp1252. A page that is saved again often keeps a stale "utf-8".
    if name in ("iso-8859-1", "latin1", "us-ascii"):
        return "cp1252"
    return name if name and not name.startswith("utf") and is_encoding(name) else ""


def _title(page: Element, headline: Element | None) -> str:
    if headline is not None:
        return " ".join(paragraph.text for paragraph in _paragraphs(headline, set()))
    if opens_with_heading(page):
        return ""
    shared = page.find("head/meta[@property='og:title']")
    title = page.findtext("head/title") if shared is None else shared.get("content")
    return _SITE_NAME.sub("", _SPACES.sub(" ", title or "")).strip()


def _paragraphs(root: Element, furniture: set[Element]) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    pieces: list[str] = []
    quote_depth = sum(1 for _ in root.iterancestors("blockquote"))

    def end_paragraph() -> None:
        for text in _PARAGRAPH_BREAK.split("".join(pieces).replace("\xad", "")):
            if text := _SPACES.sub(" ", text).strip():
                paragraphs.append(_Paragraph(text, quote_depth > 0))
        pieces.clear()

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if _BLOCK_TAG.fullmatch(element.tag):
            end_paragraph()
        if element.tag == "blockquote":
            quote_depth += 1 if event == "start" else -1
        if event == "end":
            pieces.append("”" if element.tag == "q" else "")
            pieces.append(element.tail or "" if element is not root else "")
        elif element.tag == "br":
            pieces.append(_LINE_BREAK)
        else:
            pieces.append("“" if element.tag == "q" else "")
            if element in furniture:
                walk.skip_subtree()
            else:
                pieces.append(element.text or "")
    end_paragraph()
    return paragraphs
