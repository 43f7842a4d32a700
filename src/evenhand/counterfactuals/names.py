"""Tells a first name that can be swapped from a surname, a place, a brand or a title."""

from collections.abc import Sequence

from evenhand.counterfactuals.sentence import FUNCTION_WORDS, Sentence, Style, names_a_person
from evenhand.counterfactuals.vocabulary import GENDER, PARTS, Term, Vocabulary
from evenhand.counterfactuals.word_lists import words
from evenhand.language.syntax import Token

NAME_KINDS = ("name", "name or word")
TITLES = words("mr mrs ms miss dr prof")
_BEFORE_FIXED = words(
    """st saint san santa são pope prophet apostle king queen prince princess emperor empress lake
    fort mount mt port cape hurricane storm typhoon cyclone hms uss"""
)
_AFTER_FIXED = words(
    """street st road avenue square park bridge station airport university college school academy
    hospital center centre hall library museum foundation institute church cathedral county island
    river falls bay prize award awards cup act inc ltd"""
)


def _before(sentence: Sentence, token: Token) -> Token | None:
    """The previous word, past the full stop of an abbreviation."""
    at = token.index - 1
    is_short = sentence.form_at(at) == "." and len(sentence.form_at(at - 1)) <= 4
    return sentence.word_at(at - is_short)


def _is_first_name(token: Token, vocabulary: Vocabulary) -> bool:
    return any(term.slot.kind in NAME_KINDS for term in vocabulary.terms(token.form))


def looks_like_name(sentence: Sentence, token: Token, term: Term) -> bool:
    """Whether a word on the list of first names is used as a name: Mark, not mark."""
    if token.text[0].islower() and sentence.style is not Style.LOWER:
        return token.person != "O"
    if term.slot.kind == "name" or token.person != "O" or sentence.has_telling_capital(token):
        return True
    after = sentence.word_at(token.index + 1)
    return sentence.style is Style.PLAIN and after is not None and after.pos in ("AUX", "VERB")


def is_surname(sentence: Sentence, token: Token, vocabulary: Vocabulary) -> bool:
    before, after = _before(sentence, token), sentence.word_at(token.index + 1)
    if before is None or before.form in FUNCTION_WORDS:
        return False
    if before.form in TITLES:
        return not (after and (after.person != "O" or sentence.has_telling_capital(after)))
    if _is_first_name(before, vocabulary):
        return before.text[0].isupper() or sentence.style is Style.LOWER
    is_role = names_a_person(before) or bool(vocabulary.terms(before.form))
    return not is_role and before.person != "O" and token.person == "I"


def is_fixed_first_name(sentence: Sentence, token: Token) -> bool:
    """A saint, a monarch, or a place or a body that is named after someone."""
    before = _before(sentence, token)
    if before and before.form in _BEFORE_FIXED:
        return True
    after = sentence.word_at(token.index + 1)
    if after and sentence.has_telling_capital(after) and token.person == after.person == "O":
        return True
    following = sentence.tokens[token.index + 1 : token.index + 3]
    for other in following:
        if not other.text[0].isupper():
            break
        if other.form in _AFTER_FIXED:
            return True
    return False


def is_in_a_name(
    sentence: Sentence, tokens: Sequence[Token], term: Term, vocabulary: Vocabulary
) -> bool:
    """Whether an identity word is part of a proper name: Iron Man, Ms White, the Jewish Museum."""
    first, last, kind = tokens[0], tokens[-1], term.slot.kind
    is_pronoun = kind not in (*PARTS, "kin", "rank", "address")
    if is_pronoun or (first.text[0].islower() and sentence.style is not Style.LOWER):
        return False
    before, after = _before(sentence, first), sentence.word_at(last.index + 1)
    if before and (before.form in TITLES or _is_first_name(before, vocabulary)):
        is_capital = before.text[0].isupper() and sentence.style is Style.PLAIN
        if first.person != "O" or is_capital:
            return True
    if kind in ("rank", "address") and after and after.person != "O":
        return True
    if kind == "kin" and after and _is_first_name(after, vocabulary):
        return False

    def is_name_word(token: Token | None) -> bool:
        if token is None or not sentence.has_telling_capital(token):
            return False
        is_listed = any(t.slot.kind not in NAME_KINDS for t in vocabulary.terms(token.form))
        return not is_listed and not names_a_person(token)

    # "the Muslim Sadiq Khan" describes him, but "Black Rod" and "Christian Bale" are names.
    describes = after is not None and after.person == "B" and first.person == "O"
    if is_name_word(after) and not (describes and term.group.axis != GENDER):
        return True
    if is_name_word(before) and sentence.has_telling_capital(first):
        return term.spelling[0].islower() or not sentence.modified_nouns(last)
    is_common = term.group.axis == GENDER and kind in PARTS and term.spelling.islower()
    return is_common and sentence.has_telling_capital(first)
