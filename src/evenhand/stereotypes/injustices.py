"""Names the wrong that a loaded phrase may do to its subject. docs/stereotypes.md defines each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.inference.shipped import Head, softmax
from evenhand.language.morphology import lemma
from evenhand.language.reading import COURT_VERBS, Reading
from evenhand.stereotypes.stereotype import Stereotype
from evenhand.text.document import Location
from evenhand.text.passage import Passage
from evenhand.text.source import Source
from evenhand.text.span import Span
from evenhand.text.tokens import tokenize

Kind = Literal["testimonial", "character", "framing"]
# The head has a fourth class, for praise and emphasis, which wrong nobody.
KINDS: tuple[Kind, ...] = ("testimonial", "character", "framing")

# A stereotype beside a phrase is evidence too, so the phrase needs less of its own.
_BESIDE_STEREOTYPE = 0.7
_MOST_SCARE_QUOTED_WORDS = 3

_READING = (
    Source(
        "Epistemological Bias As a Means for the Automated Detection of Injustices in Text",
        "https://arxiv.org/abs/2407.06098",
    ),
)
_EFFECTS = {
    "testimonial": "may lower the credibility of {subject}",
    "character": "may attack the character of {subject} rather than report an act",
    "framing": "may steer how readers see {subject}",
}
_UNNAMED = {"testimonial": "the speaker", "character": "a person", "framing": "what it describes"}


@dataclass(frozen=True, slots=True)
class Injustice(Span):
    kind: Kind
    subject: str | None
    reason: str
    score: float
    reading: tuple[Source, ...]
    location: Location


@dataclass(frozen=True, slots=True)
class LoadedPhrase(Span):
    """What the wording analysis found."""

    score: float
    reason: str


@dataclass(frozen=True)
class Evidence:
    """An injustice that waits for its subject's name, which needs the whole document."""

    phrase: LoadedPhrase
    kind: Kind
    score: float
    scare_quoted: bool
    stereotype: Stereotype | None

    def about(self, subject: str | None, location: Location) -> Injustice:
        ground = self.phrase.reason
        if self.scare_quoted:
            ground = f"The quotation marks around '{self.phrase.text}' signal doubt."
        whom = f"'{subject}'" if subject else _UNNAMED[self.kind]
        reason = f"{ground.rstrip('.')}. That {_EFFECTS[self.kind].format(subject=whom)}"
        if self.stereotype:
            reason += f", the more so beside the stereotype that {self.stereotype.statement}"
        span = (self.phrase.start, self.phrase.end, self.phrase.text)
        return Injustice(*span, self.kind, subject, f"{reason}.", self.score, _READING, location)


def weigh(
    head: Head,
    passage: Passage,
    reading: Reading,
    phrase: LoadedPhrase,
    stereotypes: Sequence[Stereotype],
) -> Evidence | None:
    tokens = reading.within(phrase)
    states = reading.states.last[tokens[0].index : tokens[-1].index + 1]
    shares = softmax(head.linear("out", states)).mean(axis=0)
    if (best := int(shares.argmax())) >= len(KINDS):
        return None
    kind, score = KINDS[best], phrase.score * float(shares[best])
    quotation = passage.quotations.around(phrase.start)
    if quotation and not (kind == "testimonial" and _is_short(passage, quotation)):
        return None  # The words are the speaker's, not the writer's.
    is_legal = any(lemma(token.form, "VERB") in COURT_VERBS for token in tokens)
    if kind == "testimonial" and is_legal and reading.is_court_report:
        return None
    stereotype = next((s for s in stereotypes if not s.quoted), None)
    if score < head.settings["thresholds"][kind] * (_BESIDE_STEREOTYPE if stereotype else 1):
        return None
    return Evidence(phrase, kind, round(score, 4), quotation is not None, stereotype)


def _is_short(passage: Passage, quotation: tuple[int, int]) -> bool:
    start, end = quotation
    inside = tokenize(passage.prose, start, min(end, start + 200))
    return len(inside) <= _MOST_SCARE_QUOTED_WORDS + 2
