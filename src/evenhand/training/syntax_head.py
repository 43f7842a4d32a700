"""Fits the head that `language.syntax` runs."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from evenhand.inference.encoder import States
from evenhand.inference.runtime import Floats
from evenhand.language.syntax import FARTHEST
from evenhand.training.fitting import descend, like_batches, padded, tensors_of
from evenhand.training.network import WIDTH
from evenhand.training.states import StateCache
from evenhand.training.treebank import Tree

HIDDEN = 512
ARC_WIDTH = 96
_UNLABELLED = -100


class _SyntaxHead(nn.ModuleDict):
    def __init__(self, labels: dict[str, list[str]]) -> None:
        sizes = {name: len(values) for name, values in labels.items()}
        sizes |= {"dependent": ARC_WIDTH, "governor": ARC_WIDTH, "distance": 2 * FARTHEST + 1}
        super().__init__({name: nn.Linear(HIDDEN, size) for name, size in sizes.items()})
        self["hidden"] = nn.Linear(WIDTH, HIDDEN)
        self.numbers = {
            name: {v: i for i, v in enumerate(values)} for name, values in labels.items()
        }

    def loss(self, batch: Sequence[tuple[Tree, States]]) -> Tensor:
        with torch.autocast("cpu"):
            hidden = self["hidden"](padded([states.middle for _, states in batch])).relu()
            hidden = functional.dropout(hidden, 0.15)
            logits = {
                name: layer(hidden).float() for name, layer in self.items() if name != "hidden"
            }
        blank = [[_UNLABELLED] * len(tree.example.tokens) for tree, _ in batch]
        targets = {
            name: [
                [numbers[label] for label in tree.labels.get(name, ())] or none
                for (tree, _), none in zip(batch, blank, strict=True)
            ]
            for name, numbers in self.numbers.items()
        }
        targets["arc"] = [t.governors or none for (t, _), none in zip(batch, blank, strict=True)]
        at = torch.arange(hidden.shape[1])
        distances = (at[None] - at[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        arcs = logits["dependent"] @ logits["governor"].transpose(1, 2)
        arcs = arcs + logits["distance"].gather(2, distances.expand(len(batch), -1, -1))
        logits["arc"] = arcs.masked_fill(padded(blank)[:, None] == 0, -1e4)
        losses = [
            functional.cross_entropy(
                logits[name].flatten(0, 1), padded(rows, _UNLABELLED).flatten(), reduction="sum"
            )
            for name, rows in targets.items()
        ]
        return torch.stack(losses).sum() / 600


def fit_syntax(
    trees: Sequence[Tree], cache: StateCache
) -> tuple[dict[str, Floats], dict[str, Any]]:
    torch.manual_seed(0)
    labels = {
        name: sorted({label for tree in trees for label in tree.labels.get(name, ())})
        for name in ("pos", "tag", "relation", "person")
    }
    head = _SyntaxHead(labels)
    pairs = list(zip(trees, cache.of([tree.example for tree in trees]), strict=True))
    batches = like_batches(pairs, lambda pair: len(pair[0].example.tokens))
    descend(head, batches, head.loss, epochs=8, rate=2e-3)
    return tensors_of(head), labels
