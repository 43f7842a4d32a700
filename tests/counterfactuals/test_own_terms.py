import pytest

from evenhand.api_twins import twins, twins_many
from evenhand.errors import InputError


def test_a_file_adds_a_group_to_an_attribute(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("Attribute;Group;Adjective;Singular;Plural\nreligion;Jain;Jain;Jain;Jains\n")
    assert twins("Jains met a Jain.", to="Jewish", terms=path).twins[0].text == "Jews met a Jew."
    assert twins("An atheist sang.", to="Jain", terms=path).twins[0].text == "A Jain sang."


def test_rows_of_words_make_an_attribute():
    terms = [{"attribute": "diet", "vegans": "vegan", "omnivores": "omnivore"}]
    (twin,) = twins("I am a vegan.", attribute="diet", terms=terms).twins
    assert (twin.text, twin.from_, twin.to) == ("I am an omnivore.", "vegans", "omnivores")


def test_own_words_overrule_the_shipped_ones():
    (twin,) = twins("A guy lost his hat.", terms=[{"female": "girl", "male": "guy"}]).twins
    assert twin.text == "A girl lost her hat."


def test_a_swapped_object_needs_no_review():
    terms = [{"Muslim": "mosque", "Christian": "church"}]
    (twin,) = twins("Muslims built a mosque.", to="Christian", terms=terms).twins
    assert (twin.text, twin.review) == ("Christians built a church.", ())


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"cats": "cat", "dogs": ""}, "row 1 has no word to swap 'cat' for"),
        ({"group": "elves", "plural": "elves"}, "row 1: 'elves' is the only group of 'custom'"),
        ({"group": "elves", "plurals": "elves"}, "row 1 has a column 'plurals'"),
        ({"group": "elves"}, "row 1 needs a group and one of"),
        ({"attribute": "age", "group": "Sikh", "plural": "x"}, "is a group of 'religion'"),
        ("elves", "row 1 is not a mapping"),
    ],
)
def test_a_bad_row_is_named(row, message):
    with pytest.raises(InputError, match=message):
        twins("She left.", terms=[row])


def test_many_texts_are_read_lazily_and_in_order():
    def endless():
        while True:
            yield from ("She left.", "It rained.")

    results = twins_many(endless())
    first, second = next(results), next(results)
    results.close()
    assert (first.id, first.twins[0].text, second.id, second.twins) == ("1", "He left.", "2", ())
