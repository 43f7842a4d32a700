import pytest

import evenhand
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.wording.edits import edit_for


def apply(text, edit):
    return text[: edit.start] + edit.replacement + text[edit.end :]


@pytest.fixture
def reworded(models, read):
    """The first rewording of a phrase, whether or not the tagger would flag it."""

    def reworded(text, words, british=False):
        passage, reading, start = Passage(Document(text)), read(text), text.index(words)
        phrase = reading.within(passage.span(start, start + len(words)))
        wordings = models.wording.plainer.wordings(reading, phrase, british=british)
        edits = filter(None, (edit_for(passage, reading, phrase, wording) for wording in wordings))
        return next((apply(text, edit) for edit in edits), None)

    return reworded


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("She claims that it works.", "claims", "She says that it works."),
        ("They were slamming the plan.", "slamming", "They were criticizing the plan."),
        ("He lashed out at the press.", "lashed out at", "He criticized the press."),
        ("Both regimes signed it.", "regimes", "Both governments signed it."),
        ("He signed an outrageous deal.", "outrageous", "He signed a deal."),
        ("She spent a staggering £38,000 on it.", "staggering", "She spent £38,000 on it."),
        ("Sadly, the vote was delayed.", "Sadly", "The vote was delayed."),
        ("He backed the dreadful, costly plan.", "dreadful", "He backed the costly plan."),
        ("The vote was, of course, delayed.", "of course", "The vote was delayed."),
        ("He backed the utterly dreadful plan.", "utterly dreadful", "He backed the plan."),
    ],
)
def test_a_rewording_fits_its_sentence(reworded, text, words, expected):
    assert reworded(text, words) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("He claimed to be a doctor.", "claimed"),
        ("The group claimed responsibility.", "claimed"),
        ("It is not utterly wrong.", "utterly"),
        ("He backed a very dreadful plan.", "dreadful"),
        ("He backed a dreadful and costly plan.", "dreadful"),
        ("It was a dreadful idea.", "dreadful"),
        ("They behaved shamefully.", "shamefully"),
    ],
)
def test_nothing_is_offered_rather_than_something_wrong(reworded, text, words):
    assert reworded(text, words) is None


def test_an_adverb_is_not_left_without_its_adjective(reworded):
    result = reworded("He made some pretty outrageous remarks.", "pretty outrageous")
    assert result not in ("He made some fairly remarks.", "He made some pretty remarks.")


def test_british_text_gets_british_spelling(reworded):
    assert reworded("MPs slammed the plan.", "slammed", british=True) == "MPs criticised the plan."


def test_each_suggestion_applied_is_not_flagged_in_turn():
    text = "He claimed the regime fell."
    offered = [(f, s) for f in evenhand.check(text).findings for s in f.suggestions]
    assert {"said", "government"} <= {suggestion for _, suggestion in offered}
    for finding, suggestion in offered:
        again = evenhand.check(text[: finding.start] + suggestion + text[finding.end :])
        assert suggestion not in [f.text for f in again.findings]


def test_a_change_beyond_the_span_is_an_edit_and_not_a_suggestion():
    text = "The club signed an outrageous deal on Monday."
    (finding,) = evenhand.check(text).findings
    assert "" not in finding.suggestions
    assert apply(text, finding.edits[0]) == "The club signed a deal on Monday."


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("The alleged fraudster left the country.", "alleged"),
        ("In court he admitted that he took the money.", "admitted"),
    ],
)
def test_a_legal_term_is_protected(read, text, word):
    from evenhand.wording.plainer import is_protected

    reading = read(text)
    assert is_protected(reading, [token for token in reading.tokens if token.text == word])
    findings = evenhand.check(text, sensitivity="high").findings
    assert not any(word in edit.text for finding in findings for edit in finding.edits)


def test_suggestions_that_were_not_asked_for_are_null():
    (finding,) = evenhand.check("Critics slammed the plan.", suggestions=False).findings
    assert finding.suggestions is None
