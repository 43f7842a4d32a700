"""Reads a Word file as it would stand with every tracked change accepted."""

import posixpath
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from xml.parsers import expat

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.archive import damaged, open_archive, read_part
from evenhand.formats.extracted import join_paragraphs
from evenhand.formats.source import Source
from evenhand.text.document import Document

# Deleted or moved-away text, the older copy of a drawing, ruby glosses, and former formatting.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "rt", "pPrChange", "rPrChange"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


@dataclass(frozen=True, slots=True)
class Piece:
    """Text from one XML element. `element` counts the start tags of its part, from 0."""

    text: str
    part: str
    element: int


@dataclass(frozen=True, slots=True)
class WordFile:
    archive: zipfile.ZipFile
    main: str
    # The parts that the main one refers to, by kind.
    related: dict[str, str]
    document: Document
    # Each paragraph's pieces, with any spaces at its ends that the document leaves out.
    paragraphs: list[list[Piece]]


def read_docx(source: Source) -> Document:
    return open_word_file(source).document


def open_word_file(source: Source) -> WordFile:
    archive = open_archive(source, source.read_all())
    if archive is None:
        raise source.error("is in Word's format from before 2007. Save it as DOCX.")
    main = _related(source, archive, "").get("officeDocument", "word/document.xml")
    if main.startswith("xl/"):
        raise source.error("looks like XLSX. Rename it, or give --input-format xlsx.")
    if main.startswith("ppt/") or main not in archive.namelist():
        raise source.error("is an archive, but not a Word file. Save it as DOCX.")

    related = _related(source, archive, main)
    reader = _Paragraphs(source.name)
    for part in (main, related.get("footnotes"), related.get("endnotes")):
        if part:
            reader.begin(part)
            _parse(source, archive, part, reader.start, reader.end, reader.characters)
    if not reader.finished:
        raise source.error("has no text. If it holds pictures of text, run OCR on it first.")
    text, starts = join_paragraphs([_text(pieces) for pieces in reader.finished])
    limits.check_length(len(text), source.name)
    unread = "An embedded document was not read. Open the file in Word and save it again."
    document = Document(
        text,
        id=source.name,
        source=source.name,
        paragraph_starts=starts,
        warnings=(unread,) if "aFChunk" in related else (),
    )
    return WordFile(archive, main, related, document, reader.finished)


def _text(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces).strip()


class _Paragraphs:
    """Collects paragraphs from XML events. A text box follows the paragraph that anchors it."""

    def __init__(self, name: str) -> None:
        self.finished: list[list[Piece]] = []
        self._name = name
        self._path: list[str] = []
        self._open: list[list[Piece]] = []
        self._boxed: list[list[Piece]] = []
        # What precedes a deleted paragraph mark runs on into the next paragraph.
        self._running_on: list[Piece] = []
        self._is_mark_deleted = False
        self._left_out_depth = 0
        self._length = 0
        self._part, self._element = "", -1

    def begin(self, part: str) -> None:
        self._part, self._element = part, -1

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._element += 1
        tag = tag.rpartition(" ")[2]
        if tag in ("del", "moveFrom") and self._path[-2:] == ["pPr", "rPr"]:
            self._is_mark_deleted |= len(self._open) == 1 and not self._left_out_depth
        if self._left_out_depth or tag in _LEFT_OUT:
            self._left_out_depth += 1
        elif tag == "p":
            self._open.append(self._running_on)
            self._running_on = []
        elif tag in _CHARACTERS and self._path[-1:] == ["r"]:
            self._add(_CHARACTERS[tag])
        self._path.append(tag)
        if len(self._path) > limits.TAG_NESTING:
            raise InputError(
                f"{self._name}: is nested more than {limits.TAG_NESTING} levels deep. "
                "Save its text instead."
            )

    def end(self, tag: str) -> None:
        tag = self._path.pop()
        if self._left_out_depth:
            self._left_out_depth -= 1
        elif tag == "p" and self._is_mark_deleted and len(self._open) == 1:
            self._running_on, self._is_mark_deleted = self._open.pop(), False
        elif tag == "p":
            self._finish(self._open.pop())
        elif tag in ("tc", "body", "footnote", "endnote") and not self._open:
            self._finish(self._running_on)
            self._running_on = []

    def characters(self, text: str) -> None:
        if self._path[-1] == "t" and not self._left_out_depth:
            self._add(text)

    def _add(self, text: str) -> None:
        if self._open:
            self._open[-1].append(Piece(text, self._part, self._element))
            self._length += len(text)
            limits.check_length(self._length, self._name)

    def _finish(self, pieces: list[Piece]) -> None:
        if _text(pieces):
            (self._boxed if self._open else self.finished).append(pieces)
        if not self._open:
            self.finished += self._boxed
            self._boxed = []


def relationships_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _related(source: Source, archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """The parts that `part` refers to, by the last word of each relationship's type."""
    folder, listing = posixpath.dirname(part), relationships_of(part)
    related = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        target = posixpath.normpath(posixpath.join(folder, attributes.get("Target", "")))
        related[attributes.get("Type", "").rpartition("/")[2]] = target.lstrip("/")

    if listing in archive.namelist():
        _parse(source, archive, listing, start)
    return related


def _parse(
    source: Source,
    archive: zipfile.ZipFile,
    part: str,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None] | None = None,
    characters: Callable[[str], None] | None = None,
) -> None:
    def refuse_doctype(*_: object) -> None:
        # Word writes none, and its entities could expand without bound.
        raise expat.ExpatError

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = characters
    try:
        given = 0
        for chunk in read_part(source, archive, part):
            parser.Parse(chunk)
            given += len(chunk)
            if given - parser.CurrentByteIndex > limits.DOCX_TAG_BYTES:
                raise source.error(
                    f"has a tag of over {limits.DOCX_TAG_BYTES // 10**6} MB. Save its text instead."
                )
        parser.Parse(b"", True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise damaged(source) from error
