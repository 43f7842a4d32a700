"""The scheme holds whatever the heads say, so these use heads with random weights."""

import numpy as np
import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st

from evenhand.arguments.corrections import Corrections, read_corrections
from evenhand.arguments.cues import echo_cues, property_cues
from evenhand.arguments.decoding import Decoding, decode
from evenhand.arguments.records import PARTS
from evenhand.arguments.scores import Scores
from evenhand.arguments.words import words_of
from evenhand.errors import InputError
from evenhand.inference.shipped import Head
from evenhand.training.arguments.network import NARROW, Heads
from evenhand.training.fitting import tensors_of

torch.manual_seed(0)
HEADS = Heads()
EAGER = Decoding(argumentative_floor=0, property_floor=0, pivot_floor=0)
TEXT = "Tenants wreck every flat, so tenants must pay more #RaiseTheRent"
POSTS = st.lists(
    st.sampled_from(
        ["they", "leave", "#NoMoreRent", "@you", "http://a.b/c", ".", "!!", "😀", "\r\n"]
    ),
    min_size=1,
    max_size=20,
).map(" ".join)


def scores_for(text, seed=0):
    words = words_of(text)
    states = 3 * np.random.default_rng(seed).standard_normal((len(words) + 1, NARROW), "f4")
    return Scores(Head(tensors_of(HEADS), {}), words, states)


def corrected(**parts):
    return decode(TEXT, scores_for(TEXT), EAGER, read_corrections(parts, TEXT))


@given(POSTS, st.integers(0, 1000))
def test_every_result_obeys_the_scheme(text, seed):
    assume(words_of(text))
    argument = decode(text, scores_for(text, seed), EAGER, Corrections())
    parts = argument.components
    assert argument.argumentative == bool(parts.justification) == bool(parts.conclusion)
    assert argument.argumentative == bool(argument.conclusion_type)
    assert argument.argumentative == (
        text.count("they") + text.count("leave") + text.count("#") > 1
    )
    assert bool(parts.collective) == bool(parts.property)
    assert not any(j.overlaps(c) for j in parts.justification for c in parts.conclusion)
    for premise in (parts.justification, parts.conclusion):
        inside = [pivot for pivot in parts.pivot if any(p.contains(pivot) for p in premise)]
        assert len(inside) == len(parts.pivot) / 2
        assert all(p.text.count("#") == p.text.count("Rent") for p in premise)
    for piece in (piece for part in PARTS for piece in parts[part]):
        assert text[piece.start : piece.end] == piece.text and 0 < piece.confidence < 1


def test_a_doubtful_part_is_left_out():
    wary = Decoding(argumentative_floor=0, property_floor=1, pivot_floor=1)
    assert corrected().components.pivot and corrected().components.collective
    parts = decode(TEXT, scores_for(TEXT), wary, Corrections()).components
    assert parts.conclusion and not (parts.pivot or parts.collective or parts.property)


def test_a_given_part_is_kept_and_the_rest_fits_around_it():
    argument = corrected(conclusion="tenants must pay more", conclusion_type="value")
    (conclusion,) = argument.components.conclusion
    assert (conclusion.text, conclusion.confidence) == ("tenants must pay more", None)
    assert argument.conclusion_type == "value" and "conclusion_type" not in argument.confidence
    assert not any(piece.overlaps(conclusion) for piece in argument.components.justification)
    assert argument.components.justification


def test_a_given_premise_may_end_inside_a_hashtag():
    assert corrected(conclusion="#Raise").argumentative


def test_a_caller_can_say_that_a_part_or_the_argument_is_absent():
    assert not corrected(property=[]).components.collective
    assert not corrected(justification=[]).argumentative
    assert not corrected(argumentative=False).components.conclusion


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"premise": []}, "not a part"),
        ({"pivot": "landlords"}, "not in the message"),
        ({"pivot": "enants"}, "twice"),
        ({"pivot": [{"start": 5, "end": 500}]}, "not a span"),
        ({"pivot": [{"start": 0, "end": 7, "text": "wreck"}]}, "code points"),
        ({"pivot": [{"start": 7, "end": 8}]}, "blank"),
        ({"conclusion_type": "opinion"}, "fact, value or policy"),
        ({"argumentative": "yes"}, "true or false"),
    ],
)
def test_a_bad_correction_says_what_is_wrong(parts, message):
    with pytest.raises(InputError, match=message):
        corrected(**parts)


def test_the_heads_give_in_numpy_what_they_gave_in_training():
    scores = scores_for(TEXT)
    at = np.arange(len(scores.words))
    justification, conclusion, pinned = at < 4, at > 5, (at > 0) & (at < 4)
    arrays = {
        "parts": np.stack([justification, conclusion, at < 0, pinned, at < 0], 1).astype("f4"),
        "property_cues": property_cues(pinned),
        "echo_cues": echo_cues(scores.words, justification, conclusion),
    }
    states = torch.tensor(scores.states)[None]
    message = torch.cat([states[:, 0], states[:, 1:].mean(1)], 1)
    with torch.no_grad():
        logits = HEADS.parts(states, message, {k: torch.tensor(v)[None] for k, v in arrays.items()})
    has_pivot, pivot = scores.pivot(justification, conclusion)
    ours = {"collective": scores.collective(pinned), "has_pivot": has_pivot, "pivot": pivot}
    for name, chances in ours.items():
        np.testing.assert_allclose(chances, logits[name][0].sigmoid(), atol=1e-4)
    kinds = scores.premise_type("conclusion", conclusion)
    np.testing.assert_allclose(kinds, logits["conclusion_type"][0], atol=1e-4)


def test_a_lone_small_word_is_no_premise():
    text = "I object"
    assert not decode(text, scores_for(text), EAGER, Corrections()).argumentative
