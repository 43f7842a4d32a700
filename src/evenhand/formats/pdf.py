"""Reads the text of a PDF, page by page."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from evenhand.formats import limits
from evenhand.formats.archive import damaged, encrypted
from evenhand.formats.pdf_layout import Line, join_pages
from evenhand.formats.source import Source
from evenhand.formats.trial import try_opening
from evenhand.text.document import Document

# PDFium gives a hyphen at the end of a line as U+0002, with no line break after it.
_LINE = re.compile(r"[^\s\x00-\x1f](?:[^\r\n\x02]*[^\s\x00-\x1f])?\x02?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\ufffe\uffff]")
_PAGES_NAMED = 10
# PDFium is not thread-safe, and a server reads files from several threads.
_PDFIUM = threading.Lock()


def read_pdf(source: Source) -> Document:
    data = source.read_all()
    try_opening(source, data, "pdf")
    pages: list[list[Line]] = []
    length = 0
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise source.error(f"has over {limits.PDF_PAGES:,} pages, the limit. Split it.")
            for number in range(len(pdf)):
                with closing(pdf[number]) as page, closing(page.get_textpage()) as characters:
                    length += characters.count_chars()
                    limits.check_length(length, source.name)
                    pages.append(list(_lines(page, characters)))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise encrypted(source) from error
        raise damaged(source) from error

    text, page_starts, textless = join_pages(pages)
    if not any(character.isalpha() for character in text):
        raise source.error("has no text, so it is probably scanned. Run OCR on it first.")
    return Document(
        text,
        id=source.name,
        source=source.name,
        page_starts=page_starts,
        warnings=(_textless_warning(textless),) if textless else (),
    )


def _lines(page: pdfium.PdfPage, characters: pdfium.PdfTextPage) -> Iterator[Line]:
    codes = (
        pdfium_c.FPDFText_GetUnicode(characters.raw, index)
        for index in range(characters.count_chars())
    )
    # One character for each of PDFium's, so that an offset finds its box.
    text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    _, bottom, _, top = page.get_bbox()
    for match in _LINE.finditer(text):
        first, last = match.start(), match.end() - 1
        left, low, _, high = characters.get_charbox(first, loose=True)
        _, last_low, right, last_high = characters.get_charbox(last, loose=True)
        # A footnote's mark is small and raised, so the taller end stands for the line.
        if last_high - last_low > high - low:
            low, high = last_low, last_high
        level = (low - bottom) / ((top - bottom) or 1)
        if words := _cleaned(match[0]):
            yield Line(words, left, right, low, high - low, in_margin=not 0.1 < level < 0.9)


def _cleaned(text: str) -> str:
    # Characters beyond the first plane come as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    text = _CONTROLS.sub("", text.replace("\x02", "-"))
    return " ".join((text[:-1].replace("\xad", "") + text[-1:].replace("\xad", "-")).split())


def _textless_warning(pages: list[int]) -> str:
    named = ", ".join(map(str, pages[:_PAGES_NAMED]))
    more = f" and {len(pages) - _PAGES_NAMED} more" if pages[_PAGES_NAMED:] else ""
    noun = "page" if len(pages) == 1 else "pages"
    return f"No text was found on {noun} {named}{more}. Scanned pages need OCR first."
