"""A draft that is checked piece by piece gets the notes of a whole check."""

import random

import pytest

from evenhand.formats.markdown import with_prose
from evenhand.text.document import Document
from evenhand.workbench import checking
from evenhand.workbench.reading.notes import notes_of
from evenhand.workbench.reading.rechecking import Memory, memory_of

LOADED = "The disgraced chairman slammed the plan."
PLAIN = "The council met on Tuesday."


@pytest.fixture(scope="module")
def checker():
    return checking.checker_for(checking.options_for(only=["wording", "stereotypes"]))


@pytest.fixture
def recheck(checker):
    """Checks the next version of one draft, and holds the result to that of a whole check."""
    memory = Memory()

    def recheck(text, *, markdown=False):
        document = with_prose(Document(text)) if markdown else Document(text)
        done = memory.recheck(checker, document, seconds=600)
        assert notes_of(done.report) == notes_of(checker.check(document))
        return done

    return recheck


def test_only_the_changed_sentence_is_read_again(recheck):
    assert recheck(f"{PLAIN} {LOADED} It rained all day.").read == 3
    done = recheck(f"😡 The council met late on Tuesday. {LOADED} It rained all day.")
    assert done.read == 1
    assert done.report.findings
    assert all(done.report.text[f.start : f.end] == f.text for f in done.report.findings)


def test_moving_a_sentence_or_undoing_an_edit_reads_nothing(recheck):
    recheck(f"{PLAIN} {LOADED}")
    assert recheck(f"{LOADED}\r\n\r\n{PLAIN}").read == 0
    assert recheck(PLAIN).read == 0
    assert recheck(f"{PLAIN} {LOADED}").read == 0


def test_a_quotation_opened_in_an_earlier_sentence_reaches_an_unchanged_one(recheck):
    def quoted(text):
        return {finding.quoted for finding in recheck(text).report.findings}

    assert quoted(f"She said: We waited. {LOADED}") == {False}
    assert quoted(f'She said: "We waited. {LOADED}') == {True}
    assert quoted(f'She said: "We waited." {LOADED}') == {False}


def test_a_stereotype_follows_the_sentence_before(recheck):
    ending = "They are too emotional to be good leaders."
    about_women = recheck(f"Women joined the board. {ending}").report.stereotypes
    assert [one.group for one in about_women] == ["women"]
    assert recheck(f"{PLAIN} {ending}").report.stereotypes != about_women


def test_a_pronoun_takes_a_name_that_was_changed_elsewhere(recheck):
    for name in ("Anna Reddle", "Maria Varrow"):
        report = recheck(f"{name} spoke on Monday. She slammed the absurd plan.").report
        assert name in {finding.subject for finding in report.findings}


def test_markup_around_an_unchanged_sentence_counts(recheck):
    assert recheck(f"{PLAIN}\n\n{LOADED}", markdown=True).report.findings
    assert not recheck(f"{PLAIN}\n\n```\n{LOADED}\n```", markdown=True).report.findings


def test_random_edits_give_the_notes_of_a_whole_check(recheck):
    chance = random.Random(3)
    pieces = [LOADED, "Why do women lose?", "They are too emotional.", '"', "“", "”", "\n\n", "😡"]
    pieces += ["> ", "He claimed the colour was absurd.", 'The "experts" agreed today.']
    draft = chance.choices(pieces, k=4)
    for _ in range(15):
        draft[chance.randrange(4)] = chance.choice(pieces)
        recheck(" ".join(draft))


def test_a_long_draft_is_answered_in_turns_starting_at_the_caret(checker):
    memory = Memory()
    text = " ".join(f"The council met on day {day}." for day in range(12))
    turns = [memory.recheck(checker, Document(text), near=len(text), seconds=0)]
    assert turns[0].pending
    assert turns[0].report.sentences[-1].end == len(text)
    while turns[-1].pending:
        turns.append(memory.recheck(checker, Document(text), seconds=0))
    assert sum(turn.read for turn in turns) == len(turns[-1].report.sentences) == 12


def test_drafts_that_are_not_in_use_are_forgotten():
    used, unused = memory_of("used"), memory_of("unused")
    for number in range(100):
        memory_of(number)
        assert memory_of("used") is used
    assert memory_of("unused") is not unused
