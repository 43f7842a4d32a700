import krippendorff
import numpy as np
import pytest
from statsmodels.stats import inter_rater

from evenhand.labels.agreement import agree

TEXT = "Close the gate because they cost too much, and keep it shut."


def span(annotator, start, end, label="loaded", item=1, text=TEXT):
    return {
        "item": item,
        "annotator": annotator,
        "label": label,
        "start": start,
        "end": end,
        "text": text,
    }


def test_the_same_spans_in_opposite_order_have_f1_one():
    result = agree([span("a", 0, 5), span("a", 28, 32), span("b", 28, 32), span("b", 0, 5)])
    assert (result.span_f1.value, result.word_f1.value, result.alpha.value) == (1, 1, 1)


def test_split_and_nested_spans_survive_agreement():
    marks = [
        (0, 14, "conclusion"),
        (47, 59, "conclusion"),
        (23, 41, "justification"),
        (23, 27, "collective"),
    ]
    same = [span(name, *mark) for name in "ab" for mark in marks]
    assert agree(same).cohen_kappa.value == 1
    by_label = {one.label: one.alpha.value for one in agree(same[:-1]).by_label}
    assert by_label == {"collective": pytest.approx(0), "conclusion": 1, "justification": 1}


def test_per_word_figures_equal_those_of_the_words_as_items():
    rows = [
        span("a", 0, 14),
        span("b", 7, 22),
        span("a", 47, 51, item=2),
        span("b", 47, 51, item=2),
    ]
    words = np.zeros((2, 24))
    words[0, [0, 1, 2, 21]] = words[1, [1, 2, 3, 21]] = 1
    result = agree(rows)
    assert result.alpha.value == pytest.approx(
        krippendorff.alpha(words, level_of_measurement="nominal")
    )
    assert result.cohen_kappa.value == pytest.approx(
        inter_rater.cohens_kappa([[19, 1], [1, 3]]).kappa
    )
    counts, _ = inter_rater.aggregate_raters(words.T)
    assert result.fleiss_kappa.value == pytest.approx(inter_rater.fleiss_kappa(counts))
    assert (result.word_f1.value, result.span_f1.value) == (0.75, 0.5)
    assert "“Close the gate”" in next(iter(result.disputed[0].votes))


def test_unseen_skipped_and_nothing_found_are_three_things():
    base = [span("a", 0, 5), span("b", 0, 5), span("a", 0, 5, item=2)]
    unseen = agree(base)
    skipped = agree([*base, span("b", "", "", "skipped", item=2)])
    nothing = agree([*base, span("b", "", "", "", item=2)])
    assert (unseen.span_f1.value, unseen.notes) == (1, ())
    assert skipped.span_f1.value == 1 and "skipped" in skipped.notes[0]
    assert nothing.span_f1.value == pytest.approx(2 / 3)


@pytest.mark.parametrize("text", ["", "Close"])
def test_without_the_whole_text_only_exact_f1_is_given(text):
    result = agree([span("a", 0, 5, text=text), span("b", 0, 5, text=text)])
    assert result.span_f1.value == 1
    assert result.alpha.value is None and "whole text" in result.alpha.reason


def test_a_span_over_the_whole_text_still_counts_words():
    rows = [span(name, 0, len(TEXT)) for name in "ab"] + [span(name, 0, 5, item=2) for name in "ab"]
    assert agree(rows).alpha.value == 1


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        (span("b", 5, 2), "not a span"),
        (span("b", "x", 2), "not a span"),
        (span("b", 5, 99), "ends at 99"),
        (span("b", 0, 5), "duplicate"),
        (span("b", 0, 3, text="Another text."), "another text"),
    ],
)
def test_a_bad_span_is_reported_with_its_row(bad, problem):
    with pytest.warns(UserWarning, match=f"row 3: .*{problem}"):
        assert agree([span("a", 0, 5), span("b", 0, 5), bad]).span_f1.value == 1


def test_sets_of_labels_read_the_same_as_lists_joined_cells_and_rows(grid_rows):
    grid = [[["x", "y"], ["y", "x"]], [["x"], ["x", "y"]], [[], ["y"]], [[], []]]
    lists = agree(grid_rows(grid))
    joined = [["|".join(cell) or "none" for cell in row] for row in grid]
    apart = [{**row, "label": x} for row in grid_rows(grid) for x in row["label"] or ["none"]]
    assert lists == agree(grid_rows(joined), multi_label=True) == agree(apart, multi_label=True)
    assert lists.raw_agreement.value == 0.75
    y = krippendorff.alpha([[1, 0, 0, 0], [1, 1, 1, 0]], level_of_measurement="nominal")
    assert [one.alpha.value for one in lists.by_label] == [1, pytest.approx(y)]
