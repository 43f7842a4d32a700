import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand
from evenhand.errors import ModelError
from evenhand.files import read_tsv
from evenhand.slant.classifier import Scores
from evenhand.slant.default_set import INDICATOR_FILES, default_index, written_index
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import CATEGORIES, Indicator
from evenhand.slant.records import LEANINGS
from evenhand.slant.terms import keys_of
from evenhand.slant.vote import Ballot
from evenhand.slant.weights import load_weights, weights_folder
from evenhand.training.slant_data import sentences_of

TEXTS = {path.stem: path.read_text("utf-8") for path in Path(__file__).parent.glob("texts/*.txt")}
SENTENCES = [s.text for text in TEXTS.values() for s in sentences_of(text)]


def slant(text, **options):
    return evenhand.check(text, only=["slant"], **options).slant


@pytest.fixture(scope="module")
def weights(models):
    return load_weights(weights_folder(models.embedder))


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_partisan_column_gets_its_side_with_evidence_and_a_track_record(side):
    found = slant(TEXTS[side])
    assert (found.label, found.reason, found.vote.label) == (side, None, side)
    assert found.reliability.low <= found.probabilities[side] < found.reliability.high
    assert found.deletion.cited > found.deletion.others
    for descriptor in found.descriptors:
        assert descriptor.category in CATEGORIES and descriptor.spans
        assert sum(descriptor.leaning.values()) == pytest.approx(1, abs=1e-5)
        similarities = [indicator.similarity for indicator in descriptor.indicators]
        assert len(similarities) == 5 and similarities == sorted(similarities, reverse=True)


def test_really_deleting_the_cited_sentences_moves_the_verdict_more_than_deleting_others():
    text = TEXTS["right"]
    cited = [span.text for span in slant(text).evidence]
    others = [s.span.text for s in sentences_of(text) if s.span.text not in cited][: len(cited)]

    def without(sentences):
        rest = text
        for sentence in sentences:
            rest = rest.replace(sentence, "")
        return slant(rest).probabilities["right"]

    assert without(cited) < without(others)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Radical Democrats push amnesty for illegal aliens", "too-short"),
        ("?!", "too-short"),
        (TEXTS["recipe"], "not-us-politics"),
        (TEXTS["abroad"], "not-us-politics"),
        ("Trump y Biden van al Senate con la policy de los voters. " * 8, "not-us-politics"),
    ],
    ids=["headline", "no words", "recipe", "abroad", "spanish"],
)
def test_what_cannot_be_judged_is_unclear_and_still_has_probabilities(text, reason):
    found = slant(text)
    assert (found.label, found.reason, found.descriptors) == ("unclear", reason, ())
    assert tuple(found.probabilities) == LEANINGS
    assert sum(found.probabilities.values()) == pytest.approx(1, abs=1e-5)


def test_two_sides_together_are_less_sure_than_either():
    mixed = slant(f"{TEXTS['left']}\n{TEXTS['right']}")
    for side in ("left", "right"):
        assert mixed.probabilities[side] < slant(TEXTS[side]).probabilities[side]


@pytest.mark.parametrize(
    "credit",
    [
        "Fox News\n\n{}",
        "BREITBART: {}",
        "By Alex Morgan, Harbor City Ledger\n\n{}",
        "WASHINGTON (Reuters) — {}",
        "{}\nThis article first appeared in National Review.",
        "{}\nAdvertisement\n\nSign up for our daily newsletter at foxnews.com.",
    ],
)
def test_outlet_names_bylines_and_boilerplate_change_nothing(credit):
    text = TEXTS["left"]
    assert slant(credit.format(text)).probabilities == slant(text).probabilities


def test_plain_words_that_are_also_outlets_or_bylines_stay():
    text = "By Monday the reason for the slate was clear to the nation."
    assert [sentence.text for sentence in sentences_of(text)] == [text]


def test_the_other_analyses_do_not_change_the_slant():
    assert evenhand.check(TEXTS["left"], suggestions=False).slant == slant(TEXTS["left"])


