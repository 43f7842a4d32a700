"""Lemmas, stems and inflections of folded words."""

import re
from functools import lru_cache

from evenhand.language.dictionary import inflector, lemmatizer

INFLECTED = ("NOUN", "VERB", "ADJ", "ADV")

_SOUNDS_LIKE_VOWEL = re.compile(
    r"hour|honest|hono|heir|8|1[18](?!\d)|(?!eu|one\b|once|u[^aeioun][aeiou]|uni[^mn]|unan|ukr)[aeiou]"
)


@lru_cache(maxsize=1 << 16)
def lemma(form: str, pos: str) -> str:
    known = lemmatizer().getAllLemmas(form, pos).get(pos) if pos in INFLECTED else None
    return str(known[0]) if known else form


@lru_cache(maxsize=1 << 16)
def stem(form: str) -> str:
    # The package imports thirty languages, and a short text seldom needs a stem.
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer keeps state, so workers cannot share one.
    return str(EnglishStemmer().stemWord(form))


@lru_cache(maxsize=1 << 12)
def inflections(base: str, tag: str) -> tuple[str, ...]:
    """The forms of a lemma for a Penn Treebank tag, likeliest first."""
    if tag in ("VB", "NN", "JJ", "RB") or (tag == "VBP" and base != "be"):
        return (base,)
    return tuple(inflector().getInflection(base, tag))


def article_for(word: str) -> str:
    return "an" if _SOUNDS_LIKE_VOWEL.match(word.lower().lstrip("\"'“‘($£€")) else "a"
