import gzip
import io
import sys
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evenhand.errors import SettingsError
from evenhand.formats import limits
from evenhand.formats.documents import InputFormat, ReadOptions, Rejection, read_documents
from evenhand.formats.source import CHUNK_BYTES

rewrites_one_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("text", ["“Café” costs £5", "Café", "It’s"])
def test_usual_encodings_give_the_same_text(read, encoding, text):
    assert read("a.txt", text.encode(encoding)).document.text == text


def test_crlf_is_kept_so_that_a_span_slices_the_file(read):
    document = read("a.txt", "Budget passed.\r\nCritics slammed it.").document
    assert document.text[24:31] == "slammed"
    assert (document.locate(24).line, document.locate(24).column) == (2, 9)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("padding", [CHUNK_BYTES - 1, CHUNK_BYTES * 3])
def test_the_first_accent_may_come_late_or_straddle_a_chunk(read, encoding, padding):
    text = "a" * padding + "é and more"
    assert read("a.txt", text.encode(encoding)).document.text == text


def test_crlf_across_chunks_is_one_line_end(read):
    reading = read("a.txt", "a" * (CHUNK_BYTES - 1) + "\r\nnext", lines=True)
    assert reading.documents[1].first_line == 2


@pytest.mark.parametrize(
    ("text", "encoding"), [("Совет принял бюджет.", "cp1251"), ("これはにほんごです", "shift_jis")]
)
def test_another_script_asks_for_its_encoding(read, text, encoding):
    assert "--encoding" in read("a.txt", text.encode(encoding)).error
    assert read("a.txt", encoding=encoding).document.text == text


def test_a_stray_byte_in_utf8_names_its_line(read):
    content = "“Café”\n".encode() + b"bad \xff\nfine"
    assert "a.txt: line 2" in read("a.txt", content).error
    reading = read("a.txt", lines=True)
    assert reading.texts == ["“Café”", "fine"]
    assert not reading.rejections[0].whole_file


@pytest.mark.parametrize("encoding", ["klingon", "hex", ""])
def test_an_unknown_encoding_is_a_usage_error(read, encoding):
    with pytest.raises(SettingsError, match="--encoding"):
        read("a.txt", "Text.", encoding=encoding)


def test_lines_keep_their_numbers(read):
    reading = read("a.txt", "One.\r\n\r\nTwo\u2028still.\rThree.", lines=True)
    assert [(each.id, each.first_line, each.text) for each in reading.documents] == [
        ("a.txt:1", 1, "One."),
        ("a.txt:3", 3, "Two\u2028still."),
        ("a.txt:4", 4, "Three."),
    ]


@rewrites_one_file
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"], include_characters="\r\n")))
def test_any_text_is_read_unchanged(read, text):
    assert read("a.txt", f"A{text}").document.text == f"A{text}"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        *((f"a.{kind}", b"", "empty") for kind in ("txt", "csv", "json", "pdf", "docx", "xlsx")),
        ("a.txt", " \n", "empty"),
        ("a.txt", "\ufeff", "empty"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.txt", bytes(500), "binary"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("a.txt", b"%PDF-1.7\n", "--input-format pdf"),
        ("a.csv", "<!DOCTYPE html><p>Sign in", "--input-format html"),
        ("a.pdf", "Only text.", "not a PDF"),
        ("a.xlsx", "id,text\n1,Rain", "not a XLSX"),
        ("a.doc", r"{\rtf1 Text}", "RTF"),
        ("a.zip", b"PK\x03\x04 and so on", "archive"),
        ("a.txt.gz", gzip.compress(b"Some text. " * 50)[:-12], "damaged"),
        ("missing.txt", None, "no such file"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(read, name, content, cause):
    error = read(name, content).error
    assert error.startswith(f"{name}: ")
    assert cause in error


def test_a_document_may_reach_the_limit_but_not_pass_it(read):
    text = "word " * (limits.DOCUMENT_CHARACTERS // 5)
    assert read("a.txt", text).document.text == text
    assert "5,000,000" in read("a.txt", text + "s").error


def test_a_gzip_bomb_is_refused(read):
    content = gzip.compress((b" " * 100_000 + b"\n") * 600)
    assert "unpacks" in read("a.txt.gz", content, lines=True).error


def test_other_files_go_on_in_order_and_progress_reaches_one(write):
    paths = [write("b.txt", "B."), write("bad.pdf", "No."), write("a.csv", "text\nA.")]
    shares = []
    first, bad, last = read_documents(paths, ReadOptions(), shares.append)
    assert (first.text, bad.whole_file, last.text) == ("B.", True, "A.")
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Rain.\n" * 2000),
        ("a.csv", "text\n" + "Rain.\n" * 2000),
        ("a.json", '{"text": "Rain."}' * 2000),
    ],
    ids=["lines", "csv", "json"],
)
def test_progress_follows_the_rows_of_a_small_file(write, name, content):
    shares = []
    list(read_documents([write(name, content)], ReadOptions(lines=True), shares.append))
    assert shares[1000] == pytest.approx(0.5, abs=0.05)


def test_a_folder_is_read_sorted_without_hidden_and_lock_files(write, read):
    for name in ("z.txt", "b/c.MD", "a.txt", ".hidden.txt", ".git/x.txt", "~$a.docx", "p.png"):
        write(f"news/{name}", name)
    reading = read("news")
    assert reading.texts == ["a.txt", "b/c.MD", "z.txt"]
    assert reading.rejections == []
    assert reading.notes == ["news: skipped 1 file that Evenhand does not read ('.png')."]


def test_a_folder_with_nothing_to_read_is_an_error_unless_a_format_is_given(write, read):
    write("news/story", "Rain.")
    assert "no file" in read("news").error
    assert read("news", input_format=InputFormat.TEXT).texts == ["Rain."]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (b"text\nRain, at last.", ["text\nRain, at last."]),
        (b"[Update] Rain fell.", ["[Update] Rain fell."]),
        (b'{"text": "A."}\n{"text": "B."}\n', ["A.", "B."]),
        (b'[{"text": "A."}]', ["A."]),
        (gzip.compress(b'{"text": "A."}'), ["A."]),
        (b"<!doctype html><p>A.", ["A."]),
    ],
)
def test_standard_input_is_sniffed(read, monkeypatch, content, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-").texts == texts


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.txt", "", "{}\n", ""),
        ("a.csv", "text,n\n", "{},1\n", ""),
        ("a.jsonl", "", '{{"text": "{}"}}\n', ""),
        ("a.json", "[", '{{"text": "{}"}},', "]"),
        ("a.json", '{"articles": [', '{{"text": "{}"}},', "]}"),
    ],
)
def test_large_files_stream_in_flat_memory(write, name, start, row, end):
    write(name, start + row.format("word " * 1000) * 2000 + end)
    tracemalloc.start()
    count = sum(1 for each in read_documents([name], ReadOptions(lines=True)) if each.text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 2000
    assert peak < 2_000_000


@rewrites_one_file
@given(
    st.sampled_from(["txt", "md", "html", "csv", "tsv", "json", "jsonl", "pdf", "docx", "xlsx"]),
    st.lists(
        st.sampled_from([*'",;\t\r\n[]{}:<>/\\ 1é', "text", '"text"', "<p>", "%PDF-1", "PK\3\4"])
    ),
)
def test_nonsense_gives_documents_or_rejections(write, kind, parts):
    entries = list(read_documents([write(f"a.{kind}", "".join(parts))], ReadOptions()))
    assert entries
    for entry in entries:
        assert entry.message.startswith("a.") if isinstance(entry, Rejection) else entry.text