def test_quoted_and_reported_words_are_not_the_writers_own():
    plain = "The Senate will vote on the immigration legislation when Congress returns. " * 6
    words = "The hypocritical Democrats want amnesty for illegal aliens"

    def habits(sentence):
        return [d.text for d in slant(plain + sentence).descriptors if "tone" in d.category]

    assert 'Speaks of Democrats with scornful words such as "hypocritical"' in habits(f"{words}.")
    assert habits(f"“{words},” Trump said.") == []
    assert habits("Republicans denounced the hypocritical plan.") == []


def test_who_is_quoted_is_the_speaker_and_not_the_one_spoken_to():
    plain = "The Senate will vote on the immigration legislation when Congress returns. " * 6
    said = "“We will win,” Pelosi told Trump. “It is over,” said Schumer."
    found = [descriptor.text for descriptor in slant(plain + said).descriptors]
    assert "Quotes leading Democrats more than their opponents" in found


def test_a_readers_descriptor_finds_its_sentences_or_none_and_does_not_vote():
    asked = ["Accuses the press of hiding the truth", "Praises a new football stadium"]
    found = slant(TEXTS["right"], descriptors=asked)
    press, stadium = (d for d in found.descriptors if d.source == "reader")
    assert any("mainstream media" in span.text for span in press.spans)
    assert stadium.spans == ()
    assert found.probabilities == slant(TEXTS["right"]).probabilities


def test_the_vote_is_corrected_for_the_sizes_of_the_labels():
    labels = ["center"] * 8 + ["left"] * 2
    indicators = tuple(Indicator(str(n), CATEGORIES[0], label) for n, label in enumerate(labels))
    ballot = Ballot(IndicatorIndex(indicators, np.eye(10, dtype="f4")), 3)
    vote = ballot.vote([ballot.matches(np.array([1, 1, 0, 0, 0, 0, 0, 0, 0, 1], "f4"))])
    assert (vote.label, vote.shares["left"]) == ("left", pytest.approx(2 / 3))
    assert ballot.vote([]).label == "unclear"


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=8))
def test_the_quick_way_to_leave_out_each_sentence_equals_scoring_the_rest(weights, chosen):
    sentences = sentences_of("\n\n".join(chosen))
    quick = Scores(weights.classifier, sentences).without_each()
    for at in range(len(sentences)):
        rest = Scores(weights.classifier, sentences[:at] + sentences[at + 1 :])
        assert quick[at] == pytest.approx(rest.without(), abs=1e-3)


@given(st.text(max_size=40), st.text(max_size=40))
def test_spans_point_into_the_unchanged_text(before, after):
    text = f"{before}\r\n\r\n{TEXTS['right']}{after}"
    found = slant(text)
    for span in (*found.evidence, *(span for d in found.descriptors for span in d.spans)):
        assert text[span.start : span.end] == span.text


def test_the_default_set_is_balanced_and_every_indicator_was_weighed(models, weights):
    for path in INDICATOR_FILES:
        pairs = {}
        for row in read_tsv(path):
            pairs.setdefault(row["pair"], []).append(row["label"])
        assert all(sorted(labels) == sorted(LEANINGS) for labels in pairs.values())
    written = written_index(models.embedder).indicators
    assert set(keys_of(i.text for i in written).tolist()) == set(weights.indicator_weights)
    assert len(default_index(models.embedder)) >= 1000


@pytest.mark.parametrize("damage", ["version", "tensors", "absent"])
def test_unreadable_weights_get_a_message(models, tmp_path, damage):
    folder = shutil.copytree(weights_folder(models.embedder), tmp_path / "slant")
    if damage == "version":
        (folder / "manifest.json").write_text(json.dumps({"version": 99}))
    elif damage == "tensors":
        (folder / "slant.safetensors").write_bytes(b"broken")
    else:
        shutil.rmtree(folder)
    with pytest.raises(ModelError, match="evenhand train --only slant"):
        load_weights(folder)
