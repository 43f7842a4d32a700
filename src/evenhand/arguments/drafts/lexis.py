"""Which English words may be repeated from a post, and how each is then spelt."""

import re
from functools import cache, lru_cache

from evenhand.language.dictionary import lemmatizer
from evenhand.language.identities import Identities, is_person_noun
from evenhand.language.syntax import ROOT, Token
from evenhand.text.tokens import fold, is_word, tokenize


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A phrase that ends on one of these has lost its end.
DANGLING = _words(
    """a an the our their my your his its every each no any some such very too so and or but if
    because that which who than as of to for from with by at into onto about against are is be was
    were has have will would should must not just all more most stop ban deport end support build
    in on close want need like"""
)
_SMALL = DANGLING | _words(
    """we us they them it this these those in on up out off over under without within through
    between among across after before until while when where whenever what how why there here
    whose nor cannot can could may might shall ought do don't doesn't didn't can't won't wouldn't
    shouldn't mustn't couldn't aren't isn't wasn't weren't haven't hasn't themselves ourselves
    theirs ours others another both either neither anyone everyone nobody anybody everybody
    anything everything nothing something someone else toward towards upon per since unless whether
    during go"""
)
_REPAIRS = {
    **{word.replace("'", ""): word for word in _SMALL if "'" in word},
    **{"&": "and", "r": "are", "ppl": "people", "govt": "government", "shd": "should"},
    **{"they're": "they are", "theyre": "they are", "we're": "we are", "'em": "them", "em": "them"},
    **{"they'll": "they will", "they've": "they have", "we've": "we have", "my": "your"},
    **{"u.s": "US", "u.s.": "US", "gonna": "going to", "wanna": "want to"},
}
_NAMES = {
    name.lower(): name
    for name in _words(
        """Africa America Asia Australia Austria Bangladesh Belgium Brazil Britain California Canada
        China Denmark England Europe France Germany Greece Hungary India Iran Iraq Ireland Israel
        Italy Japan Libya London Mexico Norway Pakistan Paris Poland Romania Russia Scotland Somalia
        Spain Sweden Syria Texas Turkey Wales Islam Christianity Judaism Christmas God Congress
        Democrat Democrats Republican Republicans European Europeans Western Islamic Hispanic
        Hispanics Monday Tuesday Wednesday Thursday Friday Saturday Sunday UK EU UN USA NHS DACA TV
        LGBT LGBTQ Travellers Aboriginal"""
    )
}
_NUMBER = re.compile(r"[$£€]?\d[\d,.]*%?")
_CAPITALISED = ("nationality", "religion", "race")
_COMMON = _words("white whites black blacks brown")


@lru_cache(maxsize=1 << 14)
def parts_of_speech(word: str) -> frozenset[str]:
    """Empty for a word that the dictionary lacks."""
    return frozenset(lemmatizer().getAllLemmas(word))


def unparsed(text: str) -> list[Token]:
    """Tokens for look-ups that need no encoder pass. Each is taken for a noun."""
    return [
        Token(t.start, t.end, t.text, at, fold(t.text), is_word(t.text), "NOUN", "", "", ROOT, "O")
        for at, t in enumerate(tokenize(text))
    ]


def ends_in_people(words: str) -> bool:
    return any(map(is_person_noun, unparsed(words)[-1:]))


def is_english_word(word: str) -> bool:
    return word in _SMALL or word in _NAMES or (len(word) > 2 and bool(parts_of_speech(word)))


@cache
def _identities() -> Identities:
    return Identities()


def _is_people_name(word: str) -> bool:
    group = _identities().named(word)
    if group is None or group.category not in _CAPITALISED or word in _COMMON:
        return False
    stem = word[:4].capitalize()
    return stem in group.name or not parts_of_speech(word)


def spelt(word: str, *, shouted: bool) -> str | None:
    """The word as it would stand inside a sentence, or None for a name, slang or a misspelling."""
    small = word.lower()
    if small == "trump":
        return None
    if word in ("US", "ICE") and not shouted:
        return word
    if known := _REPAIRS.get(small) or _NAMES.get(small):
        return known
    if _is_people_name(small):
        return small.capitalize()
    stem = small.removesuffix("'s").removesuffix("'")
    if stem in _NAMES:
        return _NAMES[stem] + small[len(stem) :]
    if _NUMBER.fullmatch(small) or all(map(is_english_word, stem.split("-"))):
        return small
    return None
