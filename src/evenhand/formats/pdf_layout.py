"""Turns the printed lines of a PDF back into paragraphs and whole words."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from evenhand.formats.extracted import PARAGRAPH_BREAK

_SENTENCE_END = re.compile(r"""[.!?:…]["'”’)\]]*$""")
_LIST_MARK = re.compile(r"[•◦▪‣●■\uf0b7]|(?:[*–-]|\d{1,2}[.)]) ")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d{1,5}(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]{1,60})-$")
# Prefixes that keep their hyphen, and are not words by themselves.
_HYPHENATED_PREFIXES = ("anti", "non", "ex", "neo", "pseudo", "quasi", "self", "ultra", "so")


@dataclass(frozen=True, slots=True)
class Line:
    """Lengths are in points, and `bottom` grows up the page."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    in_margin: bool


def join_pages(pages: list[list[Line]]) -> tuple[str, tuple[int, ...], list[int]]:
    """The text, the offset at which each page starts, and the numbers of the textless pages."""
    pages = _without_running_heads(pages)
    words = {word.lower() for page in pages for line in page for word in _WORD.findall(line.text)}
    pitch = _usual_pitch(pages)
    pieces: list[str] = []
    starts: list[int] = []
    length, previous, was_short = 0, None, False
    for page_index, page in enumerate(pages):
        for index, line in enumerate(page):
            if previous is not None:
                if _starts_paragraph(previous, line, pitch, was_short, is_new_page=index == 0):
                    joint = PARAGRAPH_BREAK
                elif broken := _BROKEN_WORD.search(previous.text):
                    joint = ""
                    if not _keeps_hyphen(broken[1], line.text, words):
                        pieces[-1], length = pieces[-1][:-1], length - 1
                else:
                    joint = " "
                pieces.append(joint)
                length += len(joint)
            starts += [length] * (page_index + 1 - len(starts))
            pieces.append(line.text)
            length += len(line.text)
            previous, was_short = line, _is_short(page, index)
    starts += [length] * (len(pages) - len(starts))
    textless = [number for number, page in enumerate(pages, start=1) if not page]
    return "".join(pieces), tuple(starts), textless


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Page numbers and running heads would stand in the middle of sentences."""

    def shape(line: Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    repeats = Counter(
        text
        for page in pages
        if page[1:]
        for text in {shape(line) for line in page if line.in_margin}
    )

    def is_running(line: Line, page: list[Line]) -> bool:
        if not line.in_margin:
            return False
        is_repeated = repeats[shape(line)] >= max(3, len(pages) // 3)
        is_head = is_repeated and not _SENTENCE_END.search(line.text) and _stands_apart(line, page)
        return is_head or bool(_PAGE_NUMBER.fullmatch(line.text))

    return [
        [
            line
            for index, line in enumerate(page)
            if 1 < index < len(page) - 2 or not is_running(line, page)
        ]
        for page in pages
    ]


def _stands_apart(line: Line, page: list[Line]) -> bool:
    gaps = (abs(other.bottom - line.bottom) / (line.height or 1) for other in page)
    return not any(0.5 < gap < 1.8 for gap in gaps)


def _usual_pitch(pages: list[list[Line]]) -> float:
    """From one line to the next within a sentence, in line heights."""
    pitches = Counter(
        round((above.bottom - below.bottom) / above.height, 1)
        for page in pages
        for above, below in pairwise(page)
        if 0 < above.height / 2 < above.bottom - below.bottom < above.height * 3
        and not _SENTENCE_END.search(above.text)
        and below.text[0].islower()
    )
    return pitches.most_common(1)[0][0] if pitches else 1.2


def _is_short(page: list[Line], index: int) -> bool:
    """Whether the next word would have fitted on the line."""
    line = page[index]
    nearby = page[max(index - 3, 0) : index + 4]
    edge = max(other.right for other in nearby if other.left <= max(line.left, line.right))
    word = page[index + 1].text.split()[0] if page[index + 1 : index + 2] else "average"
    letter_width = (line.right - line.left) / len(line.text)
    return edge - line.right > (len(word) + 3) * letter_width


def _starts_paragraph(
    previous: Line, line: Line, pitch: float, was_short: bool, *, is_new_page: bool
) -> bool:
    is_finished = bool(_SENTENCE_END.search(previous.text))
    runs_on = not is_finished and line.text[0].islower()
    height = max(previous.height, line.height)
    drop = previous.bottom - line.bottom
    is_resized = min(previous.height, line.height) < 0.8 * height
    if is_new_page or drop < -height:
        # At the top of a page or a column, only the words can tell.
        return not runs_on and (is_finished or was_short or is_resized)
    if drop < height / 2:
        return False
    if drop > pitch * height * (1.8 if runs_on else 1.2):
        return True
    if runs_on:
        return False
    is_indented = line.left - previous.left > height / 2
    is_item = bool(_LIST_MARK.match(line.text))
    return is_resized or was_short or is_item or (is_finished and is_indented)


def _keeps_hyphen(before: str, next_line: str, words: set[str]) -> bool:
    """`so-called` keeps its hyphen and `govern-ment` does not. The document's own use decides."""
    match = _WORD.match(next_line)
    if not match:
        return True
    if f"{before}{match[0]}".lower() in words:
        return False
    if f"{before}-{match[0]}".lower() in words:
        return True
    left, right = before.rpartition("-")[2], match[0].partition("-")[0]
    if not (left + right).isalpha() or (right[0].isupper() and not left.isupper()):
        return True

    from lemminflect import getAllLemmas

    left, right = left.lower(), right.lower()
    if getAllLemmas(left + right):
        return False
    return bool((left in _HYPHENATED_PREFIXES or getAllLemmas(left)) and getAllLemmas(right))
