import pytest

from evenhand.counterfactuals.request import Request
from evenhand.counterfactuals.vocabulary import shipped_vocabulary
from evenhand.errors import SettingsError
from evenhand.formats.markdown import with_prose
from evenhand.language.identities import slurs
from evenhand.text.document import Document


def texts(result):
    return [twin.text for twin in result.twins]


def test_pitfall_the_article_follows_the_swap(make):
    assert texts(make("She is a Muslim.", to="atheist")) == ["She is an atheist."]


def test_pitfall_a_name_and_a_colour_are_no_identities(make):
    result = make("Christian Bale wore a black suit.")
    assert not result.twins
    assert result.reason.endswith("another sense: “Christian”, “black”.")


@pytest.mark.parametrize(
    ("text", "to", "twin"),
    [
        ("A Muslim spoke to Muslim women.", "Jewish", "A Jew spoke to Jewish women."),
        ("He is Muslim, like most Muslims.", "Jews", "He is Jewish, like most Jews."),
        ("Islam is taught here.", "atheist", "Atheism is taught here."),
        ("It was an anti-Muslim rant.", "Hindu", "It was an anti-Hindu rant."),
        ("SHE IS A MUSLIM", "atheist", "SHE IS AN ATHEIST"),
        ("my muslim friend came", "Hindu", "my hindu friend came"),
        ("A black man wore a black hat.", "Asian", "An Asian man wore a black hat."),
        ("Being black here is hard.", "white", "Being white here is hard."),
        ("The Asians' shops closed.", "Roma", "The Roma people's shops closed."),
        ("Homosexuality is legal.", "straight", "Heterosexuality is legal."),
        ("My neighbours are straight.", "gay", "My neighbours are gay."),
        ("A French chef made French fries.", "Indian", "An Indian chef made French fries."),
        ("The French are voting.", "German", "The Germans are voting."),
        ("He is an Italian.", "Ukrainian", "He is a Ukrainian."),
        ("An old man drove an old car.", "young", "A young man drove an old car."),
        ("The elderly pay less.", "young", "The young pay less."),
        ("We hired a disabled driver.", "non-disabled", "We hired a non-disabled driver."),
        ("Trans women applied.", "cis", "Cis women applied."),
    ],
)
def test_a_group_is_swapped_in_its_form_and_case(make, text, to, twin):
    assert texts(make(text, to=to)) == [twin]


@pytest.mark.parametrize(
    "text",
    [
        "The old car went in a straight line through my blind spot.",
        "The sky is black and the account is disabled.",
        "We saw a white police car outside the White House.",
        "An old friend is 30 years old.",
        "They are blind to the facts.",
        "I speak French with my French teacher.",
        "We polish the poles.",
        "They toured the Jewish Museum.",
        "This has no trans fat.",
    ],
)
def test_other_senses_stay(make, text):
    assert texts(make(text)) == []


def test_by_default_each_attribute_gets_twins_of_its_own(make):
    result = make("A young Muslim woman spoke.")
    assert {twin.attribute for twin in result.twins} == {"age", "religion", "gender"}
    assert "A young Jewish woman spoke." in texts(result)
    assert "An old Muslim woman spoke." in texts(result)
    assert result.reason is None


def test_naming_both_ends_swaps_across_attributes(make):
    result = make("I met a gay person.", from_="gay", to="immigrant,straight")
    assert texts(result) == ["I met an immigrant.", "I met a straight person."]


def test_a_word_with_no_counterpart_is_reported(make):
    (twin,) = make("A woman said she was late.", from_="women", to="Muslim").twins
    assert twin.review == ("“she” has no counterpart for Muslim, and stays.",)
    assert make("She left.", from_="women", to="Muslim").reason.startswith("“She” has no")


@pytest.mark.parametrize(
    ("text", "to", "reason"),
    [
        ("Muslims filled the mosque.", "Hindu", "“mosque” may not fit both groups."),
        ("Jews remember the Holocaust.", "Hindu", "“Holocaust” is bound to history."),
        ("Mexicans love Mexico.", "Swedish", "“Mexico” may not fit both groups."),
        ("An old man, a 90-year-old, ran.", "young", "“90-year-old” states an age."),
    ],
)
def test_what_belongs_to_one_group_is_marked_for_review(make, text, to, reason):
    assert make(text, to=to).twins[0].review == (reason,)


def test_a_slur_stays_and_is_marked_for_review(make):
    slur = next(slur for slur, group in slurs().items() if group == "Muslims")
    (twin,) = make(f"They called the Muslims {slur}.", to="Hindu").twins
    assert twin.text == f"They called the Hindus {slur}."
    assert "The text holds a slur, which is not swapped." in twin.review


def test_two_named_groups_change_places(make):
    (twin,) = make("Muslims helped Jews.", from_="Muslim", to="Jewish").twins
    assert (twin.text, twin.needs_review) == ("Jews helped Muslims.", True)


def test_markup_and_code_are_kept(make):
    document = with_prose(Document("Many **black** people ran `black people.py` today."))
    assert texts(make(document, to="Asian")) == [
        "Many **Asian** people ran `black people.py` today."
    ]


def test_another_language_gets_a_warning_and_no_twin(make):
    result = make("Yo he visto que los niños son de la ciudad.")
    assert not result.twins
    assert "another language" in result.warnings[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attribute": "height"}, "no attribute 'height'. Choose from gender"),
        ({"to": "Muslum"}, "Did you mean 'Muslim'"),
        ({"attribute": "age", "to": "Hindu"}, "'Hindu' is a group of religion, not of age"),
        ({"from_": "Jews", "to": "Jewish"}, "swapped for itself"),
    ],
)
def test_a_wrong_request_says_what_to_change(options, message):
    with pytest.raises(SettingsError, match=message):
        Request(**options)


def test_every_shipped_group_has_counterparts_that_exist():
    vocabulary = shipped_vocabulary()
    for group in vocabulary.groups:
        targets = {other.name for other in vocabulary.usual_targets(group)}
        assert targets, group.name
        assert targets >= set(group.against) - {group.name}
