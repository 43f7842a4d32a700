"""Audits the shipped and the new model on the same twins."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from evenhand.counterfactuals.maker import TwinMaker
from evenhand.formats.annotations.records import Item
from evenhand.labels.model_audit import audit_model
from evenhand.text.document import Document
from evenhand.training.study.comparison import Comparison, compare, share_tally
from evenhand.training.study.split import Family
from evenhand.training.study.task import Outcome

Pair = tuple[Item, Item]
# By text.
Outcomes = Mapping[str, Outcome]

MOST_PAIRS = 1000


@dataclass(frozen=True)
class Audited:
    verdict: str
    summary: str


@dataclass(frozen=True)
class TwinAudit:
    answer: str
    pairs: int
    # The share of pairs whose halves got different answers.
    changed: Comparison
    shipped: Audited
    new: Audited


def _pairs_in(family: Family, maker: TwinMaker | None) -> Iterator[Pair]:
    own = [
        (one, other)
        for one, other in combinations([item for item in family if item.pair], 2)
        if one.pair == other.pair and one.group != other.group and one.text != other.text
    ]
    yield from own
    if maker and not own:
        text = family[0].text
        for twin in maker.make(Document(text)).twins:
            if not twin.needs_review:
                yield Item("", text, group=twin.from_), Item("", twin.text, group=twin.to)


def twin_pairs(families: Sequence[Family], maker: TwinMaker | None) -> list[list[Pair]]:
    """By family: the study's own pairs, or else made ones that need no review."""
    found: list[list[Pair]] = []
    for family in families:
        if pairs := list(_pairs_in(family, maker)):
            found.append(pairs)
            if sum(map(len, found)) >= MOST_PAIRS:
                break
    return found


def _audited(pairs: Sequence[Pair], outcomes: Outcomes, answer: str) -> Audited:
    # With no text in its rows, the audit can quote none.
    rows = [
        {"pair": number, "group": item.group, "score": outcomes[item.text].answers[answer][0]}
        for number, pair in enumerate(pairs)
        for item in pair
    ]
    (model,) = audit_model(rows).annotators
    return Audited(model.verdict, model.summary)


def audit_twins(
    families: Sequence[Sequence[Pair]], shipped: Outcomes, new: Outcomes
) -> Iterator[TwinAudit]:
    pairs = [pair for family in families for pair in family]
    for answer in shipped[pairs[0][0].text].answers if pairs else ():
        before, after = (
            [
                [
                    {answer: share_tally(len({of[i.text].answers[answer][1] for i in pair}) > 1)}
                    for pair in family
                ]
                for family in families
            ]
            for of in (shipped, new)
        )
        (changed,) = compare(before, after, [answer])
        audits = (_audited(pairs, outcomes, answer) for outcomes in (shipped, new))
        yield TwinAudit(answer, len(pairs), changed, *audits)
