"""What fitting needs to know of one kind of model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from evenhand.arguments.records import Language
from evenhand.formats.annotations.records import Answers, Item
from evenhand.inference.shipped import Head, ShippedWeights
from evenhand.training.study.comparison import Tally

Case = TypeVar("Case")
Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Outcome:
    """What a model made of one item."""

    # By measure. One is absent if the consensus does not settle it for this item.
    tallies: Mapping[str, Tally]
    # What twins are compared on: a score, and the answer that a user would see.
    answers: Mapping[str, tuple[float, bool]]


@dataclass(frozen=True)
class Dial:
    """A threshold of one head: the settings to try, and the measures that choose among them."""

    head: str
    candidates: Callable[[Settings], list[Settings]]
    measures: tuple[str, ...]


class Task(Protocol[Case]):
    language: Language
    shipped: ShippedWeights
    measures: tuple[str, ...]
    dials: tuple[Dial, ...]

    def objection(self, item: Item) -> str | None:
        """Why an item that has a consensus cannot be used."""

    def read(self, item: Item) -> Case:
        """Runs the encoder, which both models share."""

    def fit(self, train: Sequence[Case], dev: Sequence[Case]) -> dict[str, Head]: ...

    def judge(self, weights: ShippedWeights) -> Callable[[Case], Outcome]: ...


class Refitted(ShippedWeights):
    """Shipped weights with some heads replaced, in memory."""

    def __init__(self, shipped: ShippedWeights, heads: Mapping[str, Head]) -> None:
        super().__init__(shipped.folder)
        self.heads = heads

    def head(self, name: str) -> Head:
        return self.heads.get(name) or super().head(name)


def answers_of(item: Item) -> Answers:
    return item.judgements[0].answers if item.judgements else {}
