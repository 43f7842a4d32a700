import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.labels.audit import audit
from evenhand.labels.consensus import Change, consensus


def test_majority_shows_confidence_and_ties(grid_rows):
    won, tied = consensus(grid_rows([["x", "x", "y"], ["x", "y"]])).items
    assert (won.label, won.confidence, won.tied) == ("x", pytest.approx(2 / 3), ())
    assert (tied.label, tied.confidence, tied.tied) == (None, 0.5, ("x", "y"))


@given(st.lists(st.lists(st.integers(1, 9), min_size=2, max_size=6), min_size=1, max_size=5))
def test_mean_and_median_equal_the_standard_library(grid):
    rows = [
        {"item": item, "annotator": annotator, "label": label}
        for item, labels in enumerate(grid)
        for annotator, label in enumerate(labels)
    ]
    for method in ("mean", "median"):
        for entry, labels in zip(consensus(rows, method=method).items, grid, strict=True):
            assert entry.label == pytest.approx(getattr(statistics, method)(labels))
            assert entry.spread == pytest.approx(statistics.stdev(labels))


def test_a_median_between_two_words_is_a_tie(grid_rows):
    rows = grid_rows([["low", "high"], ["low", "mid", "high"]])
    even, odd = consensus(rows, method="median", scale="low,mid,high").items
    assert (even.label, even.tied, odd.label) == (None, ("low", "high"), "mid")


def test_dawid_skene_learns_whom_to_trust(grid_rows):
    random = np.random.default_rng(0)
    truth = random.integers(3, size=400)
    is_right = random.random((400, 6)) < [0.95, 0.95, 0.4, 0.3, 0.3, 0.3]
    rows = grid_rows(
        np.where(is_right, truth[:, None], (truth[:, None] + random.integers(1, 3, (400, 6))) % 3)
    )
    majority, learned = (
        np.mean([entry.label for entry in consensus(rows, method=method).items] == truth)
        for method in ("majority", "dawid-skene")
    )
    assert majority < 0.8 and learned > 0.9


@pytest.mark.parametrize("method", ["majority", "dawid-skene", "mean", "median"])
def test_dropping_equals_leaving_the_rows_out(grid_rows, method):
    rows = grid_rows(np.random.default_rng(0).integers(3, size=(30, 4)))
    dropped = consensus(rows, method=method, flagged=["a3"])
    assert (
        dropped.items == consensus([r for r in rows if r["annotator"] != "a3"], method=method).items
    )


def test_down_weighting_shows_what_changes(grid_rows):
    rows = grid_rows([["x", "y"], ["x", "x"], [None, "y"]])
    assert consensus(rows, flagged="a1", flagged_weight=0.5).changes == (Change("0", None, "x"),)
    dropped = consensus(rows, flagged=["a1", "nobody"])
    assert dropped.changes[-1] == Change("2", "y", None)
    assert "'nobody'" in dropped.notes[0] and "without a label" in dropped.notes[1]
    assert consensus(rows).changes is None
    assert not any(entry.label for entry in consensus(rows, flagged=["a0", "a1"]).items)


def test_dropping_whom_an_audit_flags_closes_the_gap(twin_rows):
    rows = twin_rows({"ana": 3, "ben": 0, "cy": 0})

    def gap(**options):
        labels = [entry.label for entry in consensus(rows, method="mean", **options).items]
        return np.mean(labels[::2]) - np.mean(labels[1::2])

    assert gap() > 0.8 and abs(gap(flagged=audit(rows))) < 0.3


def test_twins_that_share_an_item_id_are_not_merged_silently(twin_rows):
    rows = [{**row, "item": row["pair"]} for row in twin_rows({"ana": 0, "ben": 0})]
    with pytest.warns(UserWarning, match="48 rows rejected"):
        consensus(rows)
