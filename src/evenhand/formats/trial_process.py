"""The script that `trial` runs. It imports nothing of Evenhand's, so that it starts quickly."""

import io
import os
import resource
import sys
from contextlib import closing, suppress


def _open_workbook(data: bytes) -> None:
    import python_calamine as calamine

    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in book.sheet_names:
        with suppress(calamine.CalamineError):
            book.get_sheet_by_name(name)


def _open_pdf(data: bytes, characters: int) -> None:
    import pypdfium2 as pdfium

    for page in pdfium.PdfDocument(data):
        with closing(page), closing(page.get_textpage()) as text:
            if (characters := characters - text.count_chars()) < 0:
                return


def _limit(kind: int, most: int) -> None:
    # The system may have a lower limit already, or as macOS for memory, none at all.
    with suppress(ValueError, OSError):
        resource.setrlimit(kind, (most, most))


def main(kind: str, memory: int, seconds: int, characters: int) -> None:
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_DATA, memory)
    _limit(resource.RLIMIT_CPU, seconds)
    try:
        data = sys.stdin.buffer.read()
        _open_pdf(data, characters) if kind == "pdf" else _open_workbook(data)
    except MemoryError:
        os.abort()


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
