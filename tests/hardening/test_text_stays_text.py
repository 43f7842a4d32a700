"""No text of a user's is run by a spreadsheet, or obeyed by a terminal."""

import csv
import io
import json
import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.render.escape import SafeFormatter, for_terminal, lines_for_terminal
from evenhand.text.cells import for_spreadsheet, unguarded
from evenhand.text.records import safe_json

# A formula, then a colour, a window title, the same in C1, and two changes of direction.
MARK = "=zq \x1b[8m\x1b]0;x\x07\x9b2J\x9d\u202e\u200f "
OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Half a file of control codes would be taken for a binary one.
PADDED = MARK + "and some plain words " * 8
TABLES = [
    "audit ratings.csv --format csv",
    "check texts.csv --only wording --no-suggestions --format csv",
    "collect news.csv --format csv",
    "compare reports.jsonl --by desk --no-reread --format csv",
    "consensus ratings.csv --format csv",
    "convert ratings.csv --to csv",
    "twins ratings.csv --flip group --format csv",
]
# These are as safe in a pipe, which may end at a terminal.
PIPED = [
    "agree ratings.csv",
    "audit ratings.csv --format json",
    "compare reports.jsonl --by desk --no-reread",
    "convert ratings.csv --to label-studio",
]


def assert_harmless(ended):
    shown = (ended.out + ended.err).replace("\r\n", "\n")
    assert "zq" in shown and not OBEYED.search(shown)


def assert_no_formula(table):
    cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row if "zq" in cell]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.lstrip().startswith("=") for cell in cells)


@pytest.mark.parametrize("line", TABLES)
def test_a_table_holds_no_formula_and_is_safe_on_a_terminal(call, inputs, line):
    inputs(PADDED)
    ended = call(line, out="terminal")
    assert ended.status == 0
    assert_harmless(ended)
    assert_no_formula(ended.out)


@pytest.mark.parametrize("line", PIPED)
def test_text_and_json_hold_no_escape_code(call, inputs, line):
    inputs(PADDED)
    ended = call(line)
    assert ended.status == 0
    assert_harmless(ended)


def test_a_table_in_a_pipe_keeps_the_text_exactly(call, inputs):
    inputs(PADDED)
    assert MARK in call("convert ratings.csv --to csv").out


@pytest.mark.parametrize("line", ["agree '{}'", "agree a.csv '{}'", "agree '--zq\x1b[8m'", "'{}'"])
def test_an_error_quotes_a_name_safely(call, line):
    ended = call(line.format(MARK))
    assert ended.status == 2
    assert_harmless(ended)


def test_a_log_quotes_a_name_safely():
    record = logging.makeLogRecord({"msg": "%s failed", "args": (MARK,)})
    assert not OBEYED.search(SafeFormatter().format(record))


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t", "\r", " =", "\n+", "'="])
def test_every_start_of_a_formula_is_guarded(start):
    assert for_spreadsheet(f"{start}a") == f"'{start}a"


@given(st.text("'=+-@\t\r\n a"))
def test_a_guard_comes_off_exactly(text):
    assert unguarded(for_spreadsheet(text)) == text


def test_no_character_escapes():
    text = "".join(map(chr, range(0x3000))) + "\r"
    assert not OBEYED.search(for_terminal(text) + lines_for_terminal(text))
    encoded = safe_json(json.dumps(text, ensure_ascii=False))
    assert not OBEYED.search(encoded) and json.loads(encoded) == text
