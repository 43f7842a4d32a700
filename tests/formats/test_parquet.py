import datetime
import gzip
import io
import random
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evenhand.checker.checker import Checker
from evenhand.formats import limits, parquet_reports
from evenhand.formats.parquet_reports import write_parquet
from evenhand.formats.tables import read_table
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document


def parquet(columns, **options):
    pq.write_table(pa.table(columns), saved := io.BytesIO(), **options)
    return saved.getvalue()


ROWS = parquet({"id": range(100), "Text": [f"Row {n}." for n in range(100)]}, row_group_size=30)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.parquet", ROWS), ("a.parquet.gz", gzip.compress(ROWS)), ("a", ROWS)],
    ids=["plain", "gzipped", "unnamed"],
)
def test_rows_come_in_order_across_row_groups(read, name, content):
    reading = read(name, content)
    assert reading.texts == [f"Row {n}." for n in range(100)]
    assert (reading.documents[99].id, reading.documents[99].row) == ("99", 100)


def test_every_kind_of_value_becomes_json(read):
    columns = {
        "text": [b"Caf\xc3\xa9 shut."],
        "seen": pa.array([1_700_000_000_123_456_789], pa.timestamp("ns", "UTC")),
        "day": [datetime.date(2024, 3, 19)],
        "price": [Decimal("1.50")],
        "score": [float("nan")],
        "tags": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
        "desk": pa.array(["news"]).dictionary_encode(),
        "blob": [b"\xff"],
        "__index_level_0__": [7],
    }
    document = read("a.parquet", parquet(columns)).document
    assert document.text == "Café shut."
    assert document.metadata == {
        **{"seen": "2023-11-14T22:13:20.123456+00:00", "day": "2024-03-19", "price": "1.50"},
        **{"score": None, "tags": {"a": 1}, "desk": "news", "blob": "/w=="},
    }


def test_a_bad_row_is_rejected_alone(read):
    days = pa.array([0, 2**31 - 1, 0, 0], pa.date32())
    reading = read("a.parquet", parquet({"text": ["One.", "Two.", None, "Four."], "day": days}))
    assert reading.texts == ["One.", "Four."]
    assert [rejection.message[:16] for rejection in reading.rejections] == [
        "a.parquet: row 2",
        "a.parquet: row 3",
    ]


def test_cut_off_empty_and_oversized_files_are_named(read, monkeypatch):
    assert "damaged or cut off" in read("a.parquet", ROWS[:-20]).error
    assert "no rows" in read("a.parquet", parquet({"text": pa.array([], pa.string())})).error
    assert "is not a PARQUET file" in read("a.parquet", "text\nA row.\n").error
    assert read("gene.txt", "PAR1 is a receptor.").texts == ["PAR1 is a receptor."]
    monkeypatch.setattr(limits, "PARQUET_ROW_BYTES", 1000)
    assert "the limit" in read("a.parquet", parquet({"text": ["x" * 5000]})).error


def test_damage_anywhere_never_raises(read):
    chance = random.Random(0)
    outcomes = set()
    for _ in range(60):
        damaged = bytearray(ROWS)
        damaged[chance.randrange(len(ROWS))] ^= 0xFF
        outcomes.add(bool(read("a.parquet", damaged).rejections))
    assert outcomes == {True, False}


def test_reports_read_back_as_their_json(models, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_reports, "_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(parquet_reports, "_GROUP_BYTES", 1)
    texts = ["Critics slammed Ms Park. Women are naturally too emotional to lead.", "Hi"]
    documents = [
        Document(text, metadata={str(n): [n, {"é": None}]}) for n, text in enumerate(texts)
    ]
    reports = list(Checker(models, CheckOptions()).check_all(documents))
    assert reports[0].findings and reports[0].stereotypes and reports[0].slant
    with (tmp_path / "a.parquet").open("wb") as file:
        write_parquet(reports, file)
    rows = read_table(str(tmp_path / "a.parquet"))
    assert [row.cells for row in rows] == [report.to_dict() for report in reports]
    assert pq.ParquetFile(tmp_path / "a.parquet").num_row_groups == 2
