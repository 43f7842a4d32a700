"""Reads files, folders and standard input as documents, lazily and in order."""

import os
from collections.abc import Callable, Iterator, Sequence

from evenhand.errors import InputError
from evenhand.formats.decoding import check_encoding
from evenhand.formats.detection import detect_format
from evenhand.formats.folders import list_folder
from evenhand.formats.options import STANDARD_INPUT, InputFormat, ReadOptions
from evenhand.formats.plain import read_text, read_text_lines
from evenhand.formats.row_documents import read_row_documents
from evenhand.formats.rows import Rejection
from evenhand.formats.source import NoteListener, Source, open_source
from evenhand.text.document import Document

__all__ = ["InputFormat", "ReadOptions", "Rejection", "read_documents"]


def read_documents(
    paths: Sequence[str],
    options: ReadOptions,
    on_progress: Callable[[float], None] | None = None,
    *,
    on_note: NoteListener | None = None,
) -> Iterator[Document | Rejection]:
    """A bad file or row yields a Rejection, and the others go on.

    `on_progress` gets the share of all input done. `on_note` hears of choices made for the
    user, such as an encoding or a sheet, and of files skipped in a folder.
    """
    check_encoding(options.encoding)
    report = on_progress or (lambda share: None)
    files: list[str | Rejection] = []
    for path in paths:
        if path != STANDARD_INPUT and os.path.isdir(path):
            files += list_folder(path, any_suffix=bool(options.input_format), on_note=on_note)
        else:
            files.append(path)
    sizes = [_size(file) for file in files]
    done, total = 0, sum(sizes)

    for file, size in zip(files, sizes, strict=True):
        if isinstance(file, Rejection):
            yield file
        else:
            try:
                with open_source(file, on_note) as source:
                    for document in _read(source, options):
                        yield document
                        report((done + size * source.share) / total)
            except InputError as error:
                yield Rejection(str(error), whole_file=True)
        done += size
        report(done / total)


def _size(file: str | Rejection) -> int:
    """At least 1, so that a pipe or a missing file has a share too."""
    try:
        return max(os.path.getsize(file), 1) if isinstance(file, str) else 1
    except OSError:
        return 1


def _read(source: Source, options: ReadOptions) -> Iterator[Document | Rejection]:
    encoding = options.encoding
    given = InputFormat(options.input_format) if options.input_format else None
    kind = detect_format(source, given=given, encoding=encoding, default=InputFormat.TEXT)
    if options.lines and kind in (InputFormat.HTML, InputFormat.DOCX, InputFormat.PDF):
        source.note("is read as one document, since --lines is for text and Markdown.")
    match kind:
        case InputFormat.TEXT:
            yield from _read_plain(source, options)
        case InputFormat.MARKDOWN:
            from evenhand.formats.markdown import with_prose

            for entry in _read_plain(source, options):
                yield with_prose(entry) if isinstance(entry, Document) else entry
        case InputFormat.HTML:
            from evenhand.formats.html import read_html

            yield read_html(source, encoding)
        case InputFormat.DOCX:
            from evenhand.formats.docx import read_docx

            yield read_docx(source)
        case InputFormat.PDF:
            from evenhand.formats.pdf import read_pdf

            yield read_pdf(source)
        case _:
            yield from read_row_documents(source, kind, options)


def _read_plain(source: Source, options: ReadOptions) -> Iterator[Document | Rejection]:
    if options.lines:
        yield from read_text_lines(source, options.encoding)
    else:
        yield read_text(source, options.encoding)
