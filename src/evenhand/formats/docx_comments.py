"""Adds comments to a Word file. Its text, its look and every other part stay as they were."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import count
from typing import IO

from lxml import etree

from evenhand.formats.archive import damaged, read_part
from evenhand.formats.docx import WordFile, open_word_file, relationships_of
from evenhand.formats.docx_anchors import Anchors, Element
from evenhand.formats.source import Source
from evenhand.text.span import Span

AUTHOR = "Evenhand"

_CONTENT_TYPES = "[Content_Types].xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
_STRICT = "http://purl.oclc.org/ooxml"
_STRICT_RELATIONSHIP = f"{_STRICT}/officeDocument/relationships/comments"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_with_comments(
    source: Source, text: str, comments: Iterable[tuple[Span, Sequence[str]]], stream: IO[bytes]
) -> None:
    """`text` is what was read from the file. A comment is a span of it and some paragraphs."""
    file = open_word_file(source)
    if file.document.text != text:
        raise source.error("changed while it was being checked. Check it again.")
    comments = list(comments)
    changed = _Package(source, file).with_comments(comments) if comments else {}
    # Built in memory, since an archive that is written to a pipe is laid out otherwise.
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = file.archive.comment
        for part in file.archive.infolist():
            content = changed.pop(part.filename, None)
            with archive.open(copy(part), "w") as written:
                written.writelines(
                    [content] if content else read_part(source, file.archive, part.filename)
                )
        for name, content in changed.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    stream.write(packed.getbuffer())


class _Package:
    def __init__(self, source: Source, file: WordFile) -> None:
        self._source = source
        self._file = file
        self._changed = {file.main: self._parse(file.main)}
        self._namespace = etree.QName(self._changed[file.main]).namespace or ""
        self._w = f"{{{self._namespace}}}"

    def with_comments(self, comments: Sequence[tuple[Span, Sequence[str]]]) -> dict[str, bytes]:
        """The parts that change, and any that are new."""
        related = self._file.related
        notes = [related[kind] for kind in ("footnotes", "endnotes") if kind in related]
        anchors = Anchors(self._file, {name: self._parse(name) for name in notes} | self._changed)
        listing = self._comments_part()
        for span, _ in comments:
            anchors.cut_around(span)
        for number, (span, paragraphs) in enumerate(comments, self._first_free_id()):
            if not anchors.is_exact(span):
                paragraphs = [f"On “{' '.join(span.text.split())}”:", *paragraphs]
            anchors.mark(span, number)
            self._add_comment(listing, number, paragraphs)
        return {
            name: etree.tostring(
                root.getroottree(), encoding="UTF-8", xml_declaration=True, standalone=True
            )
            for name, root in self._changed.items()
        }

    def _parse(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
        content = b"".join(read_part(self._source, self._file.archive, name))
        try:
            return etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            raise damaged(self._source) from error

    def _first_free_id(self) -> int:
        """Comments share their numbers with bookmarks and tracked changes."""
        elements = (one for root in self._changed.values() for one in root.iter(etree.Element))
        taken = (element.get(f"{self._w}id", "") for element in elements)
        return max((int(one) for one in taken if re.fullmatch("[0-9]{1,9}", one)), default=-1) + 1

    def _comments_part(self) -> Element:
        file, names = self._file, self._file.archive.namelist()
        name = file.related.get("comments")
        if name in names:
            self._changed[name] = self._parse(name)
            return self._changed[name]
        if name is None:
            folder = posixpath.dirname(file.main)
            choices = (posixpath.join(folder, f"comments{n or ''}.xml") for n in count())
            name = next(choice for choice in choices if choice not in names)
            self._relate(posixpath.basename(name))
        types = self._changed[_CONTENT_TYPES] = self._parse(_CONTENT_TYPES)
        if not any(entry.get("PartName") == f"/{name}" for entry in types):
            tag = f"{{{_PACKAGE}/content-types}}Override"
            etree.SubElement(types, tag, PartName=f"/{name}", ContentType=_COMMENTS_TYPE)
        self._changed[name] = etree.Element(f"{self._w}comments", nsmap={"w": self._namespace})
        return self._changed[name]

    def _relate(self, target: str) -> None:
        name = relationships_of(self._file.main)
        if name in self._file.archive.namelist():
            listing = self._parse(name)
        else:
            listing = etree.fromstring(f'<Relationships xmlns="{_PACKAGE}/relationships"/>')
        taken = {entry.get("Id") for entry in listing}
        etree.SubElement(
            listing,
            f"{{{_PACKAGE}/relationships}}Relationship",
            Id=next(f"rId{n}" for n in count(1) if f"rId{n}" not in taken),
            Type=_STRICT_RELATIONSHIP if self._namespace.startswith(_STRICT) else _RELATIONSHIP,
            Target=target,
        )
        self._changed[name] = listing

    def _add_comment(self, listing: Element, number: int, paragraphs: Sequence[str]) -> None:
        w = self._w
        about = {f"{w}id": str(number), f"{w}author": AUTHOR, f"{w}initials": AUTHOR[0]}
        comment = etree.SubElement(listing, f"{w}comment", about)
        for index, text in enumerate(paragraphs):
            paragraph = etree.SubElement(comment, f"{w}p")
            if not index:
                etree.SubElement(etree.SubElement(paragraph, f"{w}r"), f"{w}annotationRef")
            run = etree.SubElement(paragraph, f"{w}r")
            etree.SubElement(run, f"{w}t").text = _NOT_XML.sub("\ufffd", text)
