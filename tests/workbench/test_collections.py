"""Collections through the API, with the real readers and models."""

import csv
import gzip
import io
import json

import docx
import fpdf
import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import evenhand
from evenhand.checker.checker import Checker
from evenhand.workbench.collections import intake, listing, tasks, views
from evenhand.workbench.jobs.runner import Runner

LOADED = "😡😡 Budget passed.\r\nThe disgraceful chairman left the CAFÉ."
PLAIN = "The council met on Tuesday."
ROWS = [
    {"id": "a", "text": PLAIN, "outlet": "Gazette"},
    {"id": "=b", "text": LOADED},
    {"id": "c\0", "text": "The vote\0 was 100% in favour of the mayor’s plan."},
]


class Shelf:
    """One collection, as one person reaches it."""

    def __init__(self, client, url=None):
        self.client = client
        self.url = ""
        if url is None:
            made = self.send("/api/v1/collections", name="Budget 😡")
            url = f"/api/v1/collections/{made.json()['number']}"
        self.url = url

    def get(self, path="", **query):
        return self.client.get(self.url + path, query)

    def send(self, path, method="post", **body):
        return getattr(self.client, method)(self.url + path, body, content_type="application/json")

    def upload(self, files, **options):
        sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
        return self.client.post(f"{self.url}/files", {"files": sent, **options})

    def upload_rows(self, rows):
        return self.upload({"rows.jsonl": "\n".join(map(json.dumps, rows)).encode()})

    def ids(self, **query):
        return [document["id"] for document in self.get("/documents", **query).json()["documents"]]

    def download(self, form):
        return self.get("/export", format=form).getvalue().decode("utf-8-sig")

    def records(self):
        return [json.loads(line) for line in self.download("jsonl").splitlines()]


@pytest.fixture
def ada(client_for, run_jobs):
    shelf = Shelf(client_for("ada"))
    shelf.upload_rows(ROWS)
    run_jobs()
    shelf.loaded = f"/documents/{shelf.records()[1]['number']}"
    return shelf


def saved(writer):
    writer(stream := io.BytesIO())
    return stream.getvalue()


def test_every_format_is_read_and_a_bad_file_or_row_stops_nothing(client, run_jobs, workspace):
    word, book, pdf = docx.Document(), openpyxl.Workbook(), fpdf.FPDF()
    word.add_paragraph(PLAIN)
    book.active.append(["text"])
    book.active.append([PLAIN])
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.cell(text=PLAIN)
    files = {
        "bad.docx": b"not a document",
        "a.txt": PLAIN.encode("utf-16"),
        "é:b.md": PLAIN.encode(),
        "c.html": f"<p>{PLAIN}</p>".encode(),
        "d.docx": saved(word.save),
        "e.pdf": bytes(pdf.output()),
        "f.xlsx": saved(book.save),
        "g.csv": f"id;text\r\n1;\r\n2;{PLAIN}\r\n".encode("cp1252"),
        "h.json.gz": gzip.compress(json.dumps([{"text": PLAIN}]).encode()),
    }
    shelf = Shelf(client)
    assert shelf.upload(files).json()["state"] == "reading"
    run_jobs()
    status = shelf.get().json()
    assert (status["state"], status["checked"], status["rejected"]) == ("done", 8, 2)
    assert {record["text"].strip() for record in shelf.records()} == {PLAIN}
    said = [notice["message"] for notice in shelf.get("/notices").json() if notice["rejected"]]
    assert [message.partition(":")[0] for message in said] == ["bad.docx", "g.csv"]
    assert str(workspace.folder) not in shelf.download("jsonl")
    assert not list(workspace.files("collections").glob("*/*"))


def test_a_stored_report_is_the_librarys(ada):
    record, expected = ada.get(ada.loaded).json(), evenhand.check(LOADED).to_dict()
    for finding in expected["findings"]:
        finding["location"]["row"] = 2
    for key in ("text", "sentences", "findings", "slant", "models"):
        assert record[key] == expected[key]


def test_sort_filter_search_and_pages(ada, monkeypatch):
    null = "c\ufffd"
    assert ada.ids() == ["a", "=b", null]
    assert ada.ids(sort="-findings")[0] == ada.ids(show="findings")[0] == "=b"
    assert ada.ids(sort="words")[0] == ada.ids(show="nothing")[0] == "a"
    assert ada.ids(q="café budget") == ada.ids(q='"passed. the"') == ["=b"]
    assert ada.ids(q="%") == ada.ids(q="mayor's") == [null]
    assert ada.ids(q="gazette") == ["a"]
    assert ada.ids(q='"budget café"') == ada.ids(slant="left") == ada.ids(type="hedg") == []
    assert "=b" in ada.ids(type=ada.get(ada.loaded).json()["findings"][0]["types"][0])
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    assert (ada.ids(page=2), ada.ids(page=10**30)) == ([null], [])


def test_annotations_are_replaced_or_kept_and_come_out_in_both_downloads(ada):
    found = ada.get(ada.loaded).json()["findings"][0]
    place = {"start": found["start"], "end": found["end"]}
    for body in [
        {"kind": "finding", "value": "accepted", **place},
        {"kind": "finding", "value": "rejected", **place},
        *[{"kind": "span", "value": "topic", "start": 3, "end": 9}] * 2,
        {"kind": "leaning", "value": "left"},
        {"kind": "leaning", "value": "center"},
        {"kind": "comment", "value": "=1+1 <script>"},
    ]:
        assert ada.send(f"{ada.loaded}/annotations", **body).status_code == 200
    assert [(one["value"], one["text"]) for one in ada.records()[1]["annotations"]] == [
        ("rejected", "disgraceful"),
        ("topic", "Budget"),
        ("center", None),
        ("=1+1 <script>", None),
    ]
    assert ada.ids(show="annotated") == ["=b"]
    rows = list(csv.DictReader(io.StringIO(ada.download("csv"), newline="")))
    cells = {row["result"]: row for row in rows if row["id"] == "'=b"}
    assert cells["document"]["text"] == LOADED
    assert cells["finding"]["text"] == cells["finding-annotation"]["text"] == "disgraceful"
    assert (cells["comment"]["text"], cells["comment"]["author"]) == ("'=1+1 <script>", "ada")


