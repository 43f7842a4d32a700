"""Binary files as other programs save them give the same text."""

import gzip
import io
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from limit_cases import save
from samples import pdf, word_paragraph, word_parts, zipped

from evenhand.formats.documents import ReadOptions, read_documents

TEXT = "It rained."
PARTS = word_parts(word_paragraph(TEXT))
MAIN = "word/document.xml"


def parquet(column="text", kind=None, **options):
    table = pa.table({column: pa.array([TEXT]).cast(kind or pa.string())})
    pq.write_table(table, saved := io.BytesIO(), **options)
    return saved.getvalue()


def renamed(old, new):
    return {name.replace(old, new): xml.replace(old, new) for name, xml in PARTS.items()}


FILES = {
    "STORED.DOCX": zipped(PARTS, zipfile.ZIP_STORED),
    "utf-16.docx": zipped(PARTS | {MAIN: PARTS[MAIN].encode("utf-16")}),
    "marked.docx": zipped(PARTS | {MAIN: PARTS[MAIN].encode("utf-8-sig")}),
    "online.docx": zipped(renamed("document.xml", "document2.xml")),
    "prefix.docx": zipped(PARTS | {MAIN: PARTS[MAIN].replace("w:", "a:").replace(":w=", ":a=")}),
    "packed.docx.gz": gzip.compress(zipped(PARTS)),
    "word-download": zipped(PARTS),
    "MARKED.PDF": b"\xef\xbb\xbf\r\n" + pdf(),
    "padded.pdf": pdf(packings=1) + b"\0" * 2000,
    "pdf-download": pdf(),
    "HEADER.PARQUET": parquet(" Text "),
    "large.parquet": parquet(kind=pa.large_string(), compression="gzip", version="1.0"),
    "bytes.parquet": parquet(kind=pa.binary(), compression="brotli", data_page_version="2.0"),
    "category.parquet": parquet(kind=pa.dictionary(pa.int8(), pa.string()), compression="lz4"),
}


@pytest.mark.parametrize("name", FILES)
def test_the_text_is_the_same(tmp_path, name):
    (document,) = read_documents([str(save(tmp_path / name, FILES[name]))], ReadOptions())
    assert document.text == TEXT
