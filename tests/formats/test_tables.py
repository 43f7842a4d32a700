import csv
import datetime
import gzip
import io
import json
import sys

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evenhand.errors import InputError
from evenhand.formats import source
from evenhand.formats.detection import OLE_MAGIC
from evenhand.formats.replies import read_approved
from evenhand.formats.tables import Row, cell_text, find_column, read_table

rewrites_one_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_find_column_ignores_case_spacing_and_bom():
    columns = ["\ufeffItem ID ", "label", "Label"]
    assert find_column(columns, "item_id") == "\ufeffItem ID "
    assert find_column(columns, "absent", "Label") == "Label"
    assert find_column(columns, "item") is None


def test_cell_text_gives_labels_as_typed():
    assert [cell_text(cell) for cell in (7.0, 7.5, None, " b ", 0)] == ["7", "7.5", "", "b", "0"]


@pytest.mark.parametrize(
    ("content", "number"),
    [
        ('item,label\n1,"a, b"\n', 2),
        ("item;label\r\n1;a, b\r\n", 2),
        ("item\tlabel\r1\ta, b", 2),
        ('item, label\n1, "a, b"\n', 2),
        ('"item", "label"\n"1", "a, b"\n', 2),
        ('\ufeffitem ,label,\n\n  \n1,"a, b",\n,,\n', 4),
        ("sep=;\nitem;label\n1;a, b\n", 2),
        ("Labels, by item\n\nitem;label\n1;a, b\n", 4),
        ('Exported,today\nBy,me\n\nitem,label\n1,"a, b"\n', 5),
    ],
)
def test_a_table_as_people_save_it(write, content, number):
    rows = list(read_table(write("a.csv", content), expected=["item", "label"]))
    assert rows == [Row(number, {"item": "1", "label": "a, b"})]


@pytest.mark.parametrize(
    "content",
    [
        b"item;label\n1;a\n",
        gzip.compress(b"item\tlabel\n1\ta\n"),
        b'{"item": "1", "label": "a"}\n',
        b'{"count": 1, "answers": [{"item": "1", "label": "a"}]}',
        workbook(Sheet=[["item", "label"], ["1", "a"]]),
    ],
)
def test_a_table_on_standard_input_is_sniffed(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [row.cells for row in read_table("-")] == [{"item": "1", "label": "a"}]


def test_an_unreadable_table_raises(write):
    with pytest.raises(InputError, match=r"a\.csv: has no rows"):
        list(read_table(write("a.csv", "item,label\n")))


@rewrites_one_file
@given(
    st.lists(st.text('a ,;\t|"\r\né').map("x{}".format), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_what_the_csv_module_writes_is_read_back(read, texts, separator, encoding):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(
        [("id", "text"), *enumerate(texts)]
    )
    assert read("a.csv", file.getvalue().encode(encoding)).texts == texts


@rewrites_one_file
@given(
    st.lists(st.dictionaries(st.text(), st.text() | st.floats(allow_nan=False)), min_size=1),
    st.sampled_from([None, 1]),
)
def test_json_is_read_back_wherever_chunks_end(write, monkeypatch, records, indent):
    monkeypatch.setattr(source, "CHUNK_BYTES", 7)
    path = write("a.json", json.dumps({"total": 1.25e30, "data": records}, indent=indent))
    assert [row.cells for row in read_table(path)] == records


def test_a_title_joins_its_body_and_other_columns_are_metadata(read):
    document = read("a.csv", "ID,Title,Body,Outlet\n007,Rain,It fell.,Post\n").document
    assert (document.id, document.text, document.row) == ("007", "Rain\n\nIt fell.", 2)
    assert document.metadata == {"Outlet": "Post"}


def test_text_column_picks_that_column_alone(read):
    document = read("a.csv", "title,My Note\nRain,It fell.\n", text_column="my note").document
    assert (document.id, document.text) == ("a.csv:2", "It fell.")
    assert document.metadata == {"title": "Rain"}


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "kind,story\narticle,A.\n"), ("a.jsonl", '{"kind": 1, "story": "A."}\n' * 3)],
)
def test_no_text_column_is_one_error_that_lists_the_columns(read, name, content):
    assert "--text-column one of 'kind', 'story'" in read(name, content).error
    assert "no column 'nope'" in read(name, text_column="nope").error


@pytest.mark.parametrize("header", ["", "Headline\n"])
@pytest.mark.parametrize(
    "texts", [["Rain falls", "Sun shines"], ["Rain falls, at last", "Body, found in a river"]]
)
def test_a_list_keeps_its_first_row_and_its_commas(read, header, texts):
    assert read("a.csv", header + "\n".join(texts)).texts == texts


def test_a_list_in_a_workbook_keeps_its_first_row_and_says_so(read):
    reading = read("a.xlsx", workbook(Sheet=[[None, "Rain falls"], [None, "Sun shines"]]))
    assert reading.texts == ["Rain falls", "Sun shines"]
    assert "row 1 is read as data" in reading.notes[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"2,Rain, at last", "3 cells"),
        (b"2, ", "no text"),
        (b'2,"Rain', "quote"),
        (b"2,\xff", "bytes"),
    ],
)
@pytest.mark.parametrize("last", [b"3,C.", b'3,"C."'])
def test_a_bad_row_is_rejected_and_the_rest_go_on(read, row, cause, last):
    reading = read("a.csv", b"\n".join(["id,text\n1,“A.”".encode(), row, last]))
    assert reading.texts == ["“A.”", "C."]
    (rejection,) = reading.rejections
    assert rejection.message.startswith("a.csv: row 3 ")
    assert cause in rejection.message
    assert not rejection.whole_file


