"""For each stated limit, a file that measures exactly so much, and the reader that it goes to."""

import base64
import gzip
import io
import json
import random
import zipfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

import pyarrow as pa
import pyarrow.parquet as pq
from samples import ods_parts, pdf, sheet_parts, word_paragraph, word_parts, zipped

from evenhand.collecting.store import Store
from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.documents import ReadOptions, Rejection, read_documents
from evenhand.formats.news_articles import Article
from evenhand.formats.news_exports import read_saved_news
from evenhand.formats.progress import open_progress
from evenhand.render.data import json_line
from evenhand.settings import toml
from evenhand.text.passage import Passage

RAIN = word_paragraph("It rained.")


def documents(path):
    for entry in read_documents([str(path)], ReadOptions()):
        if isinstance(entry, Rejection):
            raise InputError(entry.message)
        Passage(entry)


def news(path):
    with open_progress(None, "key", resume=False) as progress:
        store = Store(progress.database)
        for entry in read_saved_news(str(path)):
            if isinstance(entry, Article):
                store.add_article(entry, None, known_as=None)
        json_line(list(store.rows(Counter()))).encode()


@dataclass(frozen=True)
class Limit:
    name: str
    file: str
    build: Callable[[int], str | bytes]
    # Words of the refusal.
    refusal: str
    # What the quick tests lower the limit to.
    small: int | None = None
    # How far below and above the limit a file is tried, where it cannot be built exactly.
    margin: float = 0
    module: ModuleType = limits
    read: Callable = documents

    def sizes(self):
        limit = getattr(self.module, self.name)
        return int(limit * (1 - self.margin)), int(limit * (1 + self.margin)) + 1


