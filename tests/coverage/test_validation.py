"""The blind sample, and what people's coding of it corrects."""

import random

import pytest
from coverage_reports import compared, difference, report

from evenhand.coverage.sampling import Coding
from evenhand.errors import InputError
from evenhand.formats.annotations.records import Dataset, Item, Judgement
from evenhand.formats.coding_study import codings_of


def unequally_read(sides="ab"):
    """All groups are as loaded, but the model finds under half of it outside the first."""
    draw = random.Random(0)

    def sentence(side):
        if draw.random() >= 0.4:
            return f"The new plan {draw.randrange(10**9)} passed."
        word = "*awful*" if side == "a" or draw.random() < 0.4 else "awful"
        return f"The {word} plan {draw.randrange(10**9)} passed."

    return [report(*(sentence(s) for _ in range(4)), side=s) for s in sides for _ in range(100)]


def coded(sample):
    return {one.id: Coding(float("awful" in one.text), {0: 1.0}) for one in sample}


@pytest.mark.parametrize("sides", ["ab", "abcdefg"])
def test_a_difference_that_is_only_the_models_error_is_corrected_away(sides):
    reports = unequally_read(sides)
    drawn = compared(reports, by="side", sample_size=150)
    assert not drawn.validated and "unvalidated" in drawn.notes[0]
    result = compared(reports, by="side", codings=coded(drawn.sample))
    naive, corrected = (
        next(one for one in family if one.measure == "loaded-sentences")
        for family in (result.differences, result.validation.differences)
    )
    assert naive.significant and naive.low > 10
    assert not corrected.significant and corrected.low < 0 < corrected.high < naive.estimate
    first, second, *_ = (one for one in result.validation.accuracy if one.label == "loaded")
    assert (first.precision.value, first.recall.value, second.precision.value) == (1, 1, 1)
    assert second.recall.low < 0.4 < second.recall.high
    assert result.validated and "unvalidated" not in " ".join(result.notes)


def test_a_faultless_model_keeps_its_own_narrow_interval():
    reports = [
        one | {"metadata": {"side": "ab"[n % 2]}} for n, one in enumerate(unequally_read("a"))
    ]
    sample = compared(reports, by="side", sample_size=40).sample
    result = compared(reports, by="side", codings=coded(sample))
    naive = difference(result.differences, "loaded-sentences")
    corrected = difference(result.validation.differences, "loaded-sentences")
    assert corrected.estimate == pytest.approx(naive.estimate)
    assert corrected.high - corrected.low < 1.4 * (naive.high - naive.low)


def test_the_sample_is_the_same_in_any_order_and_a_larger_one_holds_it():
    reports = unequally_read()
    small = compared(reports, by="side", sample_size=20).sample
    assert len(small) == 40 and small == compared(reports[::-1], by="side", sample_size=20).sample
    assert set(small) < set(compared(reports, by="side", sample_size=30).sample)


def test_coders_see_no_subjects_name():
    reports = [report("{Ada Obi} beat {Lind} in May."), report("Obi thanked {her=Ada} rival, Bo.")]
    assert {one.text for one in compared(reports, sample_size=20).sample} == {
        *("[X] beat [Y] in May.", "[Y] beat [X] in May."),
        *("[X] thanked [X] rival, [Y].", "[Y] thanked [Y] rival, [X]."),
    }


def test_too_little_coding_or_another_corpuss_validates_nothing():
    reports = unequally_read()
    few = coded(compared(reports, by="side", sample_size=20).sample[:10]) | {"x": Coding(1, None)}
    result = compared(reports, by="side", codings=few)
    assert not result.validated and "still unvalidated" in result.notes[0]
    assert result.notes[1].endswith("not used: 1.")
    with pytest.raises(InputError, match="None of the coded sentences"):
        compared(reports, by="side", codings={"x": Coding(1, None)})


def test_the_commonest_answer_stands_a_tie_is_shared_and_a_skip_is_no_answer():
    def item(name, *answers):
        judgements = (Judgement(str(n), {"loaded": a}, a is None) for n, a in enumerate(answers))
        return Item(name, "A text.", judgements=tuple(judgements))

    items = (item("most", "Yes", "yes", "no"), item("tie", "yes", "no", None), item("none", None))
    assert codings_of(Dataset((), items), "f") == {
        "most": Coding(1, None),
        "tie": Coding(0.5, None),
    }
    with pytest.raises(InputError, match="item 'odd' has 'maybe'"):
        codings_of(Dataset((), (item("odd", "maybe"),)), "f")
