import csv
import io
import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

import evenhand

ARTICLE = Path(__file__).parents[2] / "examples" / "article.md"
LOADED = "Critics slammed the plan."
SPAN = {"start", "end", "text"}


def reports(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_jsonl_has_the_promised_keys_and_matches_the_library(run):
    text = "She claims that women are naturally too emotional to lead."
    (report,) = reports(run("check", "--text", text, "--format", "jsonl"))
    assert report == evenhand.check(text).to_dict()
    assert report.keys() >= {"schema", "id", "text", "metadata", "warnings", "models", "slant"}
    assert report["sentences"][0].keys() >= SPAN | {"bias", "sentiment", "tmi", "top_word"}
    assert report["findings"][0].keys() >= SPAN | {
        *("score", "types", "quoted", "reason", "suggestions", "reading", "subject", "location")
    }
    assert report["slant"].keys() >= {"label", "probabilities", "descriptors"}
    assert report["subjects"][0].keys() >= SPAN | {"name", "sentiment"}


def test_an_analysis_that_was_not_run_is_null(run):
    (report,) = json.loads(
        run("check", "--only", "wording", "--format", "json", stdin=LOADED).stdout
    )
    assert report["findings"][0]["text"] == "slammed"
    assert report["stereotypes"] is report["injustices"] is report["slant"] is None


def test_the_terminal_view_gives_place_context_reason_and_summary(run):
    result = run("check", ARTICLE)
    assert result.returncode == 0
    assert f"{ARTICLE}:1:9: slams (report-verb" in result.stdout
    assert "Mayor [slams] so-called experts" in result.stdout
    assert "Try: 'criticises'" in result.stdout
    assert "and 1 in quotations." in result.stdout
    assert "absurd (" not in result.stdout


def test_rows_keep_their_order_ids_and_metadata_and_a_bad_row_gives_3(run, tmp_path):
    rows = [
        json.dumps({"id": n, "text": f"Report {n} was published.", "desk": "news"})
        for n in range(40)
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join([*rows[:20], "{broken", *rows[20:]]))
    result = run("check", "rows.jsonl", "--format", "jsonl")
    assert result.returncode == 3
    assert [report["id"] for report in reports(result)] == [str(n) for n in range(40)]
    assert reports(result)[0]["metadata"] == {"desk": "news"}


def test_a_bad_file_is_named_and_the_others_go_on(run, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "good.txt").write_text(LOADED)
    result = run("check", "empty.txt", "good.txt", "--fail-on", "any")
    assert result.returncode == 2
    assert "empty.txt" in result.stderr and "good.txt:1:9" in result.stdout


@pytest.mark.parametrize(
    ("rule", "text", "status"),
    [
        ("any", LOADED, 1),
        ("report-verb,0.5", LOADED, 1),
        ("hedge", LOADED, 0),
        ("1", LOADED, 0),
        ("findings", "“He is crazy,” she said.", 0),
        ("sometimes", LOADED, 2),
        ("80", LOADED, 2),
    ],
)
def test_fail_on(run, rule, text, status):
    assert run("check", "--text", text, "--fail-on", rule).returncode == status


def test_the_house_style_is_found_from_the_working_folder(run, tmp_path):
    (tmp_path / "evenhand.toml").write_text('allow = ["slam"]')
    assert "No findings" in run("check", "--text", LOADED).stdout


def test_a_formula_stays_text_in_csv(run):
    result = run("check", "--text", f"=1+1 {LOADED}", "--format", "csv")
    row = next(csv.DictReader(io.StringIO(result.stdout)))
    assert (row["text"], row["result"]) == ("slammed", "finding")
    assert row["sentence"].startswith("'=")


@pytest.mark.parametrize("view", ["text", "jsonl"])
def test_escape_codes_do_not_reach_the_terminal(run, view):
    result = run("check", "--text", f"\x1b[2J \x9b0m {LOADED}", "--format", view)
    assert "slammed" in result.stdout
    assert "\x1b" not in result.stdout and "\x9b" not in result.stdout


def test_html_is_self_contained_and_keeps_markup_as_text(run, tmp_path):
    text = f"<script>alert(1)</script> is a tag.\n\n👩🏽‍🚒 {LOADED}"
    run("check", "--text", text, "--format", "html", "--output", "report.html")
    tags, pieces = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = lambda data: pieces.append((tags[-1] if tags else "", data))
    parser.feed((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert not {"script", "link", "img"} & set(tags)
    assert ("mark", "slammed") in pieces
    assert ("p", "👩🏽‍🚒 Critics ") in pieces


def test_no_input_or_earlier_output_is_lost(run, tmp_path):
    (tmp_path / "draft.txt").write_text(LOADED)
    assert run("check", "draft.txt", "--output", "draft.txt").returncode == 2
    assert run("check", "missing.txt", "--output", "draft.txt").returncode == 2
    assert (tmp_path / "draft.txt").read_text() == LOADED


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "lines.txt").write_text(f"{LOADED}\n" * 300)
    command = [
        sys.executable,
        "-m",
        "evenhand",
        "check",
        "lines.txt",
        "--lines",
        "--format",
        "jsonl",
    ]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "numpy"),
        (["check", "--text", LOADED], "torch"),
        (["check", "--text", LOADED], "huggingface_hub"),
    ],
)
def test_heavy_packages_are_not_imported(run, models, arguments, unwanted):
    imports = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert " typer\n" in imports and f" {unwanted}\n" not in imports
