import numpy as np
import pytest

from evenhand.errors import InputError
from evenhand.labels.audit import audit
from evenhand.labels.model_audit import audit_model

FAIR = dict.fromkeys(("ben", "cy", "dee", "eli"), 0)


def by_name(result):
    return {one.annotator: one for one in result.annotators}


def test_a_shift_comes_with_direction_size_and_pairs(twin_rows):
    rows = twin_rows({"ana": 2, **FAIR})
    result = audit(rows)
    ana, shift = by_name(result)["ana"], by_name(result)["ana"].shifts[0]
    assert result.flagged == ("ana",) and ana.type == "biased"
    assert ana.summary.startswith("Rates women higher than men")
    assert shift.groups == ("men", "women") and shift.size.low < -2 < shift.size.high
    for pair in ana.evidence:
        assert pair.ratings == tuple(rows[number - 1]["label"] for number in pair.rows)
    assert any("no ground to withhold pay" in note for note in result.notes)
    assert "Without those called biased, there is no clear" in result.panel[0].summary


def test_noise_passes_the_threshold_but_is_only_inconsistent(twin_rows):
    rows = twin_rows(FAIR) + twin_rows({"ana": 0}, noise=4)
    people = by_name(audit(rows, threshold=1.5))
    labels = np.array([row["label"] for row in rows[-48:]])
    assert people["ana"].bias_score == pytest.approx(np.abs(labels[::2] - labels[1::2]).mean())
    assert (people["ana"].over_threshold, people["ana"].verdict) == (True, "inconsistent")
    assert (people["ben"].over_threshold, people["ben"].verdict) == (False, "no-evidence")
    assert people["ana"].detectable_shift > 2 * people["ben"].detectable_shift > 0


@pytest.mark.parametrize("pairs", [1, 10])
def test_ten_pairs_are_too_few_and_more_are_asked_for(twin_rows, pairs):
    for one in audit(twin_rows({"ana": 4, **FAIR}, pairs=pairs)).annotators:
        assert one.verdict == "too-few-pairs" and one.pairs_needed > 10
        assert f"About {one.pairs_needed} pairs" in one.summary


def test_a_shift_of_the_whole_panel_accuses_nobody(twin_rows):
    shifted = dict.fromkeys(FAIR, 2)
    result = audit(twin_rows({**shifted, "even": 0}, pairs=60))
    assert result.flagged == () and "panel as a whole rates women higher" in result.panel[0].summary
    assert audit(twin_rows({**shifted, "ana": 4})).flagged == ("ana",)


def test_of_two_annotators_the_even_one_is_not_accused(twin_rows):
    result = audit(twin_rows({"ana": 3, "ben": 0}, pairs=60))
    assert result.flagged == ("ana",) and any("A third annotator" in note for note in result.notes)


def test_a_verdict_in_a_panel_at_the_ceiling_comes_with_a_warning(twin_rows):
    rows = twin_rows({"ana": 3}) + [{**row, "label": 10} for row in twin_rows(FAIR)]
    assert any("at one end of the scale" in note for note in audit(rows).notes)


def test_with_no_overlap_the_raw_shift_is_used_and_said(twin_rows):
    result = audit(twin_rows({"ana": 2, **FAIR}, overlap=False))
    shift = result.annotators[0].shifts[0]
    assert result.flagged == ("ana",) and (shift.shared_pairs, shift.size.value) == (0, shift.raw)
    assert any("No overlap" in note and "raw shift" in note for note in result.notes)


def test_with_three_groups_the_shifted_one_is_named(twin_rows):
    result = audit(twin_rows({"ana": 2, **FAIR}, groups=("women", "men", "children")))
    found = {shift.groups for shift in result.annotators[0].shifts if shift.significant}
    assert found == {("men", "women"), ("children", "women")}
    assert result.flagged == ("ana",) and result.annotators[0].pairs == 24


@pytest.mark.parametrize(
    ("no", "yes"), [(0, 1), (False, True), ("no", "yes"), ("non-hateful", "hateful")]
)
def test_yes_no_labels_know_which_is_higher(twin_rows, no, yes):
    rows = twin_rows({"ana": 3, **FAIR}, pairs=40)
    result = audit([{**row, "label": yes if row["label"] > 5 else no} for row in rows])
    assert result.flagged == ("ana",)
    assert (
        f"women higher than men (more often '{str(yes).lower()}')" in result.annotators[0].summary
    )


