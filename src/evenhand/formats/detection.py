"""Tells a source's format from its name, and checks the name against its first bytes."""

import json
import re
from pathlib import PurePath

from evenhand.formats.decoding import is_binary, preview
from evenhand.formats.options import InputFormat
from evenhand.formats.source import Source

_SUFFIXES = {
    InputFormat.TEXT: (".txt", ".text"),
    InputFormat.MARKDOWN: (".md", ".markdown", ".mdown", ".mkd"),
    InputFormat.HTML: (".html", ".htm", ".xhtml"),
    InputFormat.DOCX: (".docx", ".docm"),
    InputFormat.PDF: (".pdf",),
    InputFormat.CSV: (".csv",),
    InputFormat.TSV: (".tsv", ".tab"),
    InputFormat.XLSX: (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    InputFormat.JSON: (".json",),
    InputFormat.JSONL: (".jsonl", ".ndjson"),
    InputFormat.PARQUET: (".parquet", ".pq"),
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
_OFFICE = (InputFormat.DOCX, InputFormat.XLSX)

ZIP_MAGIC = b"PK\x03\x04"
# The container of Office files before 2007, and of later ones that have a password.
OLE_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# The mark, then the first byte of a page's header or of the footer, which no text has there.
_PARQUET_START = b"PAR1\x15"
_PDF_START = re.compile(rb"\s*%PDF-\d")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_SUPPORTED = "Save it as text, Markdown, HTML, DOCX, PDF, CSV, XLSX or JSON."


def format_of_name(name: str) -> InputFormat | None:
    return _BY_SUFFIX.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def detect_format(
    source: Source, *, given: InputFormat | None, encoding: str | None, default: InputFormat
) -> InputFormat:
    named = given or format_of_name(source.name)
    head = source.head
    if head.startswith((ZIP_MAGIC, OLE_MAGIC)):
        if named in _OFFICE:
            return named
        return _unless_misnamed(source, named, _office_format(source))
    if _PDF_START.match(head) or (named is InputFormat.PDF and b"%PDF-" in head[:1024]):
        return _unless_misnamed(source, named, InputFormat.PDF)
    if head.startswith(_PARQUET_START) or (named is InputFormat.PARQUET and head[:3] == b"PAR"):
        return _unless_misnamed(source, named, InputFormat.PARQUET)

    text = preview(source, encoding)
    if text.startswith("{\\rtf"):
        raise source.error(f"is an RTF file, which Evenhand does not read. {_SUPPORTED}")
    if named in (*_OFFICE, InputFormat.PDF, InputFormat.PARQUET):
        raise source.error(
            f"is not a {named.upper()} file, or is damaged. Get a new copy, or if it is in "
            "another format, rename it or give --input-format."
        )
    if is_binary(text):
        raise source.error(f"is a binary file, not text. {_SUPPORTED}")
    if given:
        return given
    if _HTML_START.match(text) and named not in (InputFormat.TEXT, InputFormat.MARKDOWN):
        return _unless_misnamed(source, named, InputFormat.HTML)
    if named in (None, InputFormat.JSON) and _is_json_lines(text):
        return InputFormat.JSONL
    return named or (InputFormat.JSON if _JSON_START.match(text) else default)


def _office_format(source: Source) -> InputFormat:
    head = source.head
    if b"word/" in head or "WordDocument".encode("utf-16-le") in head:
        return InputFormat.DOCX
    if head.startswith(OLE_MAGIC) or b"xl/" in head or b"opendocument.spreadsheet" in head:
        return InputFormat.XLSX
    raise source.error(
        "is an archive that Evenhand does not read. Unpack it, or save it as DOCX or XLSX."
    )


def _unless_misnamed(source: Source, named: InputFormat | None, found: InputFormat) -> InputFormat:
    if named not in (None, found):
        raise source.error(
            f"looks like {found.upper()}, not {named}. Rename it, or give --input-format {found}."
        )
    return found


def _is_json_lines(text: str) -> bool:
    first, _, rest = text.strip().partition("\n")
    try:
        return bool(rest) and isinstance(json.loads(first), dict)
    except (ValueError, RecursionError):
        return False
