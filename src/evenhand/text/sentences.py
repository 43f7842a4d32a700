"""Cuts prose into paragraphs and sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from evenhand.text.document import BLOCK_END
from evenhand.text.span import Span, span_of

# A longer run with no full stop is cut at a pause, so that time stays linear and all of it is read.
LONGEST_SENTENCE = 600
# The splitter keeps a quotation whole, which suits short ones only.
_LONGEST_WITH_QUOTATION = 300
_WINDOW = 12_000

_NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
_PARAGRAPH_END = re.compile(rf"[{BLOCK_END}\f]|{_NEWLINE}[^\S\r\n]*{_NEWLINE}")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BULLET = re.compile(r"(?:[-*•–]|\d{1,3}[.)])\s")
_UNFINISHED = re.compile(
    r"(?:[,;–—-]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|but|that|Mr\.?|Mrs\.?|Dr\.?))$"
)
_ENCLOSERS = re.compile("[\"“”‘’'«»()\\[\\]]")
_AWKWARD = re.compile("[\r\n\x00\ud800-\udfff]")


def _is_wrapped(lines: list[re.Match[str]]) -> bool:
    """Whether a program or a typist broke the lines at a margin."""
    return max(len(line[0]) for line in lines) <= 120 and any(
        line[0][0].islower() for line in lines[1:]
    )


def paragraphs(prose: str) -> Iterator[tuple[int, int]]:
    """Offsets of each paragraph. A lone line break ends one unless it is a wrap."""
    edges = [0, *(match.end() for match in _PARAGRAPH_END.finditer(prose)), len(prose)]
    for block_start, block_end in pairwise(edges):
        lines = list(_LINE.finditer(prose, block_start, block_end))
        if not lines:
            continue
        margin = max(len(line[0]) for line in lines) if _is_wrapped(lines) else None
        start = lines[0].start()
        for line, following in pairwise(lines):
            filled = len(line[0]) + len(following[0].split(maxsplit=1)[0])
            runs_on = (
                following[0][0].islower()
                or _UNFINISHED.search(line[0][-8:])
                or (margin is not None and filled >= 0.9 * margin)
            )
            if not runs_on or _BULLET.match(following[0]):
                yield start, line.end()
                start = following.start()
        yield start, lines[-1].end()


def _starts(text: str) -> Iterator[int]:
    """The splitter can take the square of a text's length in time, so it reads through a window."""
    at = 0
    while at < len(text):
        window, is_last = text[at : at + _WINDOW], at + _WINDOW >= len(text)
        # A quotation that the window cuts open would have every mark in it paired wrongly.
        if not is_last and window.count('"') % 2 and '"' in window[-LONGEST_SENTENCE:]:
            window = window.rpartition('"')[0]
        found = get_sentence_boundaries("en", window)
        starts = [at + sentence["start_index"] for sentence in found[1:]]
        if is_last:
            yield from starts
            return
        # What lies near the window's end is read again, with the words that follow it.
        edge = at + _WINDOW - 2 * LONGEST_SENTENCE
        settled = [start for start in starts if at < start <= edge]
        yield from settled
        at = max(settled[-1], edge - _WINDOW // 2) if settled else edge


def _boundaries(text: str, start: int) -> Iterator[tuple[int, int]]:
    # Only the starts are used, so that no character can fall between two sentences.
    return pairwise([start, *(start + at for at in _starts(text)), start + len(text)])


def _cut_long(prose: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST_SENTENCE:
        earliest, latest = start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE
        pauses = (prose.rfind(mark, earliest, latest) + 1 for mark in ("; ", ", ", " ", "\n"))
        cut = next(filter(None, pauses), latest)
        yield start, cut
        start = cut
    yield start, end


def _split_paragraph(prose: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    flat = _AWKWARD.sub(" ", prose[start:end])
    for first, last in _boundaries(flat, start):
        if last - first <= _LONGEST_WITH_QUOTATION:
            yield first, last
            continue
        # As letters, the marks no longer hold a passage together, and stay with their words.
        opened = re.sub(r"(?<=[.?!])[\"”’'»)\]]", ".", flat[first - start : last - start])
        for piece in _boundaries(_ENCLOSERS.sub("X", opened), first):
            yield from _cut_long(prose, *piece)


def split_sentences(prose: str) -> list[Span]:
    """Every letter and digit of the prose stands in exactly one of these."""
    sentences = []
    for paragraph in paragraphs(prose):
        for start, end in _split_paragraph(prose, *paragraph):
            piece = prose[start:end]
            if any(character.isalnum() for character in piece):
                start += len(piece) - len(piece.lstrip())
                sentences.append(span_of(prose, start, start + len(piece.strip())))
    return sentences
