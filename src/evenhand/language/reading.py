"""One pass of the encoder over a sentence, which every analysis shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand.inference.encoder import Encoder, States
from evenhand.language.syntax import ROOT, Token, parse
from evenhand.text.span import Span
from evenhand.text.tokens import tokenize

FEWEST_WORDS = 3

# In a court report these name what a party did in law, and are the right words for it.
COURT_VERBS = frozenset({"admit", "allege", "claim", "confess", "concede", "deny", "plead"})
_COURT = frozenset(
    """court courts courtroom judge judges jury jurors magistrate magistrates tribunal inquest trial
    prosecutor prosecutors prosecution prosecuting defendant defendants plaintiff plaintiffs
    claimant lawsuit lawsuits indictment indicted affidavit plea pleaded pled guilty sentenced
    sentencing convicted acquitted counts charges charge charged offence offences testified
    barrister solicitor coroner bail jailed manslaughter liability""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Reading:
    """The spans of a reading cover prose, in which markup is blank."""

    span: Span
    tokens: list[Token]
    states: States

    @cached_property
    def words(self) -> list[Token]:
        return [token for token in self.tokens if token.is_word]

    @property
    def is_too_short(self) -> bool:
        return len(self.words) < FEWEST_WORDS

    @property
    def has_too_much_information(self) -> bool:
        return sum(token.pos in ("ADJ", "ADV") for token in self.tokens) > 2

    @property
    def is_title_case(self) -> bool:
        long = [token.text for token in self.words if len(token.text) > 3]
        return len(long) > 1 and not any(word.islower() for word in long)

    @property
    def is_court_report(self) -> bool:
        return any(token.form in _COURT and token.person == "O" for token in self.tokens)

    def form_at(self, index: int) -> str:
        """The folded token, or nothing beyond the sentence's ends."""
        return self.tokens[index].form if 0 <= index < len(self.tokens) else ""

    def within(self, span: Span) -> list[Token]:
        return [token for token in self.tokens if token.overlaps(span)]

    def dependents(self, token: Token, *relations: str) -> list[Token]:
        """Those that have one of these relations to the token. A subtype counts as its type."""
        return [
            other
            for other in self.tokens
            if other.governor == token.index
            and (other.relation in relations or other.relation.partition(":")[0] in relations)
        ]

    def lineage(self, token: Token) -> Iterator[Token]:
        """The token and then its governors. Arcs are chosen one by one, so they may loop."""
        seen, index = set(), token.index
        while index != ROOT and index not in seen:
            seen.add(index)
            yield self.tokens[index]
            index = self.tokens[index].governor


def main_token(tokens: Sequence[Token]) -> Token:
    """The token of a phrase on which the others depend."""
    inside = range(tokens[0].index, tokens[-1].index + 1)
    return next((t for t in tokens if t.is_word and t.governor not in inside), tokens[-1])


class Reader:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._syntax = encoder.built.weights.head("syntax")

    def read(self, sentence: Span) -> Reading:
        return self.read_many([sentence])[0]

    def read_many(self, sentences: Sequence[Span]) -> list[Reading]:
        tokens = [
            [Span(s.start + t.start, s.start + t.end, t.text) for t in tokenize(s.text)]
            for s in sentences
        ]
        encoded = zip(sentences, tokens, self.encoder.encode_many(tokens), strict=True)
        return [
            Reading(sentence, parse(self._syntax, spans, states.middle), states)
            for sentence, spans, states in encoded
        ]
