"""`evenhand compare`, and the ways in which saved reports reach it."""

import csv
import gzip
import json

import pytest
from coverage_reports import articles, save
from typer.testing import CliRunner

from evenhand.cli.main import make_app
from evenhand.coverage.reports import saved_report
from evenhand.errors import InputError, OutputError
from evenhand.formats.documents import ReadOptions
from evenhand.formats.saved_reports import read_texts_or_reports
from evenhand.render.data import COLUMNS

REPORTS = articles(30, 0.6, outlet="Post") + articles(30, 0.1, outlet="Café Herald")
LINES = [json.dumps(report, ensure_ascii=False) for report in REPORTS]
LAYOUTS = {
    "a.jsonl": "\r\n".join(LINES).encode(),
    "a.json": ("[\n" + ",\n".join(LINES) + "\n]\n").encode(),
    "a.jsonl.gz": gzip.compress("\n".join(LINES).encode()),
    "indented.json": json.dumps(REPORTS, indent=2, sort_keys=True).encode(),
    "powershell.jsonl": "\r\n".join(LINES).encode("utf-16"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_saved_reports_are_recognised_however_they_were_saved(tmp_path, name):
    (tmp_path / name).write_bytes(LAYOUTS[name])
    found = list(read_texts_or_reports([str(tmp_path)], ReadOptions()))
    assert found == list(map(saved_report, REPORTS))


def test_the_csv_of_findings_is_not_taken_for_texts(tmp_path):
    row = ",".join(["slammed"] * len(COLUMNS))
    (tmp_path / "found.csv").write_text(f"{','.join(COLUMNS)}\n{row}\n{row}\n")
    (refusal,) = read_texts_or_reports([str(tmp_path / "found.csv")], ReadOptions())
    assert refusal.whole_file and "is a table of findings" in refusal.message


def test_the_json_has_its_promised_keys_and_bad_reports_are_named(run, tmp_path):
    bad = [REPORTS[0] | change for change in ({"schema": 2}, {"findings": 3}, {"text": "cut"})]
    path = save(tmp_path / "saved.jsonl", REPORTS + bad)
    path.write_text(path.read_text() + LINES[0][:50])
    done = run("compare", "saved.jsonl", "--by", "Outlet", "--format", "json")
    assert done.returncode == 3 and "unvalidated" in done.stderr
    assert all(f"saved.jsonl: line {number} " in done.stderr for number in (61, 62, 63, 64))
    result = json.loads(done.stdout)
    assert [(g["name"], g["documents"]) for g in result["groups"]] == [
        ("Café Herald", 30),
        ("Post", 30),
    ]
    first = result["differences"][0]
    assert (first["measure"], first["between"]) == ("loaded-words", ["Café Herald", "Post"])
    assert first["low"] < first["estimate"] < first["high"] < 0 and first["significant"] is True
    assert result["left_out"] == [{"what": "documents", "reason": "unreadable", "count": 4}]


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """The command in this process, which saves loading its libraries again."""
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "saved.jsonl", REPORTS)

    def compare(*arguments, path="saved.jsonl"):
        command = ["compare", path, "--by", "outlet", *map(str, arguments)]
        return CliRunner().invoke(make_app(["compare"]), command, catch_exceptions=False)

    return compare


def test_an_export_never_replaces_its_input(compare, tmp_path):
    (tmp_path / "documents.csv").write_text("text\nThe plan passed.\n")
    with pytest.raises(OutputError, match="is also an input"):
        compare("--export", ".", path="documents.csv")


def code_sample(tmp_path, name, header, row):
    items = map(json.loads, (tmp_path / "sample/items.jsonl").read_text().splitlines())
    rows = [
        row(item["id"], item["text"], "yes" if "awful" in item["text"] else "no") for item in items
    ]
    with (tmp_path / name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def test_a_sample_goes_through_a_study_or_a_spreadsheet_and_back(compare, run, tmp_path):
    drawn = compare("--validate", "sample", "--sample-size", 60)
    assert drawn.exit_code == 0 and "unvalidated" in drawn.stdout
    written = "".join(path.read_text("utf-8") for path in (tmp_path / "sample").iterdir())
    assert "Post" not in written and "Herald" not in written

    name = drawn.stderr.split("study export ")[1].split()[0]
    header = ("item", "text", "annotator", "question", "kind", "label")
    code_sample(
        tmp_path, "answers.csv", header, lambda i, text, a: (i, text, "ada", "loaded", "choice", a)
    )
    for step in (
        "create sample/study.toml",
        f"import {name} answers.csv",
        f"export {name} --to csv -o coded.csv",
    ):
        done = run("study", *step.split(), "--workspace", "workspace")
        assert done.returncode == 0, done.stderr
    result = json.loads(compare("--judgements", "coded.csv", "--format", "json").stdout)
    assert result["validated"] and result["validation"]["coded"] == 120
    assert [one["recall"]["value"] for one in result["validation"]["accuracy"]] == [1, 1]
    assert result["validation"]["differences"][0]["significant"]

    code_sample(tmp_path, "sheet.csv", ("id", "text", "Loaded"), lambda *cells: cells)
    assert json.loads(compare("--judgements", "sheet.csv", "--format", "json").stdout) == result
    assert "corrected by people's coding" in compare("--judgements", "sheet.csv").stdout
    with pytest.raises(InputError, match="has no answers"):
        compare("--judgements", "sample/items.jsonl")
