"""The intervals and tests, against outside references and simulated truths."""

import random

import numpy as np
import pytest
from coverage_reports import articles, compared, difference, report
from scipy import stats

from evenhand.coverage.permutation import permutation_test
from evenhand.coverage.ratios import Sums, combine
from evenhand.render.comparison.wording import summary


def apart(first, second, below=1.0):
    """Two groups' counts, a row a cluster, with no cluster in both."""
    above = np.concatenate([first, second]).astype(float).reshape(len(first) + len(second), -1)
    is_first = (np.arange(len(above)) < len(first))[:, None]
    return [
        Sums(above * side, np.ones_like(above) * below * side) for side in (is_first, ~is_first)
    ]


def test_the_error_is_that_of_leaving_out_each_cluster_in_turn():
    draw = np.random.default_rng(0)
    below = draw.integers(5, 50, (2, 12, 1)).astype(float)
    above = draw.binomial(below.astype(int), 0.3).astype(float)
    found = combine([(1, Sums(above[0], below[0])), (-1, Sums(above[1], below[1]))])

    def gap(rows):
        return np.subtract(*(above[:, rows].sum(axis=(1, 2)) / below[:, rows].sum(axis=(1, 2))))

    shifts = [gap(np.delete(np.arange(12), row)) - gap(np.arange(12)) for row in range(12)]
    one_event = (1 / below.sum(axis=(1, 2)) ** 2).sum()
    assert found.value[0] == pytest.approx(gap(np.arange(12)))
    assert found.error[0] ** 2 == pytest.approx(np.square(shifts).sum() + one_event)


@pytest.mark.parametrize("kind", ["independent", "samples"])
def test_p_values_agree_with_scipys_exact_test(kind):
    first, second = np.array([5, 7, 4, 8, 6, 9, 3]), np.array([3, 4, 5, 2, 6, 4, 2])
    paired = [Sums(side[:, None] * 1.0, np.ones((7, 1))) for side in (first, second)]
    alone, _ = permutation_test(*(paired if kind == "samples" else apart(first, second)))
    exact = stats.permutation_test(
        (first, second), lambda a, b: a.mean() - b.mean(), permutation_type=kind
    )
    assert alone[0] == pytest.approx(exact.pvalue, abs=0.01)


@pytest.mark.parametrize("sizes", [(30, 30), (6, 120)])
def test_no_difference_is_seldom_found_among_many_rare_and_common_measures(sizes):
    draw, rates = np.random.default_rng(1), np.geomspace(0.01, 3, 12)
    false = uncorrected = 0
    for _ in range(150):
        counts = draw.poisson(rates * draw.gamma(2, 0.5, (sum(sizes), 1)))
        alone, corrected = permutation_test(*apart(*np.split(counts, sizes[:1])), draws=199)
        false += corrected.min() <= 0.05
        uncorrected += alone.min() <= 0.05
    assert false <= 0.08 * 150 < uncorrected


@pytest.mark.parametrize("sizes", [(3_000, 3_000), (60, 3_000)])
def test_large_corpora_agree_with_welchs_test(sizes):
    draw = np.random.default_rng(2)
    first, second = (draw.normal(0, 1, size) for size in sizes)
    first += second.mean() - first.mean() + 1.7 * np.sqrt(1 / sizes[0] + 1 / sizes[1])
    alone, _ = permutation_test(*apart(first, second), draws=1_999)
    assert alone[0] == pytest.approx(
        stats.ttest_ind(first, second, equal_var=False).pvalue, abs=0.03
    )


def test_a_planted_gap_is_found_with_its_size_and_its_words():
    reports = articles(200, 0.3, sentences=10, side="a") + articles(
        200, 0.15, sentences=10, side="b"
    )
    result = compared(reports, by="side")
    gap = difference(result.differences, "loaded-sentences")
    assert gap.significant and gap.between == ("a", "b") and gap.low < 15 < gap.high
    assert not result.too_small and not difference(result.differences, "stereotypes").significant
    assert next(word.word for word in result.words if word.group == "a") == "awful"