def test_quotes_in_unquoted_tsv_are_part_of_the_text(read):
    texts = ['"Crazy" plan passes', '"Never closed', "Plain"]
    assert read("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)).texts == texts


def test_a_row_may_omit_a_few_cells_but_not_hundreds(read):
    assert read("a.csv", "text,outlet\nA.").document.metadata == {"outlet": ""}
    header = ",".join(["text", *map(str, range(200))])
    assert "only 1 of 201" in read("a.csv", f"{header}\nA.").error


def test_a_repeated_column_is_not_lost(read):
    document = read("a.csv", ",text,text\n0,A.,B.\n").document
    assert (document.text, document.metadata) == ("A.", {"text (2)": "B.", "column 1": "0"})


def test_a_long_cell_is_read_and_an_oversized_one_rejected(read):
    reading = read("a.csv", f"id,text\n1,{'a' * 5_000_001}\n2,{'b' * 200_000}\n")
    assert reading.texts == ["b" * 200_000]
    assert "row 2" in reading.rejections[0].message


@pytest.mark.parametrize(
    "line",
    [
        '{"text": ',
        "[1]",
        '{"text": null}',
        '{"text": ["a"]}',
        '{"other": 1}',
        "[" * 9999,
        "9" * 9999,
        '{"text": "B.", "deep": ' + "[" * 101 + "]" * 101 + "}",
    ],
    ids=range(8),
)
def test_a_bad_json_line_is_rejected_by_its_number(read, line):
    reading = read("a.jsonl", f'{{"text": "A."}}\n\n{line}\n{{"body": "C."}}')
    assert reading.texts == ["A.", "C."]
    (rejection,) = reading.rejections
    assert rejection.message.startswith("a.jsonl: line 3 ")


def test_damaged_json_gives_what_came_before_and_the_line(read):
    reading = read("a.json", '[\n{"text": "A."},\n{"text" "B."}]')
    assert reading.texts == ["A."]
    assert reading.rejections[0].whole_file
    assert "line 3" in reading.rejections[0].message


@pytest.mark.parametrize(
    "record",
    [
        {"text": "A.", "comments": [{"text": "No."}]},
        {"authors": [{"name": "No."}], "text": "A."},
        {"title": "Export", "articles": [{"title": "A."}]},
        {"tags": [], "posts": [{"text": "A."}]},
    ],
)
def test_a_record_is_told_from_a_wrapper(read, record):
    assert read("a.json", json.dumps(record)).document.text == "A."


def test_json_values_are_made_safe(read):
    document = read("a.json", r'[{"id": 7.0, "text": "Cut \ud83d", "n": [NaN]}]').document
    assert (document.id, document.text, document.metadata) == ("7", "Cut \ufffd", {"n": [None]})
    assert document.warnings


def test_a_workbook_gives_its_data_sheet_with_row_numbers_as_shown(read):
    data = [[], [None, "Export"], [None, "id", "text", "day"]]
    data.append([None, 7, "Rain.", datetime.date(2024, 1, 2)])
    reading = read("a.xlsx", workbook(Notes=[["Read me"]], Data=data))
    document = reading.document
    assert (document.id, document.row, document.metadata) == ("7", 4, {"day": "2024-01-02"})
    assert "not 'Notes'" in reading.notes[0]
    assert read("a.xlsx", sheet="notes").texts == ["Read me"]
    assert "'Notes', 'Data'" in read("a.xlsx", sheet="Other").error


def test_a_bad_workbook_is_named_with_its_cause(read):
    good = workbook(Sheet=[["text"], ["Rain."]])
    locked = OLE_MAGIC + bytes(1000) + "EncryptedPackage".encode("utf-16-le")
    assert "encrypted" in read("a.xlsx", locked).error
    assert "damaged" in read("a.xlsx", good[:-100]).error
    assert "damaged" in read("a.xls", OLE_MAGIC + bytes(1000)).error
    assert "empty" in read("a.xlsx", workbook(Sheet=[])).error
    assert "--input-format xlsx" in read("a.csv", good).error
    assert "--input-format xlsx" in read("a.docx", good).error


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD100000"] = "text", "stray"
    book.save("a.xlsx")
    assert "XFD100000" in read("a.xlsx").error


@pytest.mark.parametrize(
    ("table", "is_noted"),
    [("Post,reply\nA.,B.", True), ("id,reply\n1,B.", False), ("Claim,reply,by\nA.,B.,me", False)],
)
def test_approved_replies_whose_claims_may_have_another_name_get_a_note(write, table, is_noted):
    notes = []
    read_approved(write("replies.csv", table), on_note=notes.append)
    assert any("no column 'claim'" in note for note in notes) == is_noted
