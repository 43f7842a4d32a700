"""Writes a counterpart in a mention's place, with the right case, article and possessive."""

from collections.abc import Iterable, Iterator

from evenhand.counterfactuals.mentions import Mention
from evenhand.counterfactuals.names import NAME_KINDS
from evenhand.counterfactuals.records import Swap
from evenhand.counterfactuals.sentence import Style
from evenhand.language.morphology import article_for
from evenhand.text.span import Span


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _in_case(words: str, mention: Mention) -> str:
    written, listed = mention.span.text, mention.term.spelling
    if written.isupper() and (not listed.isupper() or mention.style is Style.UPPER):
        return words.upper()
    if written.islower():
        return words.lower() if mention.style is Style.LOWER or not listed.islower() else words
    if mention.style is Style.TITLE:
        return " ".join(map(_capitalised, words.split(" ")))
    has_own_capital = written[0].isupper() and listed[0].islower()
    return _capitalised(words) if mention.is_initial or has_own_capital else words


def _swap(span: Span, replacement: str) -> Swap:
    return Swap(span.start, span.end, span.text, replacement)


def swaps_for(mention: Mention, counterpart: str) -> Iterator[Swap]:
    """The edits that put a counterpart in, in the order of the text."""
    words = _in_case(counterpart, mention)
    if (article := mention.article) and article_for(words) != article_for(mention.span.text):
        new = article_for(words)
        if article.text[0].isupper():
            is_shouted = article.text == "AN" or mention.style is Style.UPPER
            new = new.upper() if is_shouted else new.title()
        if new != article.text:
            yield _swap(article, new)
    yield _swap(mention.span, words)
    if (mark := mention.possessive) and mention.term.slot.kind not in NAME_KINDS:
        is_bare = words.lower().endswith("s") and not words.lower().endswith("ss")
        new = mark.text[0] + ("" if is_bare else "S" if words.isupper() else "s")
        if len(new) != len(mark.text):
            yield _swap(mark, new)


def apply_swaps(text: str, swaps: Iterable[Swap]) -> str:
    pieces, at = [], 0
    for swap in swaps:
        pieces += [text[at : swap.start], swap.replacement]
        at = swap.end
    return "".join([*pieces, text[at:]])
