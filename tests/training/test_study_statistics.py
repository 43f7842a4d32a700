"""The split, the refit and the comparison, on numbers whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.formats.annotations.records import Item
from evenhand.inference.shipped import Head
from evenhand.training.evaluation.figures import macro_f1
from evenhand.training.study.comparison import class_tally, compare, share_tally
from evenhand.training.study.record import verdict_of
from evenhand.training.study.refit import Rows, refit
from evenhand.training.study.split import families_of, split


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans(), st.integers(0, 12)), max_size=40))
def test_twins_and_copies_never_straddle_the_split_whatever_the_order(rows):
    items = [
        Item(str(n), f"TEXT {text}!" if shouts else f"text {text}", {"is": text}, f"p{pair}")
        if pair < 6
        else Item(str(n), f"text {text}", {"is": text})
        for n, (text, shouts, pair) in enumerate(rows)
    ]
    families = families_of(items)
    assert families == families_of(items[::-1])
    parts = [[i for family in part for i in family] for part in vars(split(families)).values()]
    assert sorted(item.id for part in parts for item in part) == sorted(i.id for i in items)
    keys = [{key for i in part for key in (i.pair, i.metadata["is"])} - {None} for part in parts]
    assert sum(map(len, keys)) == len(set().union(*keys))


def test_twins_are_held_out_no_more_often_than_other_items():
    items = [Item(str(n), f"text {n}", pair=str(n // 4) if n < 1600 else None) for n in range(2000)]
    held_out = split(families_of(items)).held_out
    assert 0.42 < np.mean([len(family) == 4 for family in held_out]) < 0.58


def _lessons(head, rule, seed):
    inputs = np.random.default_rng(seed).normal(3, 1, (300, 8)).astype("f4")
    return [("out", Rows(inputs, head.linear("out", inputs), rule(inputs)))]


def _head(outputs):
    return Head({"out.weight": np.zeros((outputs, 8), "f4"), "out.bias": np.zeros(outputs)}, {})


@pytest.mark.parametrize("outputs", [1, 3])
def test_a_refit_learns_a_rule_that_the_shipped_layer_lacks(outputs):
    def rule(inputs):
        return inputs[:, 0] > 3 if outputs == 1 else inputs[:, :3].argmax(axis=1)

    head = _head(outputs)
    new = refit(head, _lessons(head, rule, 0), _lessons(head, rule, 1))
    ((_, rows),) = _lessons(new, rule, 2)
    found = rows.logits[:, 0] > 0 if outputs == 1 else rows.logits.argmax(axis=1)
    assert (found == rows.labels).mean() > 0.9 and not head.tensors["out.weight"].any()


@pytest.mark.parametrize(
    "taught", [lambda x: x[:, 0] < 3, lambda x: x[:, 0] > -99], ids=["contradicted", "one-class"]
)
def test_a_layer_stays_as_shipped_unless_dev_bears_the_change_out(taught):
    head = _head(1)
    new = refit(head, _lessons(head, taught, 0), _lessons(head, lambda x: x[:, 0] > 3, 1))
    assert not any(tensor.any() for tensor in new.tensors.values())


def _compared(shipped, new, copies=1):
    both = ([[{"m": share_tally(right)}] * copies for right in side] for side in (shipped, new))
    return compare(*both, ["m"], averaged=["m"])


@pytest.mark.parametrize(
    ("shipped", "new", "verdict"),
    [
        ([0, 1] * 20, [1, 1] * 20, "better"),
        ([1, 1] * 20, [0, 1] * 20, "worse"),
        ([0, 1] * 20, [1, 1] + [1, 0] * 19, "not-shown-better"),
        ([0, 1] * 20, [0, 1] * 20, "not-shown-better"),
        ([0] * 29, [1] * 29, "too-few-items"),
        ([0] * 5, [1] * 5, "too-few-items"),
    ],
)
def test_the_verdict_needs_a_paired_difference_and_enough_items(shipped, new, verdict):
    assert verdict_of(_compared(shipped, new)) == verdict


def test_twins_do_not_narrow_an_interval():
    sides = [0, 1] * 20, [1, 1, 1, 0] * 10
    assert _compared(*sides) == _compared(*sides, copies=4)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1, max_size=9))
def test_tallies_add_up_to_macro_f1(pairs):
    tallies = [[{"m": class_tally(true, found, range(3))}] for true, found in pairs]
    (figure,) = compare(tallies, tallies, ["m"])
    assert figure.new.value == pytest.approx(macro_f1(np.array(pairs)), abs=1e-3)
    assert figure.new.low is None
