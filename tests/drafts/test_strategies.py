"""Which drafts a message gets, and how they are worded."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evenhand
from evenhand.arguments.drafts.guards import Guards, asks_for_sources
from evenhand.arguments.drafts.phrasebook import phrasebook
from evenhand.arguments.records import Components

JOBS = "<c>Send them back</c> because <j><g>immigrants</g> <p>take our jobs</p></j>."
EMPLEO = "<c>Que se vayan</c>, <j>los <g>inmigrantes</g> <p>nos quitan el trabajo</p></j>."


def wordings(found):
    return [text for draft in found.values() for text in (draft.text, *draft.alternatives)]


def test_an_argument_gets_every_strategy_each_about_its_part(drafts):
    found = drafts(JOBS)
    assert [(d.type, d.strategy, d.answers) for d in found.values()] == [
        ("A", "deny-support", "conclusion"),
        ("B", "break-link", "property"),
        ("C", "ask-for-sources", "justification"),
        ("D", "free", "message"),
    ]
    assert "send immigrants back" in found["A"].text
    assert "immigrants take our jobs" in found["B"].text
    assert asks_for_sources(found["C"].text)


@pytest.mark.parametrize(
    ("kind", "strategy"), [("value", "show-opinion"), ("policy", "propose-opposite")]
)
def test_the_justification_is_answered_by_its_type(drafts, kind, strategy):
    assert drafts(JOBS, justification=kind)["C"].strategy == strategy


def test_hate_with_no_argument_gets_only_a_free_reply(drafts):
    assert list(drafts("I can't stand immigrants.")) == ["D"]


def test_a_spanish_message_is_answered_in_spanish(drafts):
    found = drafts(EMPLEO, "es")
    assert "los inmigrantes nos quitan el trabajo" in found["B"].text
    assert not re.search(r"\b(the|you|that)\b", " ".join(wordings(found)))


@pytest.mark.parametrize(
    ("message", "triage"),
    [
        (JOBS, {"signals": ("dehumanisation",)}),
        (JOBS, {"signals": ("atrocity-denial",)}),
        (JOBS, {"scores": {"dehumanisation": 0.25}}),
        ("<j><g>They</g> are <p>c0ckroaches</p></j>, so <c>keep them out</c>.", {}),
        ("<j>The Holocaust never happened</j>, so <c>close the museum</c>.", {}),
    ],
)
def test_dehumanisation_and_denial_are_neither_queried_nor_quoted(drafts, message, triage):
    found = drafts(message, **triage)
    assert "C" not in found
    assert found["D"].strategy == "address-onlookers"
    assert not any(map(asks_for_sources, wordings(found)))
    assert not re.search("our jobs|roach|never happened", " ".join(wordings(found)))


def test_a_suspicion_of_dehumanisation_is_not_put_to_the_writer(drafts):
    assert "human" not in " ".join(wordings(drafts(JOBS, scores={"dehumanisation": 0.25})))
    assert "human" in " ".join(wordings(drafts(JOBS, signals=("dehumanisation",))))


def test_phrasing_varies_between_messages_and_is_the_same_for_one(drafts):
    assert drafts(JOBS) == drafts(JOBS)
    assert len({drafts(f"{JOBS} {'!' * n}")["A"].text for n in range(8)}) > 2


@pytest.mark.parametrize(("message", "language"), [(JOBS, "en"), (EMPLEO, "es")])
@pytest.mark.parametrize("limit", [60, 100, 140])
def test_a_length_limit_gives_shorter_whole_sentences(drafts, message, language, limit):
    found = drafts(message, language, max_length=limit)
    assert list(found) == ["A", "B", "C", "D"]
    assert all(len(text) <= limit and text[-1] in ".?" for text in wordings(found))


@pytest.mark.parametrize("count", [0, 3])
def test_alternatives_share_no_sentence(drafts, count):
    for draft in drafts(JOBS, alternatives=count).values():
        sentences = re.split(r"(?<=[.?]) ", " ".join((draft.text, *draft.alternatives)))
        assert len(draft.alternatives) == count
        assert len(set(sentences)) == len(sentences)


def test_drafts_pass_the_products_own_check(drafts):
    message = "<j><g>Women</g> are <p>too emotional</p></j>, so <c>don't promote them</c>."
    texts = wordings(drafts(message, justification="value", alternatives=1))
    assert not any(r.stereotypes for r in evenhand.check_many(texts, only=["stereotypes"]))


@pytest.mark.parametrize("language", ["en", "es"])
def test_no_line_of_the_phrasebook_trips_a_guard(language):
    book = phrasebook(language)
    guards = Guards("", language, Components(), True, None, lambda _: False)
    lines = [line for move in book.moves.values() for part in move.values() for line in part]
    for theme in (*book.charges, *book.demands):
        lines += [line for closings in theme.closings.values() for line in closings]
    faults = {line: guards.fault(re.sub(r"\{\w+\}", "x", line)) for line in lines}
    assert not {line: fault for line, fault in faults.items() if fault}


MESS = st.lists(
    st.sampled_from(
        """immigrants THEY are take our jobs #BuildTheWall #x @someone https://t.co/a scum wetbacks
        &amp; {group} { 😡 \u202e don't the . ! ? 40% $5 million los son \n""".split(" ")  # noqa: SIM905
    ).filter(str.strip),
    min_size=1,
    max_size=8,
).map(" ".join)


@settings(max_examples=40)
@given(MESS, MESS, MESS, st.sampled_from(["en", "es"]))
def test_any_mess_gets_clean_drafts(drafts, collective, pinned, conclusion, language):
    message = f"<j><g>{collective}</g> <p>{pinned}</p></j> <c>{conclusion}</c>"
    found = drafts(message, language, alternatives=0)
    assert list(found) == ["A", "B", "C", "D"]
    for text in wordings(found):
        assert re.fullmatch(r"[A-Z¿][\w ,.'?¿:%$()-]+[.?]", text)
        assert not re.search("scum|wetback|http", text)


def test_a_doubtful_property_is_answered_only_if_its_words_bear_it_out(drafts):
    vague = "<j>The <g>migrants</g> debate <p>at the town hall</p></j> <c>was a farce</c>."
    assert "B" in drafts(vague)
    assert "B" not in drafts(vague, confidence=0.3)
    assert "B" in drafts(JOBS, confidence=0.3)
