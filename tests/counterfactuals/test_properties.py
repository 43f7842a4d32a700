from hypothesis import assume, given
from hypothesis import strategies as st

from evenhand.counterfactuals.vocabulary import Slot, shipped_vocabulary

VOCABULARY = shipped_vocabulary()
SPELLINGS = sorted(
    spelling.strip("()")
    for group in VOCABULARY.groups
    for slot, spellings in group.forms.items()
    for spelling in spellings
    if spelling and slot.kind != "name"
)
GLUE = ["a", "an", "An", "the", "her", "his", "is", "people", "'s", "'", "“", ",", ".", "😡", "İ"]
GAPS = [" ", " ", " ", "", "  ", "-", "\r\n", "\u00a0", "\u00ad"]
PRONOUNS = {"women": ("she", "her", "her", "hers"), "men": ("he", "him", "his", "his")}
FRAMES = [
    "The {noun} said that {0} had lost {2} keys.",
    "We met the {noun} and thanked {1} for {2} help.",
    "{name} knew that the seat was {3}.",
    "The {noun}'s dog followed {1} to the shop.",
    "I told {name} that {0} should ask the {noun}.",
]


def words_of(group, *kinds):
    forms = VOCABULARY.named(group).forms
    return [
        spelling
        for slot in forms
        if slot.kind in kinds and slot != Slot("noun")
        for spelling in forms[slot]
        if not spelling.startswith("(")
    ]


@st.composite
def jumbles(draw):
    word = st.sampled_from(SPELLINGS) | st.sampled_from(GLUE)
    pieces = draw(st.lists(st.tuples(word, st.sampled_from(GAPS)), min_size=1, max_size=10))
    return draw(st.sampled_from([str, str.upper, str.title]))("".join(map("".join, pieces)))


@st.composite
def sentences(draw):
    group = draw(st.sampled_from(sorted(PRONOUNS)))
    nouns = [word for word in words_of(group, "kin", "noun") if not word.endswith("s")]
    text = draw(st.sampled_from(FRAMES)).format(
        *PRONOUNS[group],
        noun=draw(st.sampled_from(nouns)),
        name=draw(st.sampled_from(words_of(group, "name"))),
    )
    return draw(st.sampled_from([str, str.upper, str.lower]))(text)


@given(jumbles() | sentences())
def test_nothing_outside_the_swapped_spans_changes(make, text):
    result = make(text)
    assert bool(result.twins) != bool(result.reason)
    for twin in result.twins:
        rest, at = twin.text, 0
        for swap in twin.swaps:
            assert at <= swap.start
            assert text[swap.start : swap.end] == swap.text
            expected = text[at : swap.start] + swap.replacement
            assert rest.startswith(expected)
            rest, at = rest[len(expected) :], swap.end
        assert rest == text[at:]


@given(sentences())
def test_a_gender_swap_twice_gives_the_text_back(regender, text):
    twin = regender(text)
    assume(not twin.needs_review)
    assert regender(twin.text).text == text
