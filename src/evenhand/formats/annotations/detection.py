"""Tells which tool wrote a file, a folder or an archive."""

from contextlib import suppress
from itertools import islice
from typing import Any

from evenhand.errors import InputError
from evenhand.formats.annotations import (
    brat,
    conll,
    csv_reading,
    doccano,
    label_studio,
    mturk,
    prodigy,
)
from evenhand.formats.annotations.bundle import Bundle, Member
from evenhand.formats.annotations.options import Format, ReadOptions
from evenhand.formats.decoding import preview
from evenhand.formats.detection import detect_format
from evenhand.formats.options import InputFormat
from evenhand.formats.rows import Row
from evenhand.formats.tables import read_rows

# The first items may be unjudged, and then say little of their format.
_SAMPLE_RECORDS = 1000
_SAMPLE_FILES = 5
_JSON_FORMATS = (
    (Format.LABEL_STUDIO, label_studio.recognises),
    (Format.PRODIGY, prodigy.recognises),
    (Format.DOCCANO, doccano.recognises),
)


def detect_in(bundle: Bundle, options: ReadOptions) -> Format | None:
    """None for a plain table."""
    if brat.is_in(bundle):
        return Format.BRAT
    if any(member.suffix in conll.NAMED_SUFFIXES for member in bundle.members):
        return Format.CONLL
    files = bundle.having({*csv_reading.SUFFIXES, *conll.SUFFIXES})
    if not files:
        raise InputError(
            f"{bundle.name}: holds no annotations that Evenhand reads. Give an export of Label "
            "Studio, doccano, brat, Prodigy or MTurk, CoNLL, or a table."
        )
    return next(filter(None, (_of_file(file, options) for file in files[:_SAMPLE_FILES])), None)


def _of_file(file: Member, options: ReadOptions) -> Format | None:
    encoding, expected = options.encoding, (*csv_reading.EXPECTED, *mturk.EXPECTED, "data")
    # What is wrong with a file is for its reader to say.
    with suppress(InputError), file.open() as source:
        kind = detect_format(source, given=None, encoding=encoding, default=InputFormat.CSV)
        is_json = kind in (InputFormat.JSON, InputFormat.JSONL)
        if kind is not InputFormat.XLSX and conll.looks_like(preview(source, encoding)):
            return Format.CONLL
        rows = read_rows(source, kind, encoding=encoding, sheet=options.sheet, expected=expected)
        for row in islice(rows, _SAMPLE_RECORDS if is_json else 1):
            if isinstance(row, Row) and (form := _of_record(row.cells, is_json)):
                return form
    return None


def _of_record(record: dict[str, Any], is_json: bool) -> Format | None:
    if mturk.recognises(record):
        return Format.MTURK
    if csv_reading.is_ours(record):
        return Format.CSV
    return next((form for form, fits in _JSON_FORMATS if is_json and fits(record)), None)
