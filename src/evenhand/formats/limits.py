"""How much Evenhand reads. docs/limits.md states the same numbers."""

from evenhand.errors import InputError
from evenhand.text.document import Document

DOCUMENT_CHARACTERS = 5_000_000
# Room for the longest document as JSON, where a character can take six.
ROW_CHARACTERS = 32_000_000
# A page is mostly markup, scripts and inlined pictures.
HTML_CHARACTERS = 30_000_000
HTML_TAGS = 1_000_000
HTML_ATTRIBUTES = 1_000
# Of one tag of a DOCX file, where Word may keep a whole drawing.
DOCX_TAG_BYTES = 10_000_000
# PDF, DOCX and workbooks cannot stream.
FILE_BYTES = 200_000_000
# What the XML of a DOCX file or a workbook may unpack to.
UNPACKED_BYTES = 500_000_000
# What a gzip stream or a ZIP may unpack to, for each byte of it, once it is past the allowance.
GZIP_RATIO = 500
ZIP_RATIO = 200
GZIP_ALLOWANCE_BYTES = 50_000_000
# To open a PDF or a workbook. It gets a further second of CPU time for each megabyte.
OPENING_BYTES = 2_000_000_000
OPENING_SECONDS = 60
COLUMNS = 20_000
# Of an entity that a feed defines, which may be used any number of times.
ENTITY_CHARACTERS = 200
# Rows times columns, empty cells included, since all are held in memory.
SHEET_CELLS = 20_000_000
# Parquet is unpacked a page at a time, but one row's values must fit at once.
PARQUET_ROW_BYTES = 32_000_000
PDF_PAGES = 10_000
# Of JSON and Markdown.
NESTING = 100
# Of HTML and DOCX. Tags left open make old pages deep.
TAG_NESTING = 250


def check_length(characters: int, name: str) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise InputError(
            f"{name}: is longer than {DOCUMENT_CHARACTERS:,} characters, the limit for one "
            "document. Split it, or for a list of texts use --lines."
        )


def as_document(text: str | Document, name: str) -> Document:
    """What a caller of the library gave. A reader has checked a document already."""
    if isinstance(text, Document):
        return text
    if not isinstance(text, str):
        raise InputError(f"{name}: must be a str, not {type(text).__name__}.")
    check_length(len(text), name)
    return Document(text, id=name)