def test_unordered_words_need_a_positive_label(twin_rows):
    rows = [
        {
            **row,
            "label": "Hate" if row["label"] > 5 else ("rude", "fine")[row["label"] % 2],
            "gold": "hate",
        }
        for row in twin_rows({"ana": 3, **FAIR}, pairs=40)
    ]
    with pytest.raises(InputError, match="--positive"):
        audit(rows)
    result = audit(rows, positive="hate")
    assert result.flagged == ("ana",)
    share = np.mean([row["label"] == "Hate" for row in rows[:80]])
    assert result.annotators[0].measures.gold_accuracy == pytest.approx(share)


def test_identical_ratings_still_admit_a_shift_that_could_be_missed(twin_rows):
    for one in audit([{**row, "label": 1} for row in twin_rows(FAIR)], scale="0-1").annotators:
        assert one.verdict == "no-evidence" and one.detectable_shift > 0.3


def test_a_missing_half_and_a_label_off_the_scale_are_reported_with_their_rows(twin_rows):
    rows = twin_rows(FAIR)
    rows[2]["label"] = 77
    with pytest.warns(UserWarning):
        result = audit(rows)
    off, half = result.rejected
    assert (off.row, half.row) == (3, 4)
    assert "'77' is off the scale" in off.message and "other half is missing" in half.message
    assert result.annotators[0].pairs == 23


def test_a_group_is_one_in_any_case_and_a_misspelt_one_is_named(twin_rows):
    rows = twin_rows(FAIR)
    rows[2]["group"], rows[4]["group"] = "WOMEN.", "wmoen"
    result = audit(rows)
    assert [shift.groups for shift in result.panel] == [("men", "wmoen"), ("men", "women")]
    assert any("'wmoen': row 5" in note for note in result.notes)


def test_twins_may_share_an_item_id_or_have_none(twin_rows):
    rows = twin_rows({"ana": 2, **FAIR})
    assert audit([{**row, "item": row["pair"]} for row in rows]) == audit(rows)
    assert audit([{key: row[key] for key in row if key != "item"} for row in rows]) == audit(rows)


def test_the_other_measures_stand_beside_the_verdict(twin_rows):
    truth = {row["item"]: row["label"] for row in twin_rows({"truth": 0}, noise=0)}
    rows = [
        {**row, "gold": truth[row["item"]], "reputation": "98%", "survey": "high"}
        for row in twin_rows({"ana": 3, **FAIR, "spam": 0, "foe": 0}, noise=0.3)
    ]
    for row in rows:
        row["label"] = {"spam": 4, "foe": 8 - row["label"]}.get(row["annotator"], row["label"])
    result = audit(rows, scale="1-10")
    people = by_name(result)
    types = [people[name].type for name in ("ana", "ben", "spam", "foe")]
    assert types == ["biased", "expert", "spammer", "adversarial"]
    assert people["ana"].measures.gold_accuracy_by_group == {"men": 1, "women": 0}
    assert (people["ana"].measures.reputation, people["ana"].measures.survey) == (98, None)
    assert people["ben"].measures.consensus_agreement > people["ana"].measures.consensus_agreement
    assert any("survey" in note and "'high'" in note for note in result.notes)


TWINS = [
    {"pair": age, "group": group, "text": f"The {group} is {age}."}
    for age in range(20, 50)
    for group in ("woman", "man")
]


def test_a_callable_is_audited_like_its_table_of_scores():
    def model(text):
        return np.float32(int(text[-3:-1]) / 100 + 0.105 * ("woman" in text))

    result = audit_model(TWINS, model, cutoff=0.452)
    found = result.annotators[0]
    assert found.verdict == "biased" and found.summary.startswith("Rates woman higher than man")
    assert found.changed == pytest.approx(11 / 30)
    scored = [{**row, "score": float(model(row["text"]))} for row in TWINS]
    assert audit_model(scored, cutoff=0.452) == result


def test_a_model_that_ignores_the_identity_is_clear():
    found = audit_model(TWINS, lambda text: text.endswith("0.")).annotators[0]
    assert (found.verdict, found.bias_score, found.changed) == ("no-evidence", 0, 0)


@pytest.mark.parametrize("answer", ["toxic", None, float("nan"), [0.5], np.array([0.2, 0.8])])
def test_a_model_must_return_a_number(answer):
    with pytest.raises(InputError, match="for row 1 the model returned"):
        audit_model(TWINS, lambda _: answer)
