"""The server's side of the Editor, Slant, Reply and Audit pages."""

import io
import json
import re

import docx
import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from fpdf import FPDF

from evenhand.workbench import limits

TEXT = "Critics slammed the café plan."


def ask(client, route, **body):
    return client.post(f"/api/v1/pages/{route}", body, content_type="application/json")


def send(client, route, name, content, **fields):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(f"/api/v1/pages/{route}", {"file": file, **fields})


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_docx():
    document = docx.Document()
    document.add_paragraph(TEXT)
    return saved(document)


def as_xlsx():
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append([TEXT])
    return saved(book)


def as_pdf():
    pdf = FPDF()
    pdf.set_font("helvetica")
    pdf.add_page()
    pdf.cell(text=TEXT)
    return bytes(pdf.output())


FILES = {
    "a.txt": lambda: TEXT.encode("utf-16"),
    "a.md": lambda: TEXT,
    "a.html": lambda: f"<meta charset=utf-8><script>go()</script><p>{TEXT}</p>",
    "a.docx": as_docx,
    "a.pdf": as_pdf,
    "a.csv": lambda: f"id,text\r\n1,{TEXT}\r\n",
    "a.tsv": lambda: f"id\ttext\n1\t{TEXT}\n",
    "a.xlsx": as_xlsx,
    "a.json": lambda: json.dumps([{"text": TEXT}]),
    "a.jsonl": lambda: json.dumps({"text": TEXT}),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_each_format_opens(client, name):
    opened = send(client, "file", name, FILES[name]()).json()
    assert [document["text"] for document in opened["documents"]] == [TEXT]
    assert opened["markdown"] == (name == "a.md")


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.txt", " \n", "a.txt"),
        ("a.docx", b"PK\x03\x04 broken", "a.docx"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0", "a.png"),
        ("a.csv", "one,two\n1,2\n", "--text-column"),
        ("a.txt", "word " * limits.TEXT_CHARACTERS, "collection"),
    ],
    ids=["blank", "damaged", "picture", "no column", "long"],
)
def test_a_file_that_cannot_be_used_is_named_without_its_folder(client, name, content, problem):
    answer = send(client, "file", name, content)
    assert answer.status_code == 400
    assert answer.json()["detail"].startswith(name)
    assert problem in answer.json()["detail"]


def test_a_long_table_offers_its_first_rows(client):
    opened = send(client, "file", "a.csv", "quote\n" + f"{TEXT}\n" * 500, text_column="quote")
    assert (len(opened.json()["documents"]), opened.json()["more"]) == (100, True)


def test_allowed_words_and_remembered_sentences_belong_to_one_account(client_for):
    ada, ben = client_for("ada"), client_for("ben")
    for _ in range(2):
        assert ask(ada, "allowed", phrase="slammed", allowed=True).json() == ["slammed"]
    assert ask(ben, "allowed", phrase="slammed", allowed=False).json() == []
    assert b"slammed" in ada.get("/").content
    assert b"slammed" not in ben.get("/").content
    reads = [ask(who, "draft", id="1", text=TEXT).json()["read"] for who in (ada, ada, ben)]
    assert reads == [1, 0, 1]


def test_a_restricted_account_is_shown_only_studies(client_for):
    def links(client):
        page = client.get("/nowhere/").content.decode()
        return re.findall(r">(\w+)</a>", page.partition("<nav")[2].partition("</nav>")[0])

    assert len(links(client_for("ada"))) == 7
    assert links(guest := client_for("ben", restricted=True)) == ["Studies"]
    assert ask(guest, "draft", id="1", text=TEXT).status_code == 403


def test_the_audit_downloads_are_those_of_the_commands(client, run, tmp_path):
    table = ask(client, "ratings/example").json()["content"]
    (path := tmp_path / "a.csv").write_text(table, newline="")
    both = json.loads(send(client, "ratings", "a.csv", table, download="json").json()["content"])
    assert both["audit"] == json.loads(run("audit", path, "--format", "json").stdout)
    assert both["agreement"] == json.loads(run("agree", path, "--format", "json").stdout)
    biased = [one["annotator"] for one in both["audit"]["annotators"] if one["verdict"] == "biased"]
    assert biased == ["Rater 1"]


def test_a_table_without_twins_gets_agreement_and_the_reason_for_no_audit(client):
    table = "item,annotator,label\n1,a,items\n1,b,no\n2,a,no\n2,b,no\n3,,no\n"
    page = send(client, "ratings", "a.csv", table).json()["content"]
    for words in ("Krippendorff", "No audit.", "1 row could not be used", "items × 1"):
        assert words in page


def test_two_people_with_no_item_in_common_get_no_number(client):
    table = "item,annotator,label\n1,a,yes\n2,b,no\n"
    page = send(client, "ratings", "a.csv", table).json()["content"]
    assert "No shared items" in page
    assert "Krippendorff" not in page
