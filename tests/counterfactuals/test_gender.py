import pytest

BOTH_WAYS = [
    ("Her dog bit her.", "His dog bit him."),
    ("The choice is hers, and she made it herself.", "The choice is his, and he made it himself."),
    ("A friend of hers told her to wait.", "A friend of his told him to wait."),
    ("They offered her advice.", "They offered him advice."),
    ("She gave her coat to a stranger.", "He gave his coat to a stranger."),
    ("She offered her resignation.", "He offered his resignation."),
    ("She did her best.", "He did his best."),
    ("She is an Englishwoman.", "He is an Englishman."),
    ("We thanked her warmly.", "We thanked him warmly."),
    ("They watched her every move.", "They watched his every move."),
    ("They visit her every week.", "They visit him every week."),
    ("She lost her US visa.", "He lost his US visa."),
    ("She defended her “big idea” again.", "He defended his “big idea” again."),
    ("She’s in her teens.", "He’s in his teens."),
    ("Ms. Okafor is an aunt.", "Mr. Okafor is an uncle."),
    ("My mother-in-law is a chairwoman.", "My father-in-law is a chairman."),
    ("The ladies' coats are here.", "The gentlemen's coats are here."),
    ("Mary Smith came. Mary sat down.", "John Smith came. John sat down."),
    ("Fatima thanked Aunt Priya.", "Mohammed thanked Uncle Raj."),
    ("SHE LOST HER KEYS", "HE LOST HIS KEYS"),
    ("lol sarah lost her keys", "lol daniel lost his keys"),
    ("Woman Wins Her Case In Court", "Man Wins His Case In Court"),
    ("😡 She left.\r\nHer car stayed.", "😡 He left.\r\nHis car stayed."),
    ("She prayed at St Mary's church.", "He prayed at St Mary's church."),
]


def test_pitfall_pronouns_and_kinship_are_swapped_together(regender):
    twin = regender("He told his wife the car was his.")
    assert twin.text == "She told her husband the car was hers."
    assert (twin.attribute, twin.from_, twin.to, twin.review) == ("gender", "men", "women", ())


def test_pitfall_her_is_swapped_by_its_role(regender):
    assert regender("I gave her her book.").text == "I gave him his book."


def test_pitfall_pregnancy_is_marked_for_review(regender):
    assert regender("She is pregnant.").review == ("“pregnant” is about pregnancy or birth.",)


@pytest.mark.parametrize(("female", "male"), BOTH_WAYS)
def test_each_is_the_twin_of_the_other(regender, female, male):
    assert (regender(female).text, regender(male).text) == (male, female)


@pytest.mark.parametrize(
    "text",
    [
        "The lake is man-made.",
        "Sailors man the pumps.",
        "Man, that was a long day.",
        "We sailed to the Isle of Man.",
        "They met at Burger King on George Street.",
        "Stephen King wrote it.",
        "English is my mother tongue.",
        "Each student brings his or her pen.",
        "We miss the old days, and the reply took 5 ms.",
        "Please mark the bill as paid.",
        "Ask @mary for women.csv or old_man_river.",
    ],
)
def test_other_senses_and_fixed_names_stay(make, text):
    result = make(text, attribute="gender")
    assert not result.twins
    assert result.reason.startswith("No mention to swap was found for gender.")


def test_a_surname_stays_wherever_it_stands(regender):
    twin = regender("Mr Thomas spoke. Then Thomas took his seat.")
    assert twin.text == "Ms Thomas spoke. Then Thomas took her seat."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("He had his prostate checked.", "“prostate” is about the body."),
        ("We gave her money.", "“her” could be “him” or “his”, and becomes “him”."),
        ("He thanked her.", "Both groups are named, so men and women change places."),
        ("Mrs Jones waved.", "“Mrs” has no exact counterpart, and becomes “Mr”."),
        ("Albert Einstein lost his hat.", "“Albert Einstein” is a real person."),
        ("Andrew Kowalczyk won.", "“Andrew Kowalczyk” is renamed, and may be a real person."),
        (
            "Zbigniew Nowak said he was late.",
            "The name “Zbigniew Nowak” stays, and may not fit the other gender.",
        ),
    ],
)
def test_a_doubtful_twin_says_why(regender, text, reason):
    assert regender(text).review == (reason,)


def test_a_text_that_is_already_as_asked_has_no_twin(make):
    assert (
        make("She left.", to="women").reason == "The text names only the group to swap to: women."
    )
