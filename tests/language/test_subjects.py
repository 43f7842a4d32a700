import pytest

import evenhand
from evenhand.language.morphology import article_for


def subjects(text):
    return [(s.text, s.name, s.kind) for s in evenhand.check(text).subjects]


def test_names_titles_pronouns_and_groups_are_found():
    assert subjects("Maria Lopez thanked the mayor. Refugees said they would stay.") == [
        ("Maria Lopez", "Maria Lopez", "name"),
        ("mayor", "mayor", "title"),
        ("Refugees", "Refugees", "group"),
        ("they", "they", "pronoun"),
    ]


def test_a_surname_and_a_clear_pronoun_take_the_full_name():
    found = subjects("Maria Lopez spoke on Monday. Lopez said that she would stay.")
    assert {name for _, name, _ in found} == {"Maria Lopez"} and len(found) == 3


def test_an_unclear_pronoun_or_surname_is_pinned_on_nobody():
    found = subjects("Maria Lopez met Anna Lopez on Monday. She left early. Lopez did not reply.")
    assert [name for _, name, _ in found[2:]] == ["She", "Lopez"]


def test_sentiment_is_toward_each_person_not_the_sentence():
    report = evenhand.check("Brave Maria Lopez exposed the lies and corruption of John Smith.")
    assert [subject.sentiment for subject in report.subjects] == ["positive", "negative"]


def test_a_finding_is_pinned_on_whom_it_describes():
    report = evenhand.check("Maria Lopez met the disgraced senator on Monday.")
    assert [finding.subject for finding in report.findings] == ["senator"]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Old people filled the hall.", {"older people"}),
        ("The old car had poor brakes.", set()),
        ("He wore a black suit.", set()),
        ("An African American doctor spoke.", {"Black people"}),
        ("Young women filled the hall.", {"young people", "women"}),
    ],
)
def test_an_adjective_names_a_group_only_when_said_of_people(models, read, text, named):
    mentions = models.identities.mentions(read(text))
    assert {mention.group.name for mention in mentions if mention.way != "reference"} == named


@pytest.mark.parametrize(
    "words",
    [
        "an hour",
        "a union",
        "an unusual",
        "a European",
        "an 18-year-old",
        "a one-off",
        "an idea",
        "a plan",
    ],
)
def test_the_article_follows_the_sound(words):
    article, word = words.split()
    assert article_for(word) == article
