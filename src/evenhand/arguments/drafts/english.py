"""Makes a message's own English into phrases that fit a sentence, or declines to."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from evenhand.arguments.drafts.grammar import is_statement
from evenhand.arguments.drafts.groups import GroupNames, is_plural
from evenhand.arguments.drafts.guards import is_repeatable
from evenhand.arguments.drafts.lexis import DANGLING, ends_in_people, parts_of_speech, spelt
from evenhand.arguments.drafts.tidying import sentences_in
from evenhand.language.morphology import lemma
from evenhand.language.reading import Reading
from evenhand.text.span import Span, span_of

FEWEST_WORDS, MOST_WORDS = 3, 15

_LEAD_IN = re.compile(
    r"(?:(?:and|but|so|because|since|as|cos|yet|now|also|therefore|thus|hence|then|well|yes|please"
    r"|just|honestly|frankly|clearly|obviously|sadly|of course|that'?s why|which is why|this is why"
    r"|no wonder|(?:the )?(?:fact|truth) is(?: that)?|in my (?:view|opinion)|imo"
    r"|(?:i|we all|everyone) (?:think|feel|believe|reckon|knows?|say|suspect)(?: that)?),? )*",
    re.IGNORECASE,
)
_CALL = re.compile(r"(?:let'?s|(?:it'?s|it is|now is the) time (?:to|we)|time to) ", re.IGNORECASE)
_ORDER = re.compile(
    r"(?P<negation>don't |do not |never )?(?P<order>(?:ban|deport|keep|send|stop|close|shut|kick"
    r"|remove|fire|sack|hire|employ|let|allow|trust|cut|build|boycott|exclude|refuse|expel|evict"
    r"|bar|end|secure|enforce|ignore|avoid|abolish|scrap|elect|promote|rent|serve|give|put) .+)"
)
# Elsewhere "them" is as likely to be a government, or another country.
_POINTED_AT = re.compile(
    r"^(?:they|(?:these|those) people)\b(?: all\b)?"
    r"|(?P<verb>\b(?:ban|bar|deport|send|keep|kick|hire|hiring|trust|evict|expel) )"
    r"them\b(?: all\b)?"
)
# A reply cannot keep these, since it would not be clear whom or what they meant.
_UNCLEAR = re.compile(
    r"\b(?:he|she|him|his|her|me|mine|you|yours|yourself|yourselves|this|what|why|how)\b"
    r"|\bthe (?:same|opposite)\b"
    r"|^(?:it|that|their|these|those|its|such|here|if|when|who)\b|,|\b(\w+) \1\b"
)
_BETWEEN = re.compile(
    r"(?:\s+(?:are|r|all|just|so|too|always|only|never|do|not|don.?t|can.?t|cannot|won.?t|will"
    r"|aren.?t|simply|nothing but|a bunch of|keep|naturally|basically|far|very|way))*\s+",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"^(?:all|just) |(?<=^are )(?:(?:nothing but|a bunch of|just|so|simply) )+")
_NEEDS_ARTICLE = re.compile(
    r"(?:^|(?<=\bin )|(?<=\bto )|(?<=\bof )|(?<=\bfrom )|(?<=\binto ))(?:USA?|UK|EU|UN|NHS)"
    r"(?=$| (?:is|has|will|should|must|needs|can|cannot|and|to|for)\b)"
)
_COPULA = re.compile(r"(?i)(?:\b(?:are|r|is|be|not|as|like)|'re)(?: \w+)?$")
# A number belongs to one story, and a refusal says nothing of what the group is like.
_NO_PROPERTY = re.compile(r"\d|\b(?:welcome|wanted|allowed|to go|to leave|stay)\b")
_AUXILIARY = re.compile(r"(?:are|do|have|can|will|wo|would)(?:n't|'t|not)?")
# With fewer words, a sentence that names no group seldom carries the message's point.
_TELLING_WORDS = 5


def _has_name(words: Sequence[str], spellings: Sequence[str | None]) -> bool:
    """A capital that the dictionary does not explain marks a name, a headline or a new sentence."""
    pairs = zip(words[1:], spellings[1:], strict=True)
    return any(word.istitle() and (plain or "").islower() for word, plain in pairs)


def _opens_predicate(word: str) -> bool:
    """Whether it can follow a plural subject, in the present tense."""
    kinds = parts_of_speech(word)
    is_verb = "VERB" in kinds and lemma(word, "VERB") == word
    return is_verb or bool(_AUXILIARY.fullmatch(word)) or word in ("never", "only", "always")


class EnglishWording:
    def __init__(self, read: Callable[[Span], Reading], names: GroupNames) -> None:
        self._read, self._names = read, names
        self._parses = lru_cache(maxsize=1 << 10)(self._parse)

    def _parse(self, clause: str) -> bool:
        return is_statement(self._read(span_of(clause, 0, len(clause))).tokens)

    def _respelt(self, sentence: str) -> str | None:
        """In ordinary case, with a neutral name for each loaded one."""
        words = sentence.split()
        if len(words) > MOST_WORDS or any(word.lower() == "your" for word in words):
            return None
        spellings = [spelt(word, shouted=sentence.isupper()) for word in words]
        for naming in list(self._names.namings(words, "en")):
            start, end = naming.start, naming.end
            # Writers often give a group's name a capital.
            words[start:end] = map(str.lower, words[start:end])
            if naming.kind == "loaded":
                # In "they are invaders" the loaded word is the charge, and has no neutral name.
                if not is_plural(words[end - 1]) or _COPULA.search(" ".join(words[:start])):
                    return None
                start -= spellings[start - 1 : start] == ["the"]
                spellings[start:end] = [""] * (end - start - 1) + [naming.target.name]
        for at, following in enumerate(words[1:]):
            if spellings[at] == "black" and ends_in_people(following):
                spellings[at] = "Black"
        if None in spellings or _has_name(words, spellings):
            return None
        return _NEEDS_ARTICLE.sub(r"the \g<0>", " ".join(filter(None, spellings)))

    def _is_sound(self, clause: str) -> bool:
        words = clause.split()
        if not FEWEST_WORDS <= len(words) <= MOST_WORDS or words[-1] in DANGLING:
            return False
        if _UNCLEAR.search(clause) or not is_repeatable(clause, "en"):
            return False
        # The parser stumbles over some groups' names, and never over a pronoun.
        subject = next(self._names.namings(words, "en"), None)
        if subject and subject.start == 0 and is_plural(words[subject.end - 1].lower()):
            following = words[subject.end : subject.end + 1]
            if following and _opens_predicate(following[0]):
                words = ["they", *words[subject.end :]]
        return self._parses(" ".join(words))

    def _names_group(self, clause: str) -> bool:
        return any(self._names.namings(clause.split(), "en"))

    def _clause(self, sentence: str, group: str | None, *, is_policy: bool) -> str:
        sentence = _CALL.sub("we should ", _LEAD_IN.sub("", sentence, count=1), count=1)
        clause = self._respelt(sentence) or ""
        if is_policy and (order := _ORDER.fullmatch(clause)):
            clause = f"we should {'not ' if order['negation'] else ''}{order['order']}"
        if group and not self._names_group(clause) and not re.search(r".\bthey\b", clause):
            clause = _POINTED_AT.sub(lambda m: f"{m['verb'] or ''}{group}", clause, count=1)
        return clause

    def statement(
        self, text: str, pieces: Sequence[Span], group: str | None, *, is_policy: bool
    ) -> str | None:
        """A sentence of a premise that can follow "that". An order gets "we should".

        `group` takes the place of "they" or "them".
        """
        sentences = [s for piece in pieces for s in sentences_in(text, piece.start, piece.end)]
        said = sum(len(piece.text.split()) for piece in pieces)
        for sentence in sentences[:3]:
            clause = self._clause(sentence, group, is_policy=is_policy)
            is_gist = len(clause.split()) >= max(_TELLING_WORDS, said * 2 / 3)
            if (is_gist or self._names_group(clause)) and self._is_sound(clause):
                return clause
        return None

    def predicate(self, text: str, collective: Span, pinned: Span, group: str) -> str | None:
        """The property as it would follow the group's name, such as "are lazy"."""
        they = [m.end() for m in re.finditer(r"(?i)\bthey\b", text[: pinned.start])][-1:]
        for start in (collective.end, *they):
            if _BETWEEN.fullmatch(text, start, pinned.start):
                said = next(sentences_in(text, start, pinned.end), "")
                words = _EMPHASIS.sub("", self._respelt(said) or "")
                if words and _opens_predicate(words.split()[0]) and not _NO_PROPERTY.search(words):
                    return words if self._is_sound(f"{group} {words}") else None
        word = pinned.text.lower()
        is_quality = parts_of_speech(word) == {"ADJ"} and 0 < collective.start - pinned.end < 3
        return f"are {word}" if is_quality and self._is_sound(f"{group} are {word}") else None
