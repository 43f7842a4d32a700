import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.errors import SettingsError
from evenhand.labels.consensus import consensus
from evenhand.render.mark_consensus import marks_csv, marks_text

TEXT = "The corrupt regime fell"


def span_rows(marked, text=TEXT):
    return [
        {"item": 1, "annotator": name, "label": label, "start": start, "end": end, "text": text}
        for name, spans in marked.items()
        for start, end, label in spans or [(None, None, "none")]
    ]


def words(marks):
    return [(mark.text, mark.label) for mark in marks]


def test_the_part_that_most_marked_is_kept_without_its_spaces():
    marked = {"ana": [(4, 18, "Loaded")], "ben": [(11, 23, "loaded")], "cy": []}
    (item,) = consensus(span_rows(marked)).items
    assert words(item.marks) == [("regime", "Loaded")]
    assert (item.label, item.judgements) == ("Loaded 12-18", 3)
    assert item.marks[0].share == pytest.approx(2 / 3)


def test_half_of_the_votes_is_a_tie():
    (item,) = consensus(span_rows({"ana": [(4, 18, "x")], "ben": [(12, 18, "x")]})).items
    assert (words(item.marks), words(item.tied_marks)) == ([("regime", "x")], [("corrupt", "x")])
    (item,) = consensus(span_rows({"ana": [(4, 11, "x")], "ben": []})).items
    assert item.label is None and not item.marks


def test_spans_that_touch_or_nest_stay_apart():
    spans = [(0, 2, "x"), (2, 4, "x"), (1, 3, "y")]
    (item,) = consensus(span_rows({"ana": spans, "ben": spans[::-1]}, "abcd")).items
    assert words(item.marks) == [("ab", "x"), ("bc", "y"), ("cd", "x")]


def test_dropping_an_annotator_changes_the_spans_and_says_so():
    rows = span_rows({"ana": [(4, 11, "x")], "ben": [(4, 11, "x")], "cy": [], "di": []})
    result = consensus(rows, flagged=["ana"])
    assert [(one.before, one.after) for one in result.changes] == [(None, "none")]
    assert consensus(rows, flagged=["cy"], flagged_weight=0.5).items[0].label == "x 4-11"
    assert consensus(rows, flagged=["ana", "ben", "cy", "di"]).items[0].label is None
    assert "1 item changed" in "".join(marks_text(result))


def test_each_label_of_a_set_is_voted_on_by_itself():
    given = {"ana": "Insult|threat", "ben": "insult;spam", "cy": "threat|insult", "di": "none"}
    rows = [{"item": 1, "annotator": name, "label": label} for name, label in given.items()]
    result = consensus(rows, multi_label=True)
    table = list(csv.DictReader(marks_csv(result)[0].splitlines()))
    assert [(row["label"], row["share"], row["tied"]) for row in table] == [
        ("Insult", "0.75", "False"),
        ("threat", "0.5", "True"),
    ]
    with pytest.raises(SettingsError, match="no mean"):
        consensus(rows, multi_label=True, method="mean")


_SPAN = st.tuples(st.integers(0, 8), st.integers(1, 4), st.sampled_from("xy"))


@given(st.lists(st.sets(_SPAN, max_size=4), min_size=1, max_size=5).filter(any))
def test_a_character_is_kept_exactly_when_most_marked_it(sheets):
    marked = {n: [(a, a + size, x) for a, size, x in sheet] for n, sheet in enumerate(sheets)}
    (item,) = consensus(span_rows(marked, None)).items
    for label in "xy":
        for place in range(12):
            votes = sum(
                any(a <= place < b and x == label for a, b, x in s) for s in marked.values()
            )
            kept, tied = (
                sum(one.label == label and one.start <= place < one.end for one in marks)
                for marks in (item.marks, item.tied_marks)
            )
            assert (kept, tied) == (2 * votes > len(sheets), 2 * votes == len(sheets))