def test_finding_nothing_in_a_few_documents_is_not_certainty():
    result = compared(articles(4, 0, side="a") + articles(4, 1, side="b"), by="side")
    assert difference(result.differences, "stereotypes").high > 10
    assert {(d.significant, d.p_value, d.reason) for d in result.differences} == {
        (False, None, "too-few")
    }
    assert result.too_small and "too small" in summary(result)[0]


def test_an_outlets_habit_is_no_difference_once_outlets_are_resampled():
    shares = {"a": [0.9, 0.9, 0.9, 0.1, 0.1, 0.5], "b": [0.1, 0.1, 0.1, 0.9, 0.5, 0.5]}
    reports = [
        one
        for side in shares
        for outlet, share in enumerate(shares[side])
        for one in articles(25, share, side=side, outlet=f"{side}{outlet}")
    ]
    naive, clustered = (compared(reports, by="side", cluster=c) for c in (None, "outlet"))
    assert difference(naive.differences, "loaded-sentences").significant
    gap = difference(clustered.differences, "loaded-sentences")
    assert not gap.significant and gap.low < 0 < gap.high and gap.clusters == 6


@pytest.mark.parametrize(("topics", "size"), [(2, 60), (40, 4)])
def test_a_difference_that_comes_from_the_choice_of_topics_vanishes_within_them(topics, size):
    reports = []
    for topic in range(topics):
        share, sizes = (0.7, (size, size // 4)) if topic % 2 else (0.1, (size // 4, size))
        for side, count in zip("ab", sizes, strict=True):
            reports += articles(count, share, side=side, topic=topic)
    result = compared(reports, by="side", pair_by="topic")
    assert difference(result.differences, "loaded-sentences").significant
    within = difference(result.within_topics, "loaded-sentences")
    assert within.low < 0 < within.high and within.p_value is not None and result.framing == ()


def test_a_difference_that_holds_within_topics_is_framing_with_mantel_haenszels_size():
    draw, reports, above, below = random.Random(0), [], 0, 0
    for topic in range(25):
        level = draw.uniform(0, 0.5)
        sides = [
            articles(draw.randint(1, 3), level + gap, side=side, topic=topic)
            for side, gap in (("a", 0.4), ("b", 0))
        ]
        reports += sides[0] + sides[1]
        (x, n), (y, m) = ((sum(len(r["findings"]) for r in s), 5 * len(s)) for s in sides)
        above, below = above + (x * m - y * n) / (n + m), below + n * m / (n + m)
    reports.append(report("Nobody else covers this.", id="alone", side="a", topic="other"))
    result = compared(reports, by="side", pair_by="topic")
    assert difference(result.framing, "loaded-sentences").estimate == pytest.approx(
        100 * above / below
    )
    assert len(result.pairs) == 25 and "framing injustice" in " ".join(summary(result))
    assert [(one.document, one.reason) for one in result.left_out] == [("alone", "no-partner")]


def test_more_comparisons_need_stronger_evidence_and_many_groups_meet_the_rest():
    reports = [one for n in range(7) for one in articles(15, 0.2 if n else 0.9, side=f"g{n}")]
    result = compared(reports, by="side")
    found = [d for d in result.differences if d.measure == "loaded-sentences"]
    assert [d.between for d in found] == [(f"g{n}", "the rest") for n in range(7)]
    assert [d.significant for d in found] == [True] + [False] * 6
    assert found[0].corrected_p_value >= 7 * found[0].p_value - 1e-5


def test_a_rate_of_injustices_may_pass_a_hundred():
    def desk(name, most):
        found = {"start": 0, "end": 3, "kind": "framing"}
        return [
            one | {"injustices": [found] * (number % (most + 1))}
            for number, one in enumerate(articles(12, 0, sentences=1, desk=name))
        ]

    result = compared([*desk("a", 3), *desk("b", 0)], by="desk")
    found = difference(result.differences, "injustices")
    assert found.low < found.estimate == 150 < found.high
