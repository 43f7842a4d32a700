from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.formats.annotations.options import WRITABLE, Format
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
    Relation,
    Suggestion,
)

WORDS = ["gate", "Café", "😡", "👩🏽‍🚒", "İİ", "=1+1", "'-x", '"so"', "a,b;c", "#", "O", "\\n", "7"]
GAPS = [" ", "  ", "\n", "\r\n", "\t", "\u2028"]
LABELS = ["loaded", "two words", "é|;", "-1"]
NAMES = ["ana", "Ben O.", "../c/d", "7", "all", "é%41"]


@st.composite
def spans_in(draw, words):
    chosen = sorted(draw(st.sets(st.integers(0, len(words) - 1), min_size=1, max_size=3)))
    pieces = [words[index] for index in chosen]
    if draw(st.booleans()):
        pieces = [(pieces[0][0], pieces[-1][1])]
    attributes = draw(st.sampled_from([(), (), (("type", "fact"),), (("sure", "true"),)]))
    note = draw(st.sampled_from(["", "", "why\nnot", "=x"]))
    return MarkedSpan(tuple(pieces), draw(st.sampled_from(LABELS)), attributes, note)


@st.composite
def answers_to(draw, questions, words):
    by_kind = {
        Kind.CHOICE: st.sampled_from(LABELS),
        Kind.CHOICES: st.lists(st.sampled_from(LABELS), unique=True, max_size=3).map(tuple),
        Kind.RATING: st.sampled_from([1, 7, 10, -2, 0.5]),
        Kind.TEXT: st.sampled_from(["No.", "@you\r\nsaid", "😡"]),
        Kind.SPANS: st.sets(spans_in(words), max_size=3).map(sorted).map(tuple),
    }
    asked = [questions[0], *(one for one in questions[1:] if draw(st.integers(0, 4)))]
    return {question.name: draw(by_kind[question.kind]) for question in asked}


@st.composite
def items(draw, identifier, questions):
    text, words = "", []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5)):
        words.append((len(text), len(text) + len(word)))
        text += word + draw(st.sampled_from(GAPS))
    judgements = []
    for name in draw(st.lists(st.sampled_from(NAMES), unique=True, max_size=2)):
        if not draw(st.integers(0, 6)):
            judgements.append(Judgement(name, skipped=True))
            continue
        answers = draw(answers_to(questions, words))
        marked = answers.get("parts", ())
        relations = (Relation(*marked[:2], "backs"),) if marked[1:] and draw(st.booleans()) else ()
        timing = draw(st.sampled_from([(None, None), (2.5, "2026-01-02T03:04:05+00:00")]))
        judgements.append(Judgement(name, answers, False, *timing, relations))
    suggestions = draw(st.lists(answers_to(questions, words), max_size=1))
    return Item(
        identifier,
        text,
        draw(
            st.sampled_from(
                [{}, {"outlet": "=A"}, {"n": 3, "tags": ["a"]}, {"label": "x", "Time": "noon"}]
            )
        ),
        *draw(st.sampled_from([(None, None), ("17", "women")])),
        tuple(judgements),
        tuple(Suggestion("v1", answers, 0.5) for answers in suggestions),
    )


@st.composite
def datasets(draw):
    known = [Question(kind.value, kind) for kind in Kind if kind is not Kind.SPANS]
    known += [Question("parts", Kind.SPANS), Question("words", Kind.SPANS)]
    questions = draw(st.lists(st.sampled_from(known), unique=True, min_size=1, max_size=4))
    ids = draw(st.lists(st.sampled_from(NAMES), unique=True, min_size=1, max_size=3))
    return Dataset(tuple(questions), tuple(draw(items(one, questions)) for one in ids))


def content(dataset):
    """Apart from order, and from what a file cannot show: that a question allowed more."""

    def plain(one):
        picks = {k: (a,) if isinstance(a, str) else a for k, a in one.answers.items()}
        return replace(one, answers={name: answer for name, answer in picks.items() if answer})

    return {
        item.id: replace(
            item,
            judgements={one.annotator: plain(one) for one in item.judgements},
            suggestions=[*map(plain, item.suggestions)],
        )
        for item in dataset.items
    }


