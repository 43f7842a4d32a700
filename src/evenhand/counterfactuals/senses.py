"""Whether a listed word names an identity where it stands, and as which part of speech."""

from collections.abc import Sequence

from evenhand.counterfactuals.pronouns import role_of
from evenhand.counterfactuals.sentence import (
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    Sentence,
    Style,
    names_a_person,
)
from evenhand.counterfactuals.vocabulary import GENDER, OWN, Slot, Term, Vocabulary
from evenhand.counterfactuals.word_lists import words
from evenhand.language.morphology import lemma
from evenhand.language.syntax import Token

_PERSONAL = words(
    """i you he she we they who me him her us them someone somebody anyone anybody everyone
    everybody nobody im hes shes u"""
)
# With a guard, these spellings still have no other sense to speak of.
_PLAINLY_PEOPLE = words("transgender transsexual cisgender heterosexual elderly")
_COLLECTIVE = words("elderly disabled handicapped blind deaf young")
_TEACHES_OR_LEARNS = words("teacher tutor speaker professor learner translator interpreter")
# An old friend or an older sister may be of any age, and a young child cannot be made old.
_NOT_OF_AGE = words(
    """friend buddy colleague classmate roommate teammate ally rival boss boyfriend girlfriend lover
    brother sister sibling son daughter cousin child kid baby infant toddler boy girl family life
    accent ancestry background culture heritage identity marriage neighborhood neighbourhood origin
    race relationship rights model"""
)
_POSSESSIVES = words("my your his her our their 's")
# "blind to", "straight with", "white as", "older than", "old enough"
_FIGURATIVE_AFTER = words("to with as than enough from about ahead")
_ALSO_VERBS = words("man mother father wife husband groom queen")


def choose_term(
    sentence: Sentence, tokens: Sequence[Token], terms: Sequence[Term], vocabulary: Vocabulary
) -> Term | None:
    """Which of the terms that are spelt so these tokens are, or None for another sense."""
    first, last = tokens[0], tokens[-1]
    by_kind = {term.slot.kind: term for term in terms}
    if OWN in by_kind:
        return by_kind[OWN]
    if "possessive" in by_kind:
        return by_kind[role_of(sentence, first)]
    if "title" in by_kind:
        return terms[0] if _is_before_name(sentence, first) else None
    if "adjective" not in by_kind:
        is_other = terms[0].group.axis == GENDER and _is_verb_or_cry(sentence, first)
        return None if is_other or _is_common_noun(sentence, first, terms[0]) else terms[0]

    adjective = by_kind["adjective"]
    nouns = sentence.modified_nouns(last)
    if not nouns and "singular" in by_kind and _stands_as_noun(sentence, first):
        is_language = adjective.group.guard == "language" and _is_possessed(sentence, first)
        return None if is_language else by_kind["singular"]
    if not nouns and sentence.form_at(first.index - 1) == "the":
        if last.form in _COLLECTIVE:
            return adjective
        if adjective.group.attribute == "nationality" and sentence.form_at(last.index + 1) != "for":
            return Term(adjective.spelling, adjective.group, Slot("plural"), 0)
    return adjective if _is_identity(sentence, tokens, nouns, adjective, vocabulary) else None


def _is_before_name(sentence: Sentence, title: Token) -> bool:
    name = sentence.after_title(title)
    if name is None or sentence.form_at(title.index - 1).isdigit():
        return False
    if title.form in ("mr", "mrs"):
        return True
    if sentence.style is Style.PLAIN:
        return title.text.istitle() and name.text[0].isupper() and name.form not in FUNCTION_WORDS
    return title.pos != "VERB" and name.person != "O"


def _is_verb_or_cry(sentence: Sentence, token: Token) -> bool:
    """ "They man the pumps." "Man, it is cold." """
    before, after = sentence.form_at(token.index - 1), sentence.form_at(token.index + 1)
    if token.form in ("man", "boy") and sentence.word_at(token.index - 1) is None:
        follows = sentence.form_at(token.index + 2)
        if (after in (",", "!") and follows not in ("", "woman", "girl")) or before == ",":
            return sentence.word_at(token.index + 1) is None and not follows.isdigit()
    return (
        lemma(token.form, "VERB") in _ALSO_VERBS
        and before not in DETERMINERS
        and (token.pos == "VERB" or (before == "to" and after in DETERMINERS))
    )