def filled(size, unit="The council met on Monday to discuss the harbour. ", start="", end=""):
    room = size - len(start) - len(end)
    return start + (unit * (room // len(unit) + 1))[:room] + end


def _padded_word_file(size, method, noise=0):
    """With a picture, which counts toward the size but is not read."""
    picture = random.Random(0).randbytes(noise).ljust(size, b"\0")
    return zipped(word_parts(RAIN) | {"word/media/picture": picture}, method)


def _gzip_of(size):
    return gzip.compress(filled(size, " " * 9999 + "\n", '{"text": "It rained."}\n').encode())


def _parquet_of(size):
    table = pa.table({"text": ["It rained."], "more": ["a" * size]})
    pq.write_table(table, saved := io.BytesIO(), compression="zstd")
    return saved.getvalue()


def _picture(size):
    return base64.b64encode(random.Random(0).randbytes(size * 3 // 4)).decode()


def _wide(size):
    names = ",".join(f"c{number}" for number in range(size - 1))
    return f"text,{names}\nIt rained.{',' * (size - 1)}\n"


def _far_sheet(cells):
    """A hundred columns wide, and filled only at its corners."""
    last = -(-cells // 100)
    corners = ("A2",), (f"A{last}", f"CV{last}")
    rows = ("".join(f'<c r="{place}"><v>1</v></c>' for place in row) for row in corners)
    return zipped(sheet_parts("".join(f"<row>{row}</row>" for row in rows)))


def feed(entity, uses):
    return (
        f'<?xml version="1.0"?>\n<!DOCTYPE rss [\n<!ENTITY a "{entity}">\n]>\n<rss version="2.0">'
        f"<channel><item><title>{'&a;' * uses}</title></item></channel></rss>"
    )


_LONG, _DEEP = "is longer than", "levels deep"
LIMITS = [
    Limit("DOCUMENT_CHARACTERS", "line.txt", filled, _LONG, 999),
    Limit("DOCUMENT_CHARACTERS", "word.txt", lambda n: "a" * n, _LONG, 999),
    Limit("DOCUMENT_CHARACTERS", "line.md", filled, _LONG, 999),
    Limit("DOCUMENT_CHARACTERS", "row.json", lambda n: json.dumps({"text": "a" * n}), _LONG, 999),
    Limit(
        "DOCUMENT_CHARACTERS",
        "text.docx",
        lambda n: zipped(word_parts(word_paragraph("a" * n))),
        _LONG,
        999,
    ),
    Limit(
        "ROW_CHARACTERS",
        "row.csv",
        lambda n: "text,b\n" + filled(n, "a", "Rain,", "\n"),
        "line of over",
        999,
    ),
    Limit(
        "ROW_CHARACTERS",
        "row.jsonl",
        lambda n: filled(n, "a", '{"text": "A", "b": "', '"}\n'),
        "line of over",
        999,
    ),
    Limit(
        "ROW_CHARACTERS",
        "rows.json",
        lambda n: filled(n, "a", '[{"text": "A", "b": "', '"}]'),
        "value of over",
        10**7,
        0.02,
    ),
    Limit("HTML_CHARACTERS", "long.html", lambda n: filled(n, "a", "<p>Rain<script>"), _LONG, 999),
    Limit("HTML_TAGS", "tags.html", lambda n: "<p>Rain" + "<br>" * (n - 3), "tags", 99),
    Limit(
        "HTML_ATTRIBUTES",
        "attributes.html",
        lambda n: f"<p {' '.join(f'a{at}' for at in range(n))}>Rain",
        "attributes",
    ),
    Limit("TAG_NESTING", "deep.html", lambda n: "<div>" * (n - 2) + "Rain", _DEEP),
    Limit(
        "TAG_NESTING",
        "deep.docx",
        lambda n: zipped(word_parts("<w:a>" * (n - 5) + RAIN + "</w:a>" * (n - 5))),
        _DEEP,
    ),
    Limit(
        "NESTING",
        "deep.json",
        lambda n: '{"text": "A", "b": ' + "[" * (n - 1) + "]" * (n - 1) + "}",
        _DEEP,
    ),
    Limit("NESTING", "deep.md", lambda n: ">" * n + " Rain", _DEEP, margin=0.03),
    Limit(
        "NESTING",
        "deep.toml",
        lambda n: "a." * (n - 1) + "a = 1",
        _DEEP,
        module=toml,
        read=toml.read_toml,
    ),
    Limit(
        "FILE_BYTES",
        "long.toml",
        lambda n: filled(n, "word ", 'title = "', '"'),
        "larger than",
        999,
        module=toml,
        read=toml.read_toml,
    ),
    Limit(
        "FILE_BYTES",
        "large.docx",
        lambda n: _padded_word_file(n, zipfile.ZIP_STORED),
        "larger than",
        10**6,
        0.01,
    ),
    Limit(
        "UNPACKED_BYTES",
        "unpacked.docx",
        lambda n: _padded_word_file(n, zipfile.ZIP_DEFLATED, n // 100),
        "unpacks to more",
        10**6,
        0.01,
    ),
    Limit(
        "GZIP_ALLOWANCE_BYTES",
        "packed.docx",
        lambda n: _padded_word_file(n, zipfile.ZIP_DEFLATED),
        "times its size",
        3 * 10**6,
        0.01,
    ),
    Limit("GZIP_ALLOWANCE_BYTES", "packed.jsonl.gz", _gzip_of, "times its size", 3 * 10**6),
    Limit(
        "DOCX_TAG_BYTES",
        "tag.docx",
        lambda n: zipped(word_parts(f'{RAIN}<w:p a="{_picture(n)}"/>'), zipfile.ZIP_STORED),
        "has a tag of",
        10**6,
        0.15,
    ),
    Limit("COLUMNS", "wide.csv", _wide, "columns", 99),
    Limit("SHEET_CELLS", "far.xlsx", _far_sheet, "cells", 1000),
    Limit("PARQUET_ROW_BYTES", "row.parquet", _parquet_of, "rows that unpack", 10**6, 0.01),
    Limit("PDF_PAGES", "pages.pdf", lambda n: pdf(pages=n), "pages", 3),
    Limit("ENTITY_CHARACTERS", "entity.rss", lambda n: feed("a" * n, 1000), "entity", read=news),
]

# Small files that would unpack to far more than any limit. `scale` is 1 for gigabytes.
BOMBS = {
    "strings.xlsx": lambda scale: zipped(
        sheet_parts('<row><c t="s"><v>1</v></c></row>' * int(5000 * scale), ("text", "a" * 10**6))
    ),
    "repeats.ods": lambda scale: zipped(ods_parts("a" * 30_000, rows=int(200_000 * scale))),
    "drawing.pdf": lambda scale: pdf(b"0 0 1 1 re f " * int(2 * 10**7 * scale), packings=2),
}

# A start, and what is repeated after it. A careless parser takes the square of their length.
REPEATS = {
    "quotes.txt": ("", "“a. "),
    "spaces.txt": ("A", "\n "),
    "addresses.txt": ("", "a@a."),
    "comments.md": ("A", "<!--"),
    "data.md": ("A", "<![CDATA["),
    "links.md": ("", "[a]("),
    "stars.md": ("", "*a _a"),
    "breaks.html": ("<p>A", "<br> "),
    "quotes.csv": ("text,b\n", '"a\n'),
    "spaces.news.csv": ("title,text\nA,b", " "),
    "endings.news.csv": ("outlet,title\nDaily,Rain", " - Daily"),
    "slashes.news.csv": ("title,url\nRain,http://a.example/", "/"),
    "key.toml": ("", "a."),
}


def reader_of(name):
    return toml.read_toml if name.endswith(".toml") else news if ".news." in name else documents


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
