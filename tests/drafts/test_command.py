"""`evenhand counter`, and its views."""

import csv
import io
import json
from dataclasses import replace

import pytest
from lxml import html

from evenhand.api_counter import counter, counter_many
from evenhand.render import counter as views
from evenhand.render.counter_terminal import write_terminal
from evenhand.text.document import Document

SPLIT = "Close the gate because they cost too much, and keep it shut."
PARTS = {
    "conclusion": [{"start": 0, "end": 14}, {"start": 47, "end": 59}],
    "justification": "they cost too much",
    "collective": "they",
    "property": "cost too much",
    "pivot": [],
}


def shown(write, *reports):
    stream = io.StringIO()
    write(reports, stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def report():
    return counter(SPLIT, parts=PARTS, insist=True)


def test_the_command_reads_a_table_and_answers_as_the_library_does(run, tmp_path):
    hateful = "Immigrants take our jobs, so we should send them all back."
    rows = [
        {"id": "a", "text": hateful, "site": "x"},
        {"id": "b"},
        {"id": "c", "text": "Hello all"},
    ]
    (tmp_path / "queue.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = run("counter", "queue.jsonl", "--format", "jsonl", "--max-length", 140)
    first, second = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 3
    assert (first["id"], first["metadata"]) == ("a", {"site": "x"})
    expected = counter(hateful, max_length=140).to_dict()
    assert first["counter_narratives"] == expected["counter_narratives"]
    assert (second["advice"], second["counter_narratives"]) == ("no-hate-detected", [])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--text", "Hi", "--parts", "{collective"], "is not JSON"),
        (["--text", "Hi\nHo", "--lines", "--parts", "{}"], "one message"),
    ],
)
def test_wrong_usage_is_explained(run, arguments, said):
    done = run("counter", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_the_terminal_underlines_split_and_nested_parts_on_lines_of_their_own(report):
    assert (
        "                 Close the gate because they cost too much, and keep it shut.\n"
        "  justification                         ──────────────────\n"
        "     conclusion  ──────────────                                 ────────────\n"
        "     collective                         ────\n"
        "       property                              ─────────────\n"
    ) in shown(write_terminal, report)


def test_underlines_allow_for_wide_characters_and_control_codes_stay_text():
    text = f"😡😡\x1b {SPLIT}"
    parts = PARTS | {"conclusion": "Close the gate"}
    lines = shown(write_terminal, counter(text, parts=parts)).splitlines()
    assert "\x1b" not in "".join(lines)
    assert f"     conclusion  {' ' * 6}{'─' * 14}" in lines


def test_the_page_shows_the_whole_text_with_overlapping_parts_and_no_markup_of_the_users(report):
    hostile = replace(report, id="<script>x</script>", text=f"{SPLIT} <img src=x>")
    page = html.fromstring(shown(views.write_html, hostile))
    (message,) = page.find_class("message")
    assert message.text_content() == hostile.text
    assert [span.text for span in message.find_class("justification collective")] == ["they"]
    assert not page.xpath("//script | //img")
    assert report.counter_narratives[0].text in page.text_content()


def test_the_table_has_a_row_a_draft_and_runs_no_formula(report):
    silent = replace(report, text="=1+1", counter_narratives=())
    rows = list(csv.DictReader(io.StringIO(shown(views.write_csv, report, silent))))
    assert [row["draft"] for row in rows] == [*(d.text for d in report.counter_narratives), ""]
    assert rows[-1]["text"] == "'=1+1"


def test_spans_carry_the_files_own_words_where_it_has_markup():
    text = "Immigrants **take** our jobs, so we should send them all back."
    (report,) = counter_many([Document(text, prose=text.replace("*", " "))])
    (piece,) = report.components.justification
    assert piece.text == text[piece.start : piece.end]
    assert "**" in piece.text
