"""The formats in which `evenhand check` writes its reports."""

import os
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from evenhand.cli.output import open_bytes, open_output
from evenhand.errors import SettingsError

if TYPE_CHECKING:
    from evenhand.checker.report import Report
    from evenhand.render.summary import Summary


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"
    PARQUET = "parquet"
    SARIF = "sarif"
    DOCX = "docx"


# Nobody wants the terminal's view under one of these names.
_BY_SUFFIX = {f".{view}": view for view in (Format.PARQUET, Format.SARIF, Format.DOCX)}


def choose_view(given: Format | None, output: Path | None, paths: Sequence[str]) -> Format:
    """Refuses a view that cannot be written, before any model is loaded."""
    view = given or _BY_SUFFIX.get(output.suffix.lower() if output else "", Format.TEXT)
    is_shown = (output is None or str(output) == "-") and sys.stdout.isatty()
    if view in (Format.PARQUET, Format.DOCX) and is_shown:
        raise SettingsError(f"--format {view} is not for a terminal. Give --output FILE.")
    if view is Format.DOCX:
        _require_word_file(paths)
    return view


def _require_word_file(paths: Sequence[str]) -> None:
    from evenhand.formats.detection import detect_format
    from evenhand.formats.options import STANDARD_INPUT, InputFormat
    from evenhand.formats.source import open_source

    refusal = SettingsError(
        "--format docx adds comments to one Word file. Name that file alone, or use --format html."
    )
    if len(paths) != 1 or paths[0] == STANDARD_INPUT:
        raise refusal
    # It is read twice, which a pipe cannot be.
    if os.path.exists(paths[0]) and not os.path.isfile(paths[0]):
        raise refusal
    with open_source(paths[0]) as source:
        kind = detect_format(source, given=None, encoding=None, default=InputFormat.TEXT)
    if kind is not InputFormat.DOCX:
        raise refusal


def write_view(
    reports: Iterable["Report"], summary: "Summary", view: Format, output: Path | None
) -> None:
    if view is Format.PARQUET:
        from evenhand.formats.parquet_reports import write_parquet

        with open_bytes(output) as file:
            write_parquet(reports, file)
    elif view is Format.DOCX:
        from evenhand.formats.docx_comments import write_with_comments
        from evenhand.formats.source import open_source
        from evenhand.render.remarks import margin_notes

        (report,) = reports
        with open_source(report.id) as source, open_bytes(output) as file:
            write_with_comments(source, report.text, margin_notes(report), file)
    else:
        with open_output(output, painted=view is Format.TEXT) as stream:
            _write_text(reports, summary, view, stream)


def _write_text(
    reports: Iterable["Report"], summary: "Summary", view: Format, stream: TextIO
) -> None:
    from evenhand.render import data, terminal

    match view:
        case Format.JSON:
            data.write_json(reports, stream)
        case Format.JSONL:
            data.write_jsonl(reports, stream)
        case Format.CSV:
            data.write_csv(reports, stream)
        case Format.HTML:
            from evenhand.render.html import write_html

            write_html(reports, summary, stream)
        case Format.SARIF:
            from evenhand.render.sarif import write_sarif

            write_sarif(reports, stream)
        case _:
            terminal.write_terminal(reports, summary, stream)
