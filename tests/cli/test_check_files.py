import io
import json
import re
import shlex
from pathlib import Path

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from evenhand.checker.checker import Checker
from evenhand.formats.documents import ReadOptions, read_documents
from evenhand.render.sarif import write_sarif
from evenhand.settings.options import CheckOptions

WORDING = ("--only", "wording")


@pytest.fixture
def sarif(models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checker = Checker(models, CheckOptions(analyses=frozenset({"wording", "stereotypes"})))

    def sarif(name, text, **options):
        Path(name).write_bytes(text.encode())
        documents = read_documents([name], ReadOptions(**options))
        write_sarif(checker.check_all(documents), stream := io.StringIO())
        log = json.loads(stream.getvalue())
        (run,) = log["runs"]
        assert (log["version"], run["columnKind"]) == ("2.1.0", "utf16CodeUnits")
        rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
        assert {result["ruleId"] for result in run["results"]} <= rules
        return run["results"]

    return sarif


def covered(text, region):
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]
    start, end = (
        sum(map(len, lines[: region[f"{edge}Line"] - 1])) + 2 * (region[f"{edge}Column"] - 1)
        for edge in ("start", "end")
    )
    return b"".join(lines)[start:end].decode("utf-16-le")


@pytest.mark.parametrize("lines", [False, True])
def test_sarif_regions_count_utf16_units_in_the_files_own_lines(sarif, lines):
    text = (
        "Budget passed.\r\n\r\n😡😡 Critics slammed it.\r\n\r\n"
        "Women are naturally too\r\nemotional to lead."
    )
    results = sarif("my draft.md", text, lines=lines)
    places = [result["locations"][0]["physicalLocation"] for result in results]
    assert places[0]["artifactLocation"]["uri"] == "my%20draft.md"
    assert (places[0]["region"]["startLine"], places[0]["region"]["startColumn"]) == (3, 14)
    assert all(covered(text, p["region"]) == p["region"]["snippet"]["text"] for p in places)
    (change,) = results[0]["fixes"][0]["artifactChanges"][0]["replacements"]
    assert covered(text, change["deletedRegion"]) == "slammed"
    assert lines or "stereotype" in [result["ruleId"] for result in results]


def test_sarif_gives_a_row_no_region_and_a_quoted_word_a_lower_level(sarif):
    (result,) = sarif("a.csv", "text\n“It was a disastrous plan” said the mayor.\n")
    assert "region" not in result["locations"][0]["physicalLocation"]
    assert result["message"]["text"].startswith("Row 2: ") and result["level"] == "note"
    assert sarif("b.txt", "The vote passed on Monday.") == []


def test_a_word_file_comes_back_with_comments(run, tmp_path):
    file = docx.Document()
    file.add_paragraph("Critics slammed the plan.")
    file.save(tmp_path / "a.docx")
    assert run("check", "a.docx", *WORDING, "-o", "b.docx").returncode == 0
    result = docx.Document(tmp_path / "b.docx")
    assert [one.text for one in result.paragraphs] == ["Critics slammed the plan."]
    (comment,) = result.comments
    assert "slammed" in comment.text and "Try: 'criticized'" in comment.text


def test_the_word_view_needs_one_word_file(run, tmp_path):
    (tmp_path / "a.txt").write_text("Critics slammed the plan.")
    result = run("check", "a.txt", "--format", "docx", "-o", "b.docx")
    assert result.returncode == 2 and "one Word file" in result.stderr


def test_parquet_goes_in_and_comes_out(run, tmp_path):
    table = pa.table({"id": [7], "text": ["Critics slammed the plan."], "desk": ["news"]})
    pq.write_table(table, tmp_path / "a.parquet")
    assert run("check", "a.parquet", *WORDING, "-o", "b.parquet").returncode == 0
    (report,) = pq.read_table(tmp_path / "b.parquet").to_pylist()
    assert (report["id"], report["metadata"]) == ("7", '{"desk": "news"}')
    assert report["findings"][0]["text"] == "slammed" and report["stereotypes"] is None


def test_the_hooks_command_fails_on_loaded_prose_and_it_passes_over_other_files(run, tmp_path):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    names = ["a.md", "docs/B.TXT", "requirements-dev.txt", "src/CMakeLists.txt", "a.py"]
    chosen = [n for n in names if re.search(hook["files"], n) and not re.search(hook["exclude"], n)]
    assert chosen == names[:2]
    (tmp_path / "a.md").write_text("It was a disastrous, shameless stunt.")
    result = run(*shlex.split(hook["entry"])[1:], *hook["args"], "a.md")
    assert result.returncode == 1 and "a.md:1:" in result.stdout
