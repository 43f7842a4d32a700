"""Tells a sound English clause from a headline, a fragment or a sentence that ran on."""

from collections.abc import Sequence

from evenhand.language.morphology import article_for, lemma
from evenhand.language.syntax import ROOT, Token

_LOOSE = ("parataxis", "list", "discourse", "vocative", "dep", "appos", "reparandum", "flat")
_FINITE = ("VBP", "VBZ", "VBD", "MD")
_SINGULAR = ("is", "isn't", "was", "wasn't", "has", "hasn't", "does", "doesn't")
_MASS = ("immigration", "migration", "crime", "culture", "violence", "money", "marriage")
# Common nouns that are never without an article in the singular.
_COUNTED = frozenset(
    """man woman girl boy child migrant immigrant refugee government country border wall city
    world population nation state mother father judge officer report problem economy system
    threat criminal burden disgrace""".split()  # noqa: SIM905
)


def _under(tokens: Sequence[Token], head: Token, *relations: str) -> list[Token]:
    return [t for t in tokens if t.governor == head.index and t.relation.split(":")[0] in relations]


def _has_sound_subject(tokens: Sequence[Token], root: Token) -> bool:
    """It opens the clause, and its verb is finite and agrees with it."""
    subjects = _under(tokens, root, "nsubj", "expl")
    verb = min([root, *_under(tokens, root, "aux", "cop")], key=lambda token: token.index)
    if not subjects or verb.tag not in _FINITE or subjects[0].index > verb.index:
        return False
    subject = subjects[0]
    if any(t.tag in (*_FINITE, "IN", "VBG", "RB") for t in tokens[: subject.index]):
        return False
    plural = subject.tag in ("NNS", "NNPS") or subject.form in ("we", "they")
    plural = plural or lemma(subject.form, "NOUN") != subject.form
    plural = plural or bool(_under(tokens, subject, "conj"))
    if subject.relation == "expl":
        return True
    # The tagger leans towards a reading that agrees, so the commonest verbs are known by sight.
    is_singular = verb.tag == "VBZ" or verb.form in _SINGULAR
    return not is_singular if plural else verb.tag != "VBP"


def _is_faulty(tokens: Sequence[Token], token: Token) -> bool:
    if token.relation in _LOOSE or token.person != "O":
        return True
    if token.form in ("a", "an"):
        following = tokens[token.index + 1 :][:1]
        return not following or article_for(following[0].text) != token.form
    # An apostrophe is missing, as in "the worlds refugees".
    if token.relation in ("compound", "nmod:poss") and lemma(token.form, "NOUN") != token.form:
        return not _under(tokens, token, "case")
    is_counted = token.form in _COUNTED or (
        token.relation == "nsubj" and token.form not in _MASS and _under(tokens, token, "compound")
    )
    if is_counted and token.tag == "NN" and token.relation != "compound":
        return not _under(tokens, token, "det", "nmod", "nummod")
    if token.relation == "conj":
        return not _under(tokens, token, "cc")
    # A second clause with no word to join it is a sentence that ran on.
    is_joined = token.governor == ROOT or token.relation == "acl:relcl"
    is_joined = is_joined or bool(_under(tokens, token, "mark", "advmod"))
    return bool(_under(tokens, token, "nsubj")) and not is_joined


def is_statement(tokens: Sequence[Token]) -> bool:
    roots = [token for token in tokens if token.governor == ROOT]
    if len(roots) != 1 or tokens[-1].tag in ("IN", "DT", "CC", "TO", "MD", "PRP$"):
        return False
    return _has_sound_subject(tokens, roots[0]) and not any(_is_faulty(tokens, t) for t in tokens)
