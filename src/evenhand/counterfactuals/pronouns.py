"""The role of `her` and `his`, each of which has two counterparts."""

from evenhand.counterfactuals.sentence import FUNCTION_WORDS, PREPOSITIONS, Sentence, names_a_person
from evenhand.counterfactuals.word_lists import words
from evenhand.language.morphology import lemma
from evenhand.language.syntax import Token

_OPENERS = frozenset("\"'($£€#")
_NEVER_POSSESSED = words(
    """again away alone too here there now today tonight tomorrow yesterday anymore anyway enough
    instead either please not also once twice ever never always aside ahead apart together"""
)
# These take two objects so often that a lone noun phrase after `her` is likely the second.
_GIVING = words("give offer hand lend owe grant award wish promise")
_TWO_OBJECTS = _GIVING | words("ask bring buy deny pay provide sell send serve show teach tell")
_AFTER_EVERY = words("move word whim need wish step thought action")
_PARTICLES = words("to away up back out over off for")


def _opens_a_phrase(sentence: Sentence, token: Token) -> bool | None:
    """Whether a noun phrase follows, where the next word settles it."""
    at = token.index + 1
    if sentence.form_at(at) in _OPENERS:
        mark, word = sentence.tokens[at], sentence.word_at(at + 1)
        if not word or mark.start == token.end or mark.end < word.start or mark.form == "(":
            return False
        at += 1
    following = sentence.word_at(at)
    if following is None:
        return False
    if following.form == "own":
        return True
    if following.form == "every":
        return sentence.form_at(at + 1) in _AFTER_EVERY
    if following.form in FUNCTION_WORDS | _NEVER_POSSESSED:
        # "her US visa", "his IT skills", "her once great career"
        is_acronym = following.text.isupper() and not token.text.isupper() and following.form != "i"
        return is_acronym or (following.form in ("once", "now") and _has_noun(sentence, following))
    return None


def _has_noun(sentence: Sentence, token: Token) -> bool:
    return bool(sentence.modified_nouns(token))


def _verb_before(sentence: Sentence, token: Token) -> str:
    return lemma(sentence.form_at(token.index - 1), "VERB")


def _is_her_own(sentence: Sentence, token: Token) -> bool:
    """In "she offered her resignation", an object would have been `herself`."""
    verb = sentence.word_at(token.index - 1)
    if verb is None or not _has_noun(sentence, token):
        return False
    subjects = [subject.form for subject in sentence.reading.dependents(verb, "nsubj")]
    is_hers = "she" in (*subjects, sentence.form_at(verb.index - 1))
    return is_hers and _verb_before(sentence, token) in _TWO_OBJECTS


def is_ambiguous(sentence: Sentence, token: Token) -> bool:
    """Whether `her` can be read both ways, as in "they sent her flowers"."""
    if token.form != "her" or _verb_before(sentence, token) not in _TWO_OBJECTS:
        return False
    nouns = sentence.modified_nouns(token)
    if not nouns or names_a_person(nouns[0]) or _is_her_own(sentence, token):
        return False
    after = sentence.word_at(nouns[-1].index + 1)
    if after is None:
        return _opens_a_phrase(sentence, token) is None
    if after.form == "to":
        verb = sentence.word_at(after.index + 1)
        return verb is not None and verb.pos in ("VERB", "AUX")
    # In "gave her dog a bone" and "gave her life for it", `her` belongs to the noun.
    return after.pos not in ("DET", "NUM", "PRON") and after.form not in _PARTICLES


def _is_before_adverbs(sentence: Sentence, token: Token) -> bool:
    """Whether only adverbs follow, and so nothing that could be owned."""
    at = token.index + 1
    while (word := sentence.word_at(at)) and word.pos == "ADV":
        at += 1
    return at > token.index + 1 and (word is None or word.form in FUNCTION_WORDS)


def _is_before_verb(sentence: Sentence, token: Token) -> bool:
    """As in "a friend of his rang", and not as in "a copy of his signed will"."""
    verb = sentence.word_at(token.index + 1)
    is_finite = verb is not None and verb.tag in ("VBD", "VBZ", "VBP", "MD")
    return is_finite and (token.tag == "PRP" or sentence.form_at(token.index - 1) == "of")


def role_of(sentence: Sentence, token: Token) -> str:
    """`possessive` before its noun. Otherwise `her` is an `object`, and `his` is `standalone`."""
    opens = _opens_a_phrase(sentence, token)
    if token.form == "his":
        is_alone = opens is False or (opens is None and _is_before_verb(sentence, token))
        return "standalone" if is_alone else "possessive"
    if opens is None:
        opens = _is_likely_possessive(sentence, token)
    return "possessive" if opens else "object"


def _is_likely_possessive(sentence: Sentence, token: Token) -> bool:
    before, verb = sentence.word_at(token.index - 1), _verb_before(sentence, token)
    if before is None or (before.form in PREPOSITIONS and _has_noun(sentence, token)):
        return True
    if verb in ("do", "try") and sentence.form_at(token.index + 1) in ("best", "hardest", "utmost"):
        return True
    if _is_her_own(sentence, token):
        return True
    if _is_before_adverbs(sentence, token) or (verb in _GIVING and is_ambiguous(sentence, token)):
        return False
    return token.tag == "PRP$"
