"""Reads what a comparison takes: saved output of `check`, or texts that are still to be checked."""

import codecs
import json
import os
import re
from collections.abc import Callable, Generator, Iterator, Sequence

import msgspec

from evenhand.coverage.reports import SavedReport, saved_report
from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.documents import ReadOptions, Rejection, read_documents
from evenhand.formats.folders import list_folder
from evenhand.formats.json_scanner import invalid_json
from evenhand.formats.source import NoteListener, Source, open_source
from evenhand.text.document import Document

Entry = Document | SavedReport | Rejection

# As `check` writes JSON Lines and JSON: a report a line. Other layouts take the general reader.
_REPORT_A_LINE = re.compile(rb'(?:\[\r?\n)?\{"schema": ?\d+, ?"id"')
_NESTED = ("metadata", "models", "sentences", "findings", "subjects", "stereotypes", "injustices")
# The CSV of `check` has a column `text` too, which holds only the flagged words.
_OF_FINDINGS = {"result", "start", "end", "score", "reason", "suggestions"}
_ONLY_FINDINGS = (
    "is a table of findings, which lacks the rest of each text. Give the texts, or reports that "
    "were saved as JSON Lines."
)
_DECODER = msgspec.json.Decoder(SavedReport)


def read_texts_or_reports(
    paths: Sequence[str],
    options: ReadOptions,
    on_progress: Callable[[float], None] = lambda share: None,
    *,
    on_note: NoteListener | None = None,
) -> Generator[Entry, None, None]:
    """As `read_documents`, but a saved report is given as one."""
    files: list[str | Rejection] = []
    for path in paths:
        any_suffix = bool(options.input_format)
        is_folder = os.path.isdir(path)
        files += list_folder(path, any_suffix=any_suffix, on_note=on_note) if is_folder else [path]
    for done, file in enumerate(files):

        def report(share: float, done: int = done) -> None:
            on_progress((done + share) / len(files))

        if isinstance(file, Rejection):
            yield file
        elif _has_a_report_a_line(file):
            yield from _read_lines(file, report)
        else:
            for entry in read_documents([file], options, report, on_note=on_note):
                if isinstance(entry, Document) and entry.metadata.keys() >= _OF_FINDINGS:
                    yield Rejection(f"{entry.source}: {_ONLY_FINDINGS}", whole_file=True)
                    break
                yield _recognised(entry)


def _has_a_report_a_line(path: str) -> bool:
    if not os.path.isfile(path):
        return False  # A pipe can be read only once.
    try:
        with open_source(path) as source:
            return bool(_REPORT_A_LINE.match(source.head))
    except InputError:
        return False


def _read_lines(path: str, on_progress: Callable[[float], None]) -> Iterator[Entry]:
    try:
        with open_source(path) as source:
            for number, line in enumerate(_lines(source), start=1):
                line = line.removeprefix(codecs.BOM_UTF8).strip().removesuffix(b",")
                if line not in (b"", b"[", b"]"):
                    yield _decoded(line, source, number)
                    on_progress(source.share)
    except InputError as error:
        yield Rejection(str(error), whole_file=True)


def _lines(source: Source) -> Iterator[bytes]:
    """Left as bytes, which the decoder reads twice as fast."""
    unfinished = bytearray()
    for chunk in source.chunks():
        first, *others = chunk.split(b"\n")
        unfinished += first
        if others:
            yield bytes(unfinished)
            yield from others[:-1]
            unfinished = bytearray(others[-1])
        if len(unfinished) > limits.ROW_CHARACTERS:
            raise source.error(
                f"has a report of over {limits.ROW_CHARACTERS:,} bytes. Split its text."
            )
    yield bytes(unfinished)


def _decoded(line: bytes, source: Source, number: int) -> Entry:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        place = f"{source.name}: line {number}"
    # The standard decoder accepts a little more, such as half an emoji, and explains better.
    try:
        return saved_report(json.loads(line), place)
    except UnicodeDecodeError:
        return Rejection(f"{place} is not UTF-8, as `check` wrote it. Save it as UTF-8 again.")
    except (ValueError, RecursionError) as error:
        return Rejection(f"{place} {invalid_json(getattr(error, 'msg', 'It is too large'))}")
    except InputError as error:
        return Rejection(str(error))


def _recognised(entry: Document | Rejection) -> Entry:
    """The general reader gives a report as a document, with its other keys as metadata."""
    if isinstance(entry, Rejection) or not {"schema", "sentences"} <= entry.metadata.keys():
        return entry
    record = {"id": entry.id, "text": entry.text, **entry.metadata}
    place = f"{entry.source}: record {entry.row}"
    try:
        # A table may hold the nested parts as JSON text.
        nested = [key for key in (*_NESTED, "slant") if isinstance(record.get(key), str)]
        return saved_report(record | {key: json.loads(record[key]) for key in nested}, place)
    except (ValueError, RecursionError):
        return Rejection(f"{place} is not a whole report. Check that text again.")
    except InputError as error:
        return Rejection(str(error))
