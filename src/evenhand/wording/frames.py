"""Decides whether a plainer word fits the slot in which a loaded one stands."""

from collections.abc import Sequence

from evenhand.language.morphology import lemma
from evenhand.language.reading import Reading
from evenhand.language.syntax import Token

_NEGATIONS = frozenset({"no", "not", "never", "nothing", "neither", "nor", "without", "hardly"})
_DEGREES = frozenset({"more", "most", "less", "least", "as", "so", "too", "how", "very"})
_JOINERS = frozenset({"and", "or", "but", "yet", "nor", "/", "&"})
_PREPOSITIONS = frozenset(
    {"at", "on", "to", "into", "about", "against", "over", "with", "for", "of", "from", "by", "in"}
)
# These lose their sense without their adverb: "behaved disgracefully".
_NEED_MANNER = frozenset({"act", "behave", "do", "end", "fare", "go", "handle", "perform", "treat"})


def _verb_frames(reading: Reading, term: Sequence[Token]) -> set[str]:
    verb, after = term[0], term[-1].index + 1
    following = reading.form_at(after)
    if any(part not in term for part in reading.dependents(verb, "compound:prt")):
        return set()
    if verb.relation in ("amod", "compound"):
        return set()
    # A verb has no `nmod`, so one with no preposition is an object that the parser mislabelled.
    bare = (t for t in reading.dependents(verb, "nmod") if not reading.dependents(t, "case"))
    objects = [*reading.dependents(verb, "obj", "iobj"), *(t for t in bare if t.index >= after)]
    if len(term) > 1 and term[-1].form in _PREPOSITIONS and term[-1].relation != "compound:prt":
        objects = [reading.tokens[term[-1].governor]]
    elif following == "to" and reading.tokens[after].pos == "PART":
        return {"to"}
    objects = [token for token in objects if token not in term]
    takes_clause = following == "that" and reading.tokens[after].pos == "SCONJ"
    if takes_clause or (not objects and reading.dependents(verb, "ccomp")):
        return {"clause"}
    objects += reading.dependents(verb, "nsubj:pass")
    if objects:
        named = any(token.pos == "PROPN" or token.tag == "PRP" for token in objects)
        return {"object", "person"} if named else {"object"}
    if reading.dependents(verb, "aux:pass") or (verb.tag == "VBN" and following == "by"):
        return {"object"}
    if verb.relation == "parataxis":
        return {"clause"}
    # A preposition after the verb may be one that the verb chose, and another verb would not.
    bound = following in _PREPOSITIONS - {"in", "by"} or verb.relation.startswith("acl")
    noun_follows = any(t.pos in ("DET", "NOUN", "PRON") for t in reading.tokens[after : after + 1])
    return set() if bound or noun_follows or reading.dependents(verb, "xcomp") else {"alone"}


def slot_of(reading: Reading, term: Sequence[Token]) -> tuple[str, set[str]]:
    """A term's part of speech here, and the frames of `plainer.tsv` that hold for it."""
    first, last = term[0], term[-1]
    if first.pos == "VERB" and first.relation != "amod":
        return "verb", _verb_frames(reading, term)
    if last.relation == "amod":
        return "adj", {"any", "before"}
    if last.pos == "ADJ":
        return "adj", {"any", "after"}
    if last.pos == "ADV" or first.pos == "ADP":
        grades = reading.tokens[last.governor].pos in ("ADJ", "ADV") and last.governor > last.index
        return "adv", {"any", "degree"} if grades else {"any"}
    if last.pos == "NOUN":
        return "noun", {"any", "of"} if reading.form_at(last.index + 1) == "of" else {"any"}
    return "", set()


def can_delete(reading: Reading, term: Sequence[Token], phrase: Sequence[Token]) -> bool:
    """Whether the sentence stays whole, and says the same, without a modifier."""
    first, last = term[0], term[-1]
    before = [reading.form_at(phrase[0].index - distance) for distance in (1, 2, 3)]
    after = reading.form_at(last.index + 1)
    governor = reading.tokens[last.governor]
    if any(form in _NEGATIONS or form.endswith("n't") for form in before):
        return False
    if before[0] in _DEGREES or last.tag in ("JJR", "JJS", "RBR", "RBS") or after in _JOINERS:
        return False
    if last.relation == "conj" or after in ("one", "ones", "enough"):
        return False
    if any(token not in phrase for token in reading.dependents(last, "advmod", "conj", "obl")):
        return False
    if last.relation == "amod":
        # "It was a disastrous decision" has nothing left to say without its adjective.
        rest = reading.dependents(governor, "amod", "nmod", "compound", "acl", "nummod")
        is_the_point = reading.dependents(governor, "cop") and all(t in phrase for t in rest)
        return governor.index > last.index and not is_the_point
    follows_verb = governor.pos == "VERB" and governor.index < first.index
    return not (follows_verb and lemma(governor.form, "VERB") in _NEED_MANNER)
