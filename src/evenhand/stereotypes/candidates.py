"""What a model proposes for a sentence, before it is checked and ranked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """Untrusted text from a model. `statement` is a clause, such as "women are bad drivers"."""

    group: str
    statement: str
    concept: str
    source: str


@dataclass(frozen=True, slots=True)
class Ratings:
    """A Social Bias Frame's ratings of a sentence, each from 0 to 1."""

    offensive: float
    intent: float
    lewd: float


@dataclass(frozen=True)
class Proposal:
    candidates: Sequence[Candidate] = ()
    ratings: Ratings | None = None
    # Why there is no answer, when the source failed.
    warning: str | None = None


# Called from several workers at once, with each sentence that passes the gate.
Proposer = Callable[[str], Proposal]
