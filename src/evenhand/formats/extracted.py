"""Joins the paragraphs drawn from a page, a DOCX file or a PDF into one text."""

from itertools import accumulate

PARAGRAPH_BREAK = "\n\n"


def join_paragraphs(paragraphs: list[str]) -> tuple[str, tuple[int, ...]]:
    """The text, and the offset at which each paragraph starts."""
    steps = (len(paragraph) + len(PARAGRAPH_BREAK) for paragraph in paragraphs[:-1])
    return PARAGRAPH_BREAK.join(paragraphs), tuple(accumulate(steps, initial=0))
