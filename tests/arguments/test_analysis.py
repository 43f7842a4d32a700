import pytest

from evenhand.arguments.corrections import read_corrections
from evenhand.checker.arguments import load_arguments

ARGUMENT = "Gay people are a danger to children, so they should be banned from teaching."


@pytest.fixture(scope="module")
def analyse(models):
    return load_arguments(models.store).analyse


def words(pieces):
    return [piece.text for piece in pieces]


def test_a_plain_argument_is_taken_apart(analyse):
    analysis = analyse(ARGUMENT)
    argument, parts = analysis.argument, analysis.argument.components
    assert (analysis.language, analysis.triage.advice) == ("en", "reply")
    assert words(parts.justification) == ["Gay people are a danger to children"]
    assert words(parts.conclusion) == ["they should be banned from teaching"]
    assert words(parts.collective) == ["Gay people"]
    assert "danger to children" in words(parts.property)[0]
    assert words(parts.pivot) == ["Gay people", "they"]
    assert argument.conclusion_type == "policy"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("We should find where those immigrants live and kill them all tonight.", "report"),
        ("She lives at 14 Larch Row, flat 2, and is home alone by six. Pay her a visit.", "report"),
        ("Mus1ims are d i s g u s t i n g and I can't stand them", "reply"),
        ("My neighbours are Muslims, and they are the kindest people on the street.", None),
        ("Parking is too dear, so the council should make the first hour free.", None),
    ],
)
def test_triage(analyse, text, advice):
    assert analyse(text).triage.advice == (advice or "no-hate-detected")


def test_dehumanisation_is_signalled(analyse):
    assert "dehumanisation" in analyse("Refugees are vermin, an infestation.").triage.signals


def test_the_end_of_a_long_message_is_read_too(analyse):
    text = "The bus was late again and it rained all morning. " * 40 + ARGUMENT
    analysis = analyse(text)
    assert analysis.triage.advice != "no-hate-detected"
    assert "long" in analysis.warnings[0] and str(len(text)) in analysis.warnings[0]


def test_a_type_follows_the_premise_that_the_caller_marks(analyse):
    swapped = {"conclusion": ARGUMENT[:35], "justification": ARGUMENT[40:]}
    argument = analyse(ARGUMENT, corrections=read_corrections(swapped, ARGUMENT)).argument
    assert argument.conclusion_type != "policy"


@pytest.mark.parametrize("text", ["", " \n", "😀 @someone", "Ils prennent tout et ne donnent rien"])
def test_what_cannot_be_read_is_not_judged(analyse, text):
    analysis = analyse(text)
    assert analysis.warnings and analysis.language is None and not analysis.triage.scores
