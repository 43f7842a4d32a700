"""A document made ready for analysis."""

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

    def is_quoted(self, span: Span) -> bool:
        return self.quotations.around(span.start) is not None

    def has_markup(self, start: int, end: int) -> bool:
        return self.prose[start:end].split() != self.document.text[start:end].split()
