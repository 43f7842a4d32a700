"""What a user can say about the input. Light enough to import for `--help`."""

from dataclasses import dataclass
from enum import StrEnum

STANDARD_INPUT = "-"


class InputFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"
    DOCX = "docx"
    PDF = "pdf"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    text_column: str | None = None
    # One document a line, for text and Markdown.
    lines: bool = False
    encoding: str | None = None
    sheet: str | None = None
    # Overrides the file's name.
    input_format: InputFormat | None = None