def _is_common_noun(sentence: Sentence, token: Token, term: Term) -> bool:
    """Poles and swedes, a wash of whites, and someone in her teens."""
    if token.form in ("poles", "swede", "swedes"):
        return not token.text.istitle()
    return term.spelling in ("whites", "blacks", "straights", "teens") and _is_possessed(
        sentence, token
    )


def _is_possessed(sentence: Sentence, token: Token) -> bool:
    return sentence.form_at(sentence.before_modifiers(token)) in _POSSESSIVES - {"'s"}


def _stands_as_noun(sentence: Sentence, token: Token) -> bool:
    at = sentence.before_modifiers(token)
    if sentence.form_at(at) in DETERMINERS | {"one"}:
        return True
    before = sentence.word_at(token.index - 1)
    return before is not None and before.pos == "ADJ" and sentence.form_at(at) not in COPULAS


def _is_identity(
    sentence: Sentence,
    tokens: Sequence[Token],
    nouns: Sequence[Token],
    term: Term,
    vocabulary: Vocabulary,
) -> bool:
    guard, first, last = term.group.guard, tokens[0], tokens[-1]
    if not guard or last.form in _PLAINLY_PEOPLE:
        return True
    if guard == "name":
        return first.person == "O" and (bool(nouns) or first.relation not in ("nsubj", "obj"))
    if not nouns:
        return _is_said_of_a_person(sentence, first, last)
    people = [noun for noun in nouns if names_a_person(noun) or _is_a_people(noun, vocabulary)]
    # In "black police car" the colour is the car's.
    if not people or (people[-1] is not nouns[-1] and people[0].tag != "NNS" and nouns[1:]):
        return bool(people) and nouns[-1].person != "O"
    bases = {lemma(noun.form, "NOUN") for noun in people}
    if guard == "language":
        return bases.isdisjoint(_TEACHES_OR_LEARNS)
    if guard == "age":
        is_former = last.form == "old" and sentence.form_at(first.index - 1) in _POSSESSIVES
        return bases.isdisjoint(_NOT_OF_AGE) and not is_former and not _is_a_number(sentence, first)
    return True


def _is_a_people(token: Token, vocabulary: Vocabulary) -> bool:
    kinds = {term.slot.kind for term in vocabulary.terms(token.form)}
    return not kinds.isdisjoint(("singular", "plural", "kin"))


def _is_a_number(sentence: Sentence, token: Token) -> bool:
    return lemma(sentence.form_at(token.index - 1), "NOUN") in ("year", "month", "week", "day")


def _is_said_of_a_person(sentence: Sentence, first: Token, last: Token) -> bool:
    """Whether the adjective follows a form of `be` whose subject is a person."""
    if sentence.form_at(last.index + 1) in _FIGURATIVE_AFTER:
        return False
    at = sentence.before_modifiers(first)
    while sentence.form_at(at) in ("and", "or", ",", "so") and (word := sentence.word_at(at - 1)):
        at = sentence.before_modifiers(word) if word.pos in ("ADJ", "ADV") else at - 1
    if sentence.form_at(at) not in COPULAS | {"born"}:
        # "Are you deaf?"
        return sentence.form_at(at) in _PERSONAL and sentence.form_at(at - 1) in COPULAS
    if sentence.form_at(at) in ("im", "hes", "shes", "born"):
        return True
    if sentence.form_at(at - 1) in _PERSONAL:
        return True
    if sentence.form_at(at) == "being" and sentence.form_at(at - 1) not in COPULAS:
        return last.pos != "VERB"
    subjects = [
        subject
        for head in (last, sentence.tokens[at])
        for subject in sentence.reading.dependents(head, "nsubj")
    ]
    if not subjects and sentence.form_at(at) == "be":
        return last.pos != "VERB"
    return any(
        subject.form in _PERSONAL or subject.person != "O" or names_a_person(subject)
        for subject in subjects or filter(None, [sentence.word_at(at - 1)])
    )