def test_the_csv_links_descriptors_to_their_indicators_and_sentences(client, run_jobs):
    shelf = Shelf(client)
    shelf.upload({"example.jsonl": views.EXAMPLE.read_bytes().splitlines()[0]})
    run_jobs()
    descriptors = shelf.records()[0]["slant"]["descriptors"]
    rows = list(csv.DictReader(io.StringIO(shelf.download("csv"), newline="")))
    assert descriptors
    for result, key in (("indicator", "indicators"), ("sentence-link", "spans")):
        assert [(row["descriptor"], row["text"]) for row in rows if row["result"] == result] == [
            (str(number), one["text"])
            for number, descriptor in enumerate(descriptors, 1)
            for one in descriptor[key]
        ]


def test_an_annotation_that_does_not_fit_is_refused(ada):
    for body in [
        {"kind": "finding", "value": "accepted", "start": 0, "end": 1},
        {"kind": "span", "value": "x", "start": 3, "end": 999},
        {"kind": "span", "value": "x"},
        {"kind": "leaning", "value": "up"},
        {"kind": "comment", "value": " "},
    ]:
        assert ada.send(f"{ada.loaded}/annotations", **body).status_code == 400
    assert ada.records()[1]["annotations"] == []


def test_a_collection_is_private_until_shared_and_only_its_owner_changes_it(ada, client_for):
    ben = Shelf(client_for("ben"), ada.url)
    notes = f"{ada.loaded}/annotations"
    hers = ada.send(notes, kind="comment", value="Mine").json()["number"]
    site = ada.url.removeprefix("/api/v1")

    def reading():
        paths = ("", "/documents", "/notices", "/export", ada.loaded)
        answers = [ben.get(path) for path in paths]
        answers += [ben.client.get(f"{site}{path}/") for path in ("", ada.loaded)]
        answers.append(ben.send(notes, kind="comment", value="Seen"))
        return {answer.status_code for answer in answers}

    def changing():
        answers = [ben.send("/cancel"), ben.send("/resume"), ben.send("", "delete")]
        answers += [ben.upload_rows(ROWS), ben.send("/sharing", "put", names=["ben"])]
        actions = ("files", "cancel", "resume", "share", "delete")
        answers += [ben.client.post(f"{site}/{action}/") for action in actions]
        return {answer.status_code for answer in answers}

    assert (reading(), changing()) == ({404}, {404})
    assert Shelf(ben.client).get(ada.loaded).status_code == 404
    ada.send("/sharing", "put", names=["Ben"])
    assert (reading(), changing()) == ({200}, {403})
    assert ben.send(f"{notes}/{hers}", "delete").status_code == 404
    ada.send("/sharing", "put", names=[])
    assert reading() == {404}
    client_for("guest", restricted=True)
    assert ada.send("/sharing", "put", names=["guest"]).status_code == 400


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(intake, "_STEP_ENTRIES", 2)
    monkeypatch.setattr(tasks, "_BATCH_DOCUMENTS", 2)
    return [{"id": str(number), "text": PLAIN} for number in range(5)]


def test_a_job_restarted_every_few_steps_checks_each_document_once(
    client, small_steps, monkeypatch
):
    checked, save = [], tasks._save
    monkeypatch.setattr(tasks, "_save", lambda e, r: (checked.append(r.id), save(e, r)))
    monkeypatch.setattr(tasks, "_STEP_SECONDS", None)
    shelf = Shelf(client)
    shelf.upload_rows(small_steps)
    while (runner := Runner()).take_turns():
        runner.take_turns()
    assert checked == shelf.ids() == ["0", "1", "2", "3", "4"]


def test_a_cancelled_job_keeps_its_work_and_resumes(client, small_steps):
    shelf, runner = Shelf(client), Runner()
    shelf.upload_rows(small_steps)
    while not shelf.get().json()["checked"]:
        runner.take_turns()
    assert shelf.send("/cancel").json()["state"] == "cancelled"
    runner.run_until_idle()
    assert [record["findings"] for record in shelf.records()] == [[], [], None, None, None]
    shelf.send("/resume")
    runner.run_until_idle()
    assert (shelf.get().json()["state"], shelf.ids(show="unchecked")) == ("done", [])


def test_deleting_a_collection_stops_its_job_and_removes_its_files(client, small_steps, workspace):
    shelf, runner = Shelf(client), Runner()
    shelf.upload_rows(small_steps)
    runner.take_turns()
    runner.take_turns()
    assert shelf.send("", "delete").status_code == 204
    assert not runner.take_turns()
    assert not list(workspace.files("collections").iterdir())


def test_a_document_that_breaks_the_checker_fails_alone(client, run_jobs, monkeypatch):
    check_all = Checker.check_all

    def fragile(self, documents, **options):
        assert "a" not in [document.id for document in documents]
        return check_all(self, documents, **options)

    monkeypatch.setattr(Checker, "check_all", fragile)
    shelf = Shelf(client)
    shelf.upload_rows(ROWS)
    run_jobs()
    assert [record["state"] for record in shelf.records()] == ["failed", "checked", "checked"]
