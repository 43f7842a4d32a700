"""What is released keeps working: see tests/public-surface.txt."""

from dataclasses import make_dataclass

import public_surface
import pytest
from command_reference import root
from public_surface import RECORD, missing, written
from refresh import current_surface

import evenhand
from evenhand.checker.report import Report

RECORDED = RECORD.read_text("utf-8")


@pytest.fixture(scope="module")
def current():
    return current_surface()


def test_nothing_public_has_gone_or_changed(current):
    assert not missing(RECORDED, current), "Users rely on these. Keep them working."


def test_additions_are_recorded(current):
    assert not missing(current, RECORDED), "Run: python tests/refresh.py"


def broken_by(change, facts):
    before = written(facts())
    change()
    return missing(before, written(facts()))


def test_a_removed_flag_is_a_break(monkeypatch):
    check = root().commands["check"]
    rest = [one for one in check.params if one.name != "fast"]
    gone = broken_by(
        lambda: monkeypatch.setattr(check, "params", rest), public_surface.command_facts
    )
    assert gone == ["commands / evenhand check / --fast"]


def test_a_changed_default_and_a_new_requirement_are_breaks(monkeypatch):
    defaults = evenhand.power.__kwdefaults__ | {"groups": 3}
    del defaults["noise"]
    gone = broken_by(
        lambda: monkeypatch.setattr(evenhand.power, "__kwdefaults__", defaults),
        public_surface.python_facts,
    )
    assert [fact.removeprefix("functions / power / ") for fact in gone] == [
        *("groups=2", "noise=None", "requires (shift, annotators)")
    ]


def test_a_renamed_field_deep_in_a_record_is_a_break(monkeypatch):
    renamed = tuple[make_dataclass("Finding", [("begin", int)]), ...] | None
    gone = broken_by(
        lambda: monkeypatch.setitem(Report.__annotations__, "findings", renamed),
        public_surface.python_facts,
    )
    assert "records / check().findings[] / start: int" in gone


def test_a_key_that_is_no_longer_printed_is_a_break(monkeypatch):
    whole = Report.to_dict

    def without_slant(report):
        return {key: value for key, value in whole(report).items() if key != "slant"}

    gone = broken_by(
        lambda: monkeypatch.setattr(Report, "to_dict", without_slant), public_surface.record_keys
    )
    assert {"json / check / slant", "json / check.slant / label"} <= set(gone)
