"""Who a sentence is about, and its sentiment toward each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from evenhand.inference.shipped import Head, softmax
from evenhand.language.identities import GroupMention, is_person_noun
from evenhand.language.reading import Reading
from evenhand.language.sentiment import SENTIMENTS, Sentiment
from evenhand.language.syntax import Token
from evenhand.text.passage import Passage
from evenhand.text.span import Span

Kind = Literal["name", "title", "pronoun", "group"]

_TITLES = frozenset(
    {"mr", "mrs", "ms", "miss", "dr", "sir", "dame", "sen", "rep", "gov", "gen", "judge"}
)
PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her", "hers"), "she"),
    **dict.fromkeys(("they", "them", "their"), "they"),
}


@dataclass(frozen=True, slots=True)
class Subject(Span):
    """One mention. `name` is the fullest name that the document gives this person."""

    name: str
    kind: Kind
    sentiment: Sentiment
    confidence: float


def _is_part_of_name(token: Token, following: Token | None) -> bool:
    """The name head often finds a surname and misses the first name before it."""
    if token.person != "O":
        return token.is_word and token.form not in PRONOUNS
    return (
        following is not None
        and following.person == "I"
        and token.pos == "PROPN"
        and token.form not in _TITLES
        and not is_person_noun(token)
    )


def _names(reading: Reading) -> Iterator[list[Token]]:
    name: list[Token] = []
    for token, following in zip_longest(reading.tokens, reading.tokens[1:]):
        if name and token.person != "I":
            yield name
            name = []
        if _is_part_of_name(token, following):
            name.append(token)
    if name:
        yield name


def _mentions(reading: Reading, groups: Sequence[GroupMention]) -> list[tuple[list[Token], Kind]]:
    candidates: list[tuple[list[Token], Kind]] = [(name, "name") for name in _names(reading)]
    candidates += [
        (list(mention.tokens), "group")
        for mention in groups
        if mention.way == "name" and mention.tokens[-1].relation not in ("amod", "compound")
    ]
    describing = {m.tokens[-1].index: m.tokens for m in groups if m.way == "adjective"}
    for token in reading.tokens:
        following = reading.tokens[token.index + 1 : token.index + 2]
        if token.form in PRONOUNS:
            candidates.append(([token], "pronoun"))
        elif (
            is_person_noun(token)
            and token.relation != "compound"
            # In "President Okafor" the name is the mention.
            and not (following and following[0].person != "O")
        ):
            adjective = describing.get(token.index - 1)
            candidates.append(([*adjective, token], "group") if adjective else ([token], "title"))
    taken: set[int] = set()
    mentions = []
    for tokens, kind in candidates:
        if taken.isdisjoint(token.index for token in tokens):
            taken.update(token.index for token in tokens)
            mentions.append((tokens, kind))
    return sorted(mentions, key=lambda mention: mention[0][0].index)


def sentiment_toward(
    head: Head, reading: Reading, tokens: Sequence[Token]
) -> tuple[Sentiment, float]:
    state = reading.states.last[tokens[0].index : tokens[-1].index + 1].mean(axis=0)
    shares = softmax(head.linear("out", state))
    return SENTIMENTS[int(shares.argmax())], round(float(shares.max()), 4)


def find_subjects(
    head: Head, passage: Passage, reading: Reading, groups: Sequence[GroupMention]
) -> list[Subject]:
    subjects = []
    for tokens, kind in _mentions(reading, groups):
        span = passage.span(tokens[0].start, tokens[-1].end)
        name = " ".join(passage.prose[span.start : span.end].split())
        sentiment, confidence = sentiment_toward(head, reading, tokens)
        subjects.append(Subject(span.start, span.end, span.text, name, kind, sentiment, confidence))
    return subjects


def subject_of(reading: Reading, token: Token, subjects: Sequence[Subject]) -> Subject | None:
    """Whom a word is said of: the person it describes, its owner, or the actor of its clause."""
    for holder in reading.lineage(token):
        linked = [
            holder,
            *reading.dependents(holder, "nmod:poss", "appos", "flat"),
            *(t for t in reading.dependents(holder, "compound") if t.person != "O"),
        ]
        actors = reading.dependents(holder, "nsubj")
        for actor in actors:
            linked += [actor, *reading.dependents(actor, "flat", "appos", "nmod:poss")]
        for candidate in linked:
            for subject in subjects:
                if subject.overlaps(candidate):
                    return subject
        if any(actor.tag not in ("WP", "WDT") for actor in actors):
            break  # The clause is about a thing, and the one above it about someone else.
    return None
