import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.arguments.languages import language_of
from evenhand.arguments.words import words_of


def forms(text):
    return [word.form.strip() for word in words_of(text)]


@pytest.mark.parametrize(
    "written",
    [
        "h4t3",
        "h@te",
        "h a t e",
        "h.a.t.e",
        "ha\u200bte",
        "h\u0430t\u0435",
        "ｈａｔｅ",
        "HATE",
        "h̶a̶t̶e̶",
    ],
)
def test_a_disguised_word_is_read_plainly(written):
    assert forms(f"we {written} them") == ["we", "hate", "them"]


@pytest.mark.parametrize("written", ["21st", "$5m", "covid19", "8-year-old", "3.5", "año", "1990s"])
def test_ordinary_digits_and_accents_are_kept(written):
    assert forms(written) == [written]


def test_a_hashtag_is_read_as_its_words_and_each_keeps_its_place():
    text = "😀 #NoMoreTenants2030"
    assert [text[w.start : w.end] for w in words_of(text)][1:] == [
        *("#", "No", "More", "Tenants", "2030")
    ]


def test_handles_and_links_all_read_alike():
    assert forms("@one see https://example.org/a") == forms("@other see www.example.com")


@given(st.text() | st.text("a@#$!. -1\u0301\u200b\ufe0f\n"))
def test_words_are_in_order_and_inside_the_text(text):
    edges = [edge for word in words_of(text) for edge in (word.start, word.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    assert all(word.form and word.start < word.end for word in words_of(text))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("lol nah m8 u r wrong", "en"),
        ("#CloseTheGates", "en"),
        ("Los Angeles votes on rent", "en"),
        ("Odio a mis vecinos", "es"),
        ("Ils prennent tout et ne donnent jamais rien", None),
        ("Eles não querem trabalhar, então não merecem ajuda", None),
        ("他们不想工作", None),
    ],
)
def test_the_language_is_told(text, language):
    assert language_of(words_of(text)) == language


def test_a_one_is_an_i_unless_it_stands_beside_one():
    assert forms("1iars are ki11ing it, 1diots") == ["liars", "are", "killing", "it", ",", "idiots"]
