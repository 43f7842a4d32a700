"""A document made ready for analysis."""

from bisect import bisect_left

from evenhand.text.document import Document
from evenhand.text.quotations import Quotations, blank_block_marks
from evenhand.text.sentences import split_sentences
from evenhand.text.span import Span, span_of


class Passage:
    """Analyses read `prose`, and report spans of the document's text at the same offsets."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.prose, blocks = blank_block_marks(document.text, document.prose or document.text)
        self.sentences = split_sentences(self.prose)
        self.quotations = Quotations(self.prose, blocks)

    def span(self, start: int, end: int) -> Span:
        return span_of(self.document.text, start, end)

    def before(self, sentence: Span) -> Span | None:
        at = bisect_left(self.sentences, sentence.start, key=lambda other: other.start)
        return self.sentences[at - 1] if at else None

    def is_quoted(self, span: Span) -> bool:
        return self.quotations.around(span.start) is not None

    def has_markup(self, start: int, end: int) -> bool:
        return self.prose[start:end].split() != self.document.text[start:end].split()
