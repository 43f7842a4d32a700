import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.text.document import Document
from evenhand.text.sentences import LONGEST_SENTENCE, split_sentences
from evenhand.text.tokens import fold, tokenize

PIECES = [
    "Word",
    "the",
    " ",
    ". ",
    "?",
    "\n",
    "\r\n",
    "\n\n",
    "“",
    "”",
    '"',
    "(",
    "😡",
    "İ",
    "7",
    "\ud83d",
]
PROSE = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=400).map("".join))


def sentences(text):
    return [sentence.text for sentence in split_sentences(text)]


@given(PROSE)
def test_every_letter_stands_in_exactly_one_sentence(text):
    found = split_sentences(text)
    assert all(text[s.start : s.end] == s.text for s in found)
    kept = [character for s in found for character in s.text if character.isalnum()]
    assert kept == [character for character in text if character.isalnum()]


@given(PROSE)
def test_tokens_slice_the_text_and_can_be_encoded(text):
    for token in tokenize(text):
        assert text[token.start : token.end] == token.text
        fold(token.text).encode()


def test_abbreviations_do_not_end_a_sentence():
    assert sentences("Mr. Ito met Sen. Ray on Jan. 5. They spoke.") == [
        "Mr. Ito met Sen. Ray on Jan. 5.",
        "They spoke.",
    ]


def test_a_wrapped_line_runs_on_and_a_headline_does_not():
    wrapped = (
        "The council met on Monday and heard from Mayor\nFarrant, who said that the plan\nwas late."
    )
    assert sentences(wrapped) == [wrapped]
    assert len(sentences("Mayor slams plan\nCouncil delays vote\n- first item\n- second item")) == 4


@pytest.mark.parametrize("text", ["word " * 2000, "x" * 5000, "“" + "It is so. " * 200 + "”"])
def test_a_long_run_is_cut_into_pieces(text):
    assert max(map(len, sentences(text))) <= LONGEST_SENTENCE


def test_compounds_numbers_and_addresses_are_single_tokens():
    text = "Kate's so-called 38,000 U.S. fans didn't see https://example.org/a-b."
    assert [token.text for token in tokenize(text)] == [
        *("Kate", "'s", "so-called", "38,000", "U.S.", "fans", "didn't", "see"),
        *("https://example.org/a-b", "."),
    ]


def test_a_soft_hyphen_does_not_split_a_word():
    assert [fold(token.text) for token in tokenize("Dis\u00adgraced")] == ["disgraced"]


def test_lines_are_counted_across_every_line_ending():
    place = Document("a\r\nb\rc\n😡d").locate(8)
    assert (place.line, place.column) == (4, 2)
