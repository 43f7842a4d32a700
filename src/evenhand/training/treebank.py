"""Carries the treebank's labels over to our tokens, which keep compounds whole."""

from dataclasses import dataclass

from evenhand.training.example import Example, Split
from evenhand.training.public_data import PublicData, Row

_KEPT_SUBTYPES = ("nsubj:pass", "aux:pass", "compound:prt", "nmod:poss", "acl:relcl")


@dataclass(frozen=True)
class Tree:
    example: Example
    # For `pos`, `tag`, `relation` and `person`, a label a token. A source may give only some.
    labels: dict[str, list[str]]
    # The root governs itself.
    governors: list[int] | None = None


def _tree(row: Row) -> Tree | None:
    example, gold = Example(row["text"]), row["tokens"]
    covered = [example.covered(start, end) for start, end, *_ in gold]
    if not all(covered):
        return None
    labels: dict[str, list[str]] = {"pos": [], "tag": [], "relation": []}
    governors = []
    for index in range(len(example.tokens)):
        parts = [at for at, ours in enumerate(covered) if index in ours]
        if not parts:
            return None
        # A compound takes the labels of the part that links it to the rest of the sentence.
        outward = [at for at in parts if gold[at][5] - 1 not in parts] or parts
        *_, pos, tag, governor, relation = gold[outward[0]]
        if len(parts) > 1 and relation == "compound" and pos == "NOUN":
            pos, tag, relation = "ADJ", "JJ", "amod"
        labels["pos"].append(pos)
        labels["tag"].append(tag)
        labels["relation"].append(
            relation if relation in _KEPT_SUBTYPES else relation.split(":")[0]
        )
        governors.append(covered[governor - 1][0] if governor else index)
    return Tree(example, labels, governors)


def trees(data: PublicData, split: Split) -> list[Tree]:
    return [tree for row in data.rows(f"ud-ewt/{split}") if (tree := _tree(row))]
