"""Parses HTML, within the limits."""

from collections.abc import Sized

from lxml import etree

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.html_article import Element


class _Census:
    """Counts before any tree is built, which takes the square of a tag's attributes in time."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._tags = self._depth = 0

    def start(self, tag: str, attributes: Sized) -> None:
        self._tags += 1
        self._depth += 1
        if self._depth > limits.TAG_NESTING:
            raise self._refusal(f"is nested more than {limits.TAG_NESTING} levels deep")
        if self._tags > limits.HTML_TAGS:
            raise self._refusal(f"has over {limits.HTML_TAGS:,} tags")
        if len(attributes) > limits.HTML_ATTRIBUTES:
            raise self._refusal(f"has a tag with over {limits.HTML_ATTRIBUTES:,} attributes")

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass

    def _refusal(self, fault: str) -> InputError:
        return InputError(f"{self._name}: {fault}. Save its text instead.")


def parse_html(markup: str, name: str) -> Element | None:
    data = markup.encode(errors="replace")
    census = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Census(name))  # type: ignore[arg-type]
    etree.fromstring(data, census)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    return etree.fromstring(data, parser)
