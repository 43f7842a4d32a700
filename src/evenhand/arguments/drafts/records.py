"""A draft of a reply, and the strategies that drafts follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

DraftType = Literal["A", "B", "C", "D"]
Source = Literal["approved", "fact", "chat", "composer"]


@dataclass(frozen=True)
class Strategy:
    type: DraftType
    name: str
    # The part of the message that it answers, or "message".
    answers: str
    title: str


DENY_SUPPORT = Strategy("A", "deny-support", "conclusion", "The conclusion does not follow")
BREAK_LINK = Strategy("B", "break-link", "property", "Break the link to the group")
ASK_FOR_SOURCES = Strategy("C", "ask-for-sources", "justification", "Ask for sources")
SHOW_OPINION = Strategy("C", "show-opinion", "justification", "It is an opinion")
PROPOSE_OPPOSITE = Strategy("C", "propose-opposite", "justification", "Propose the opposite")
ADDRESS_ONLOOKERS = Strategy("D", "address-onlookers", "message", "Speak to the onlookers")
FREE = Strategy("D", "free", "message", "Empathy or a question")
GIVE_FACT = Strategy("C", "give-fact", "justification", "Give a sourced fact")
APPROVED = Strategy("D", "approved", "message", "Approved reply")


@dataclass(frozen=True)
class Draft:
    type: DraftType
    text: str
    strategy: str
    title: str
    answers: str
    source: Source
    # Other wordings of the same strategy.
    alternatives: tuple[str, ...] = ()
    # For an organisation's own reply or fact: its row, its source, and how well it matched.
    reference: str | None = None
    citation: str | None = None
    similarity: float | None = None


def draft_of(strategy: Strategy, wordings: Sequence[str], source: Source) -> Draft:
    best, *others = wordings
    return Draft(
        strategy.type, best, strategy.name, strategy.title, strategy.answers, source, (*others,)
    )
