"""Tells a page's article from the furniture around it.

The page's own markup decides where it can. Otherwise trafilatura finds the article, and the whole
element around it is kept, because trafilatura drops short and repeated paragraphs.
"""

import re
import warnings
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

_NEVER_PROSE = re.compile(
    "head|title|script|style|noscript|template|svg|math|canvas|iframe|object|video|audio|select"
    "|textarea|button|dialog|rt"
)
_FURNITURE_TAGS = ("nav", "aside", "footer", "menu", "form")
_WRAPPER_TAGS = ("div", "section", "article", "form", "table", "td")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary", "search", "dialog")
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|masthead|comments?"
    r"|commentlist|disqus|cookies?|consent|newsletter|subscribe|share|sharing|related|recommended"
    r"|promo|ads?|advert|advertisement)(?![a-z])"
)
_COMMENTS_NAME = re.compile(r"(?:^| )(?:comments|comment(?:s?-?(?:list|area|section)))(?: |$)")
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# Below this many characters trafilatura has too little to go on; above this many elements it
# is slow.
_SHORT_PAGE = 600
_HUGE_PAGE = 5000
_MATCHED_CHARACTERS = 40


def opens_with_heading(page: Element) -> bool:
    """An article that opens with a lesser heading has that for its headline."""
    article = page.find(".//article")
    opening = None if article is None else next(article.iter("h2", "p"), None)
    return opening is not None and opening.tag == "h2"


def find_headline(page: Element) -> Element | None:
    """A site's name is often an `h1` too, but stands outside the article."""
    has_own_heading = opens_with_heading(page)

    def rank(heading: Element) -> tuple[bool, ...]:
        around = {ancestor.tag for ancestor in heading.iterancestors()}
        return "article" in around, "main" in around, "header" not in around

    def is_furniture(heading: Element) -> bool:
        around = {ancestor.tag for ancestor in heading.iterancestors()}
        is_banner = has_own_heading and "header" in around and not around & {"article", "main"}
        return is_banner or bool(around & {"nav", "aside", "footer", "template", "noscript"})

    headings = (
        heading for heading in page.iter("h1") if _squeezed(heading) and not is_furniture(heading)
    )
    return max(headings, key=rank, default=None)


def find_furniture(page: Element, headline: Element | None) -> set[Element]:
    """The elements to leave out. A wrapper of the article stays, whatever it is called."""
    furniture = {element for element in page.iter() if _NEVER_PROSE.fullmatch(element.tag)}
    furniture |= {element for element in page.iter() if _is_comments(element)}
    wrappers = {page, *page.iter("body")}
    for mark in (headline, page.find(".//main")):
        if mark is not None:
            wrappers |= {mark, *mark.iterancestors()}
    furniture -= wrappers

    sizes = _measure(page, furniture)
    prose = sizes[page][0] - sizes[page][1]
    for element, (length, linked) in sizes.items():
        if element in wrappers:
            continue
        is_most = (length - linked) * 2 > prose
        is_link_list = element.tag in ("ul", "ol", "div", "td") and linked > 0.8 * length
        if (
            (_is_furniture(element) and not (is_most and element.tag in _WRAPPER_TAGS))
            or (element.tag == "pre" and (not is_most or element.find("code") is not None))
            or (is_link_list and not is_most and len(element.findall(".//a")) > 1)
        ):
            furniture.add(element)
    return furniture


def find_article(page: Element, headline: Element | None, furniture: set[Element]) -> Element:
    sizes = _measure(page, furniture)
    marked = [
        element
        for element, (length, _) in sizes.items()
        if length and (element.tag == "article" or element.get("itemprop") == "articleBody")
    ]
    mains = [
        element
        for element, (length, _) in sizes.items()
        if length and (element.tag == "main" or element.get("role") == "main")
    ]
    if headline is not None:
        for article in headline.iterancestors("article"):
            is_alone = not any(
                article not in other.iterancestors("article")
                for other in page.iterfind(".//article//h1")
            )
            if is_alone and sizes.get(article, (0, 0))[0] > 2 * len(_squeezed(headline)):
                return article
    if marked and sum(sizes[element][0] for element in marked) * 2 > sizes[page][0]:
        return _common_ancestor(marked)
    if mains:
        return _common_ancestor(mains)
    if sizes[page][0] > _SHORT_PAGE and len(sizes) < _HUGE_PAGE:
        found = list(_extracted(page, sizes))
        if found and sizes[container := _common_ancestor(found)][0] * 2 > sizes[page][0]:
            parent = container.getparent()
            return parent if container.tag == "p" and parent is not None else container
    return page


def _is_comments(element: Element) -> bool:
    return bool(_COMMENTS_NAME.search(_names(element)))


def _is_furniture(element: Element) -> bool:
    if element.tag == "header":
        return next(element.iterancestors("article", "main"), None) is None
    return (
        element.tag in _FURNITURE_TAGS
        or element.get("role") in _FURNITURE_ROLES
        or element.get("hidden") is not None
        or bool(_HIDING_STYLE.search(element.get("style", "")))
        or (
            element.tag in ("div", "section", "article", "ul", "ol", "table", "td", "p")
            and bool(_FURNITURE_NAME.search(_names(element)))
        )
    )


def _names(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}".lower()


def _measure(page: Element, furniture: set[Element]) -> dict[Element, tuple[int, int]]:
    """For each element outside the furniture: its characters, and how many are in links."""
    sizes: dict[Element, tuple[int, int]] = {}
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if element in furniture:
            if event == "start":
                walk.skip_subtree()
        elif event == "end":
            length, linked = len((element.text or "").strip()), 0
            for child in element:
                child_length, child_linked = sizes.get(child, (0, 0))
                length += child_length + len((child.tail or "").strip())
                linked += child_linked
            is_link = element.tag == "a" and element.get("href") is not None
            sizes[element] = length, length if is_link else linked
    return sizes


def _extracted(page: Element, sizes: dict[Element, tuple[int, int]]) -> Iterator[Element]:
    """The innermost elements whose text trafilatura takes for the article's."""
    with warnings.catch_warnings():
        # Its downloader, which is not used, warns of a missing proxy library.
        warnings.simplefilter("ignore")
        import trafilatura

    markup = etree.tostring(page, method="html", encoding="unicode")
    text = trafilatura.extract(markup, include_comments=False, favor_recall=True, fast=True) or ""
    openings = {"".join(line.split())[:_MATCHED_CHARACTERS] for line in text.splitlines()}
    for element, (length, _) in sizes.items():
        has_own_text = (element.text or "").strip() or element.tag == "p"
        is_candidate = has_own_text and length > _MATCHED_CHARACTERS
        if is_candidate and _squeezed(element)[:_MATCHED_CHARACTERS] in openings:
            yield element


def _squeezed(element: Element) -> str:
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return "".join(text.split())


def _common_ancestor(elements: list[Element]) -> Element:
    line = [elements[0], *elements[0].iterancestors()]
    for element in elements[1:]:
        around = {element, *element.iterancestors()}
        line = [ancestor for ancestor in line if ancestor in around]
    return line[0]
