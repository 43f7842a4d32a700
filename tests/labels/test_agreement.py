import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from evenhand.errors import InputError
from evenhand.labels.agreement import agree

LABELS = st.sampled_from([0, 1, 2.5, 4, 9])


def grids(cells, raters):
    return st.lists(st.lists(cells, min_size=raters, max_size=raters), min_size=3, max_size=12)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
@settings(max_examples=15)
@given(grid=grids(st.none() | LABELS, 3))
def test_alpha_equals_the_krippendorff_package(level, grid):
    data = np.array(grid, float)
    shared = data[(~np.isnan(data)).sum(axis=1) > 1]
    assume(len(set(shared[~np.isnan(shared)])) > 1)
    result = agree(
        [dict(zip("abc", row, strict=True)) for row in grid], level=level, annotator_columns="abc"
    )
    assert result.alpha.value == pytest.approx(
        krippendorff.alpha(data.T, level_of_measurement=level), abs=1e-9
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=25)
@given(grid=grids(st.integers(0, 3), 2))
def test_kappas_equal_statsmodels(grid):
    assume(len(set(np.ravel(grid))) > 1)
    result = agree([{"a": a, "b": b} for a, b in grid], level="ordinal", annotator_columns="ab")
    table = np.zeros((4, 4))
    np.add.at(table, tuple(np.array(grid).T), 1)
    assert result.cohen_kappa.value == pytest.approx(inter_rater.cohens_kappa(table).kappa)
    linear = inter_rater.cohens_kappa(table, wt="linear").kappa
    assert result.weighted_kappa.value == pytest.approx(linear)
    counts, _ = inter_rater.aggregate_raters(grid)
    assert result.fleiss_kappa.value == pytest.approx(inter_rater.fleiss_kappa(counts))
    assert result.raw_agreement.value == pytest.approx(table.trace() / table.sum())


def test_fleiss_kappa_for_many_raters_equals_statsmodels(grid_rows):
    grid = np.random.default_rng(0).integers(3, size=(40, 5))
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(grid)[0])
    result = agree(grid_rows(grid))
    assert result.fleiss_kappa.value == pytest.approx(expected)
    assert result.cohen_kappa.value is None and "two annotators" in result.cohen_kappa.reason
    assert len(result.annotator_pairs) == 10


def test_the_interval_covers_the_true_alpha(grid_rows):
    # Each rater is right four times in five, which makes alpha (2 * 0.8 - 1) squared.
    random, covered = np.random.default_rng(0), 0
    for _ in range(60):
        alpha = agree(
            grid_rows((random.random((80, 1)) < 0.5) ^ (random.random((80, 2)) < 0.2))
        ).alpha
        covered += alpha.low <= 0.36 <= alpha.high
    assert covered >= 53


def test_two_people_with_no_item_in_common_get_no_number(grid_rows):
    result = agree(grid_rows([["a", None], [None, "b"]]))
    for figure in (result.alpha, result.fleiss_kappa, result.cohen_kappa, result.raw_agreement):
        assert figure.value is None
        assert "No shared items" in figure.reason


@pytest.mark.parametrize("blank", ["", "_", "NA", None, float("nan")])
def test_a_blank_is_not_a_label(blank):
    grid = [("b", "b", blank), ("n", blank, "n"), (blank, "b", "b"), ("n", "n", blank)]
    assert agree([dict(zip("xyz", row, strict=True)) for row in grid]).alpha.value == 1.0


def test_a_rare_label_gives_alpha_zero_beside_high_raw_agreement(grid_rows):
    result = agree(grid_rows([[0, 0]] * 19 + [[0, 1]]))
    assert result.alpha.value == pytest.approx(0)
    assert result.raw_agreement.value == pytest.approx(0.95)
    assert any("rare label: 1" in note for note in result.notes)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_one_label_throughout_is_undefined_with_a_reason(grid_rows, level):
    result = agree(grid_rows([[0.1, 0.1, 0.1]] * 7 + [[0.7]]), level=level)
    assert result.alpha.value is None and "same label" in result.alpha.reason
    assert result.raw_agreement.value == 1


def test_disputed_items_follow_the_level(grid_rows):
    rows = grid_rows([[5, 5, 5], [4, 5, 6], [1, 1, 9]])
    assert [one.item for one in agree(rows).disputed] == ["1", "2"]
    worst = agree(rows, level="interval").disputed[0]
    assert (worst.item, worst.votes) == ("2", {"1": 2, "9": 1})


def test_words_need_an_order_for_the_ordinal_level(grid_rows):
    grid = [[0, 1], [2, 2], [1, 1], [0, 2]]
    words = grid_rows([[("low", "mid", "high")[code] for code in row] for row in grid])
    with pytest.raises(InputError, match="lowest to highest"):
        agree(words, level="ordinal")
    expected = agree(grid_rows(grid), level="ordinal").alpha
    assert agree(words, level="ordinal", scale="low,mid,high").alpha == expected


def test_the_ratio_level_refuses_a_negative_label(grid_rows):
    with pytest.raises(InputError, match="row 3 has '-1'"):
        agree(grid_rows([[1, 2], [-1, 1]]), level="ratio")
