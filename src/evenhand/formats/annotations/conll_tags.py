"""Spans as a tag for each token, and back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.records import MarkedSpan, Piece
from evenhand.text.tokens import tokenize

OUTSIDE = "O"
_TAG = re.compile(r"([BIESLU])-(\S+)")


def is_tag(cell: str) -> bool:
    return cell == OUTSIDE or _TAG.fullmatch(cell) is not None


def read_tags(tags: Sequence[str], tokens: Sequence[Piece]) -> Iterator[tuple[int, MarkedSpan]]:
    """Each span with its first token. Reads IOB1, IOB2, IOE, IOBES, BILOU and bare labels."""
    first, current = 0, None
    for index, tag in enumerate([*tags, OUTSIDE]):
        match = None if tag == OUTSIDE else _TAG.fullmatch(tag)
        prefix, label = match.groups() if match else ("I", None if tag == OUTSIDE else tag)
        if current and (label != current or prefix in "BSU"):
            yield first, MarkedSpan(((tokens[first][0], tokens[index - 1][1]),), current)
            current = None
        if label and not current:
            first, current = index, label
        if current and prefix in "ELSU":
            yield first, MarkedSpan(((tokens[first][0], tokens[index][1]),), current)
            current = None


def tokens_between(text: str, edges: Collection[int]) -> list[Piece]:
    """Tokens that no edge of a span falls within, so that a tag covers no more than its span."""
    return [
        (token.start, token.end)
        for start, end in pairwise(sorted({0, len(text), *edges}))
        for token in tokenize(text, start, end)
    ]


def token_range(piece: Piece, tokens: Sequence[Piece]) -> range:
    return range(
        bisect_right(tokens, piece[0], key=lambda token: token[1]),
        bisect_left(tokens, piece[1], key=lambda token: token[0]),
    )


def layers(spans: Sequence[MarkedSpan]) -> list[list[MarkedSpan]]:
    """As few groups as there can be, with no overlap within any."""
    found: list[list[MarkedSpan]] = []
    for span in sorted(spans, key=lambda span: (span.pieces[0][0], -span.pieces[0][1])):
        free = (layer for layer in found if layer[-1].pieces[0][1] <= span.pieces[0][0])
        if (layer := next(free, None)) is None:
            found.append([span])
        else:
            layer.append(span)
    return found


def write_tags(layer: Sequence[MarkedSpan], tokens: Sequence[Piece], losses: Losses) -> list[str]:
    tags = [OUTSIDE] * len(tokens)
    for span in layer:
        covered = token_range(span.pieces[0], tokens)
        losses.add("spans on nothing but spaces left out", not covered)
        for index in covered:
            tags[index] = f"{'B' if index == covered.start else 'I'}-{span.label}"
    return tags
