import pytest

from evenhand.text.document import Document
from evenhand.text.passage import Passage


def is_quoted(text):
    passage, start = Passage(Document(text)), text.index("WORD")
    return passage.is_quoted(passage.span(start, start + 4))


@pytest.mark.parametrize(
    "text",
    [
        "“The chairman is WORD,” the witness said.",
        '"It is over. He is WORD," she said.',
        "She said: 'It isn't just WORD, it's wrong.'",
        "‘The players’ conduct was WORD,’ he said.",
        "He called them 'WORD fools' on Monday.",
        "“The first paragraph is WORD.\n\n“The second one ends,” he said.",
        'That is simply WORD," he said.',
        "He said «it is WORD» twice.",
        "> A quoted line is WORD.\n\nThe reply.",
        'He said, "They called it "fine" and WORD too."',
    ],
)
def test_quoted(text):
    assert is_quoted(text)


@pytest.mark.parametrize(
    "text",
    [
        "In the '90s the WORD chairman was called 'Boss'.",
        "“Fine,” the WORD chairman said. “Go.”",
        '"Fine," the WORD chairman said. "Go."',
        'The WORD 12" record sold well.',
        "The players' WORD coach met the fans' leader.",
        "“An unclosed quotation ends here.\n\nThe WORD chairman left.",
        "It's the WORD chairman's car.",
    ],
)
def test_not_quoted(text):
    assert not is_quoted(text)
