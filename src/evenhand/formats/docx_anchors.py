"""Marks spans of a Word file's text as the ranges of comments, cutting runs where it must."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from lxml import etree

from evenhand.formats.docx import WordFile
from evenhand.text.span import Span

Element: TypeAlias = etree._Element

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass(frozen=True, slots=True)
class _Stretch:
    """One element's text, and where in the document it would start if no spaces were trimmed."""

    start: int
    part: str
    element: Element


class Anchors:
    """`parts` holds the parsed main part, which this changes, and those of any notes."""

    def __init__(self, file: WordFile, parts: Mapping[str, Element]) -> None:
        self._file = file
        self._root = parts[file.main]
        self._w = f"{{{etree.QName(self._root).namespace}}}"
        elements = {name: list(root.iter(etree.Element)) for name, root in parts.items()}
        self._paragraphs = [list(self._stretches(n, elements)) for n in range(len(file.paragraphs))]
        # For a text element that was cut, each later part of it and the offset where that starts.
        self._cuts: dict[Element, list[tuple[int, Element]]] = {}
        self._references = {
            (etree.QName(mark).localname.removesuffix("Reference"), mark.get(f"{self._w}id")): mark
            for mark in self._root.iter(f"{self._w}footnoteReference", f"{self._w}endnoteReference")
        }

    def is_exact(self, span: Span) -> bool:
        """Word shows no comment inside a text box, and other programs none inside a note."""
        return all(self._is_in_body(self._at(offset)) for offset in (span.start, span.end - 1))

    def cut_around(self, span: Span) -> None:
        """To be called for every span before any is marked."""
        if self.is_exact(span):
            self._cut(self._at(span.start), span.start)
            self._cut(self._at(span.end - 1), span.end)

    def mark(self, span: Span, number: int) -> None:
        first = self._holder(span.start)
        last = self._holder(span.end - 1) if self.is_exact(span) else first
        w, identity = self._w, {f"{self._w}id": str(number)}
        reference = etree.Element(f"{w}r")
        etree.SubElement(reference, f"{w}commentReference", identity)
        first.addprevious(etree.Element(f"{w}commentRangeStart", identity))
        last.addnext(reference)
        last.addnext(etree.Element(f"{w}commentRangeEnd", identity))

    def _stretches(self, number: int, elements: Mapping[str, list[Element]]) -> Iterator[_Stretch]:
        pieces = self._file.paragraphs[number]
        text = "".join(piece.text for piece in pieces)
        start = self._file.document.paragraph_starts[number] - (len(text) - len(text.lstrip()))
        for (part, element), same in groupby(pieces, lambda piece: (piece.part, piece.element)):
            yield _Stretch(start, part, elements[part][element])
            start += sum(len(piece.text) for piece in same)

    def _at(self, offset: int) -> _Stretch:
        paragraph = self._paragraphs[bisect_right(self._file.document.paragraph_starts, offset) - 1]
        return paragraph[bisect_right(paragraph, offset, key=lambda one: one.start) - 1]

    def _is_in_body(self, stretch: _Stretch) -> bool:
        runs = list(stretch.element.iterancestors(f"{self._w}r"))
        return stretch.part == self._file.main and runs == [stretch.element.getparent()]

    def _part_at(self, stretch: _Stretch, offset: int) -> tuple[int, Element]:
        parts = self._cuts.setdefault(stretch.element, [(stretch.start, stretch.element)])
        return parts[bisect_right(parts, offset, key=lambda part: part[0]) - 1]

    def _cut(self, stretch: _Stretch, offset: int) -> None:
        """Makes a run start or end at the offset."""
        start, element = self._part_at(stretch, offset)
        text, at = element.text or "", offset - start
        if 0 < at < len(text):
            rest = etree.Element(element.tag, {_SPACE: "preserve"})
            element.text, rest.text = text[:at], text[at:]
            element.set(_SPACE, "preserve")
            element.addnext(rest)
            parts = self._cuts[stretch.element]
            parts.insert(parts.index((start, element)) + 1, (offset, rest))
        self._split_run(element if at == 0 else element.getnext())

    def _split_run(self, first: Element | None) -> None:
        """Moves this child of a run, and those after it, to a new run of the same look."""
        run = None if first is None else first.getparent()
        if first is None or run is None:
            return
        look = run.find(f"{self._w}rPr")
        if first.getprevious() is None or first.getprevious() is look:
            return
        rest = etree.Element(run.tag)
        rest.attrib.update(run.attrib.items())
        run.addnext(rest)
        rest.extend([] if look is None else [deepcopy(look)])
        rest.extend([first, *first.itersiblings()])

    def _holder(self, offset: int) -> Element:
        """The outermost run, or equation, of the body that holds the offset or refers to it."""
        stretch, w = self._at(offset), self._w
        element = self._part_at(stretch, offset)[1]
        if stretch.part != self._file.main:
            note = next(element.iterancestors(f"{w}footnote", f"{w}endnote"), element)
            key = (etree.QName(note).localname, note.get(f"{w}id"))
            # A note that nothing refers to has no place, so it goes with the first words.
            element = self._references.get(key, self._paragraphs[0][0].element)
        around = [*reversed(list(element.iterancestors())), element]
        run = next((one for one in around if one.tag == f"{w}r"), None)
        if run is not None:
            return run
        inside = (
            one for one, parent in zip(around[1:], around, strict=False) if parent.tag == f"{w}p"
        )
        return next(inside, element)
