"""Makes a message's own Spanish into phrases that fit a sentence, or declines to.

There is no Spanish parser, so only a few plain shapes of sentence are taken.
"""

import re
from collections.abc import Sequence

from evenhand.arguments.drafts.groups import GroupNames
from evenhand.arguments.drafts.guards import is_repeatable
from evenhand.arguments.drafts.tidying import sentences_in
from evenhand.text.span import Span

MOST_WORDS = 13

_LEAD_IN = re.compile(
    r"(?:(?:y|pero|pues|porque|ya que|así que|por eso|por lo tanto|además|creo que|pienso que) )*"
)
_VERB = (
    r"(?:(?:no|solo|sólo|siempre|nunca|ya|nos|se|te|lo) )*"
    r"(?:son|están|van|dan|han|[a-zñ]{2,}(?:an|en|ían))"
)
_PREDICATE = re.compile(rf"(?!quien|alguien|tan |bien|gran ){_VERB} .+")
_SUBJECT = re.compile(r"(?:tod[oa]s )?(?:l[oa]s|es[oa]s|est[oa]s) (?P<rest>.+)")
_DUTY = re.compile(
    r"(?:no )?(?:hay que|habría que|tenemos que|debemos|deberíamos|se debe|se debería"
    r"|(?:el|la) \w+ (?:no )?(?:debe|debería|tiene que)) \w+[aei]r(?:l[oae]s)? .+"
)
_SMALL = frozenset("a al de el en es la le lo ni no o se si su un y ya va da ha ir".split())  # noqa: SIM905
_UNFIT = re.compile(
    r"\b(?:yo|mi|mis|me|tu|tus|te|esto|eso|él|ella|porque|pero|pq|xq|tb|ke|dl|pa|aki|qué)\b"
    r"|\b(?:el|la|los|las|un|una|de|del|a|al|en|con|por|para|que|y|o|su|sus|sin|muy|nuestr[oa]s?)$"
    # Accents that were left out, and letters of text-speak.
    r"|\b(?:mas|pais|estan|tambien|despues|ademas|aqui|asi|\w+cion|\w+rian?)\b|[kw]"
)
# With these, an adjective agrees with the message's noun, which the neutral name may replace.
_AGREES = re.compile(r"\b(?:son|están|ser|estar|parecen|ell[oa]s|tod[oa]s|mism[oa]s)\b")


def _is_clean(words: Sequence[str]) -> bool:
    spelt = all(word.isalpha() and (len(word) > 2 or word in _SMALL) for word in words)
    clause = " ".join(words)
    fit = spelt and len(words) <= MOST_WORDS and not _UNFIT.search(clause)
    return fit and is_repeatable(clause, "es")


def _in_ordinary_case(sentence: str) -> str | None:
    """Capitals hide both names and accents, so a shouted sentence is not taken."""
    if any(word.isupper() and len(word) > 1 for word in sentence.split()):
        return None
    return _LEAD_IN.sub("", sentence[:1].lower() + sentence[1:], count=1)


class SpanishWording:
    def __init__(self, names: GroupNames) -> None:
        self._names = names

    def _about_group(self, sentence: str) -> tuple[str, str] | None:
        """The neutral subject and its predicate, for "los X verb ..."."""
        subject = _SUBJECT.fullmatch(sentence)
        words = subject["rest"].split() if subject else []
        naming = next(self._names.namings(words, "es"), None)
        if naming is None or naming.start or naming.kind == "about":
            return None
        said, name = " ".join(words[naming.end :]), naming.target.name
        same_noun = name.split()[1:] == words[: naming.end]
        if _PREDICATE.fullmatch(said) and (same_noun or not _AGREES.search(said)):
            return (name, said) if _is_clean(said.split()) else None
        return None

    def statement(
        self, text: str, pieces: Sequence[Span], group: str | None, *, is_policy: bool
    ) -> str | None:
        for piece in pieces:
            for written in sentences_in(text, piece.start, piece.end):
                sentence = _in_ordinary_case(written) or ""
                if about := self._about_group(sentence):
                    return " ".join(about)
                words = sentence.split()
                loaded = any(n.kind == "loaded" for n in self._names.namings(words, "es"))
                is_one_duty = is_policy and _DUTY.fullmatch(sentence) and "y" not in words
                if is_one_duty and not loaded and _is_clean(words):
                    return sentence
        return None

    def predicate(self, text: str, collective: Span, pinned: Span, group: str) -> str | None:
        if not 0 < pinned.start - collective.end < 20:
            return None
        written = next(sentences_in(text, collective.start, pinned.end), "")
        # After "que", the verb may be a subjunctive, which cannot follow "decir que".
        before = text[: collective.start].lower().split()[-2:]
        if len(before) == 2 and before[0] in ("que", "de", "a", "con", "por"):
            return None
        sentence = _in_ordinary_case(written) or ""
        about = self._about_group(sentence) or self._about_group(f"los {sentence}")
        return about[1] if about and about[0] == group else None
