from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests

from evenhand.errors import SettingsError
from evenhand.labels.audit import audit
from evenhand.labels.power import power
from evenhand.labels.signflip import q_values, sign_flip
from evenhand.labels.simulation import Design, simulate

TEAM = Design(annotators=30, biased=0)
GAP = replace(TEAM, true_gap=2, pairs=60)
CAREFUL = replace(GAP, naive=0, spammer=0, harshness=1.5)


def rates(design, runs):
    """The shares of the biased that are found, and of the others that are accused."""
    flagged, biased = [], []
    for seed in range(2000, 2000 + runs):
        panel = simulate(design, seed)
        flagged += [one.verdict == "biased" for one in audit(panel.table).annotators]
        biased += [kind == "biased" for kind in panel.types]
    flagged, biased = np.array(flagged), np.array(biased)
    return flagged[biased].sum() / max(biased.sum(), 1), flagged[~biased].mean()


@given(st.lists(st.integers(-6, 6), min_size=1, max_size=9).filter(lambda x: sum(x) > 0))
def test_the_sign_flip_test_counts_every_pattern(differences):
    totals = np.array(list(product((-1, 1), repeat=len(differences)))) @ differences
    assert sign_flip(np.array(differences, float)) == pytest.approx(
        (totals >= sum(differences)).mean()
    )


def test_many_small_differences_are_not_rounded_away():
    assert sign_flip(np.array([1.0] * 12 + [-0.005] * 2000)) > 0.1


def test_many_pairs_get_the_binomial_tail():
    assert sign_flip(np.array([1.0] * 220 + [-1.0] * 180)) == pytest.approx(0.0255, abs=5e-4)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=20))
def test_q_values_equal_statsmodels(p_values):
    assert q_values(np.array(p_values)) == pytest.approx(
        multipletests(p_values, method="fdr_bh")[1]
    )


def test_the_biased_are_found_among_the_noisy():
    found, accused = rates(Design(), runs=3)
    assert found >= 0.85 and accused <= 0.02


@pytest.mark.parametrize(
    "design",
    [
        pytest.param(TEAM, id="nobody biased"),
        pytest.param(replace(TEAM, groups=5), id="many groups"),
        pytest.param(replace(GAP, adversarial=0.1), id="spammers and adversaries"),
        pytest.param(replace(GAP, raters=2), id="sparse overlap"),
        pytest.param(replace(GAP, raters=1), id="no overlap"),
        pytest.param(replace(GAP, stretch=0.4), id="wide and narrow scales"),
        pytest.param(replace(CAREFUL, levels=(8, 10)), id="ceiling"),
        pytest.param(replace(CAREFUL, yes_no=True, levels=(2, 5)), id="yes-no"),
        pytest.param(
            replace(TEAM, true_gap=5, levels=(2, 4), yes_no=True, pairs=40), id="most flip"
        ),
    ],
)
def test_awkward_panels_do_not_accuse_the_fair(design):
    assert rates(design, runs=5)[1] <= 0.02


@pytest.mark.parametrize(("shift", "raters"), [(1, 10), (1.5, 3)])
def test_the_planned_pairs_find_the_shift_about_four_times_in_five(shift, raters):
    plan = power(shift, annotators=raters)
    design = replace(TEAM, annotators=raters, biased=1 / raters, naive=0, spammer=0, levels=(3, 6))
    assert 0.68 <= rates(replace(design, shift=shift, pairs=plan.pairs), runs=80)[0] <= 0.92


def test_the_plan_for_yes_no_labels_is_enough():
    random, pairs = np.random.default_rng(0), power(0.3, annotators=10, labels="yes-no").pairs
    # Each rating slips one time in ten, so turning 3 in 8 answers shifts the share by 0.3.
    turned, first, second = random.random((3, 300, pairs)) < [[[0.375]], [[0.1]], [[0.1]]]
    differences = (turned ^ first) * 1.0 - second
    assert 0.75 <= np.mean([sign_flip(row) <= 0.05 / 10 / 2 for row in differences]) <= 0.95


def test_more_groups_a_larger_panel_and_fewer_raters_need_more_pairs():
    usual = power(1, annotators=20).pairs
    for options in (
        {"annotators": 500},
        {"groups": 5},
        {"raters": 2},
        {"noise": 2},
        {"power": 0.95},
    ):
        assert power(1, **{"annotators": 20, **options}).pairs > usual


@pytest.mark.parametrize(
    "options",
    [
        {"shift": 0},
        {"shift": float("nan")},
        {"shift": 2, "labels": "yes-no"},
        {"shift": 1, "raters": 9},
    ],
)
def test_an_impossible_plan_is_refused(options):
    with pytest.raises(SettingsError):
        power(annotators=5, **options)