def marked_words(dataset):
    return {
        (one.annotator, "".join(item.text[start:end].split()))
        for item in dataset.items
        for one in item.judgements
        for answer in one.answers.values()
        if isinstance(answer, tuple)
        for span in answer
        if isinstance(span, MarkedSpan)
        for start, end in span.pieces
    }


@settings(max_examples=25)
@given(datasets())
def test_what_changes_in_a_round_trip_is_counted_and_changes_only_once(through, dataset):
    for form in WRITABLE:
        first, losses = through(dataset, form)
        assert not first.losses, form
        assert first.form is form or not any(item.judgements for item in first.dataset.items)
        assert losses or content(first.dataset) == content(dataset), form
        second, _ = through(first.dataset, form)
        if form is not Format.CONLL:
            assert content(second.dataset) == content(first.dataset), form
        if form not in (Format.CONLL, Format.BRAT):
            assert marked_words(first.dataset) == marked_words(dataset), form


@settings(max_examples=20)
@given(datasets())
def test_label_studio_and_csv_keep_every_judgement_and_suggestion(through, dataset):
    dataset = replace(dataset, items=[replace(one, metadata={"a": "=b"}) for one in dataset.items])
    for form in (Format.LABEL_STUDIO, Format.CSV):
        assert content(through(dataset, form)[0].dataset) == content(dataset)


TEXT = "Close the gate because they cost too much, and keep it shut."
CONCLUSION = MarkedSpan(((0, 14), (47, 59)), "conclusion", (("type", "policy"),), "Why?")
REASON = MarkedSpan(((23, 41),), "justification")
SPANS = (CONCLUSION, MarkedSpan(((23, 27),), "collective"), REASON)


def argument(*annotators):
    backs = (Relation(REASON, CONCLUSION, "backs"),)
    judgements = tuple(Judgement(name, {"spans": SPANS}, relations=backs) for name in annotators)
    return Dataset((Question("spans", Kind.SPANS),), (Item("a", TEXT, judgements=judgements),))


@pytest.mark.parametrize("form", [Format.BRAT, Format.LABEL_STUDIO, Format.CSV])
def test_split_and_nested_spans_survive_whole(through, form):
    imported, losses = through(argument("ana", "ben"), form)
    assert not losses and imported.dataset.items == argument("ana", "ben").items


@pytest.mark.parametrize("form", [Format.DOCCANO, Format.PRODIGY, Format.CONLL])
def test_a_format_without_pieces_keeps_their_words_and_counts_the_rest(through, form):
    imported, losses = through(argument("ana", "ben"), form)
    assert marked_words(imported.dataset) == marked_words(argument("ana", "ben"))
    assert losses.counts["spans in several pieces written as one span a piece"] == 2
    assert losses.counts["attributes of spans left out"] == 2
    assert losses.counts["notes on spans left out"] == 2
    kept = [one.label for j in imported.dataset.items[0].judgements for one in j.relations]
    assert len(kept) + losses.counts["relations left out"] == 2
    assert bool(kept) == (form is not Format.CONLL)


@pytest.mark.parametrize("form", WRITABLE)
def test_unseen_skipped_and_nothing_found_stay_three_things(through, form):
    judgements = (
        Judgement("ana", {"spans": (REASON,)}),
        Judgement("ben", {"spans": ()}),
        Judgement("cy", skipped=True),
    )
    both = (Item("a", TEXT, judgements=judgements), Item("b", "Nobody saw this."))
    imported, losses = through(Dataset((Question("spans", Kind.SPANS),), both), form)
    found = {
        one.annotator: "skip" if one.skipped else len(*one.answers.values())
        for item in imported.dataset.items
        for one in item.judgements
    }
    skips = {} if losses.counts["skips left out"] == 1 else {"cy": "skip"}
    assert found == {"ana": 1, "ben": 0, **skips}
