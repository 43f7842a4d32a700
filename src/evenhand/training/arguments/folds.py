"""Cross-validation over train and dev, since dev alone is too small to choose by."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from evenhand.arguments.scores import Scores
from evenhand.arguments.words import words_of
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import Head
from evenhand.training.arguments.fitting import Recipe, fit, narrowed_states, new_network
from evenhand.training.arguments.message import Message
from evenhand.training.arguments.network import ArgumentNetwork
from evenhand.training.arguments.tuning import HeldOut
from evenhand.training.arguments.variation import vary
from evenhand.training.fitting import tensors_of

FOLDS = 4
# From each source that only triage learns from.
_MOST_HELD_OUT = 400


@dataclass(frozen=True)
class Fitted:
    adapter: dict[str, Floats]
    heads: dict[str, Floats]
    held_out: list[tuple[Message, Floats]]

    def scores(self) -> list[HeldOut]:
        head = Head(self.heads, {})
        return [
            (message, Scores(head, words_of(message.text)[: len(states) - 1], states))
            for message, states in self.held_out
        ]


def _held_out(messages: Sequence[Message], fold: int | None) -> list[Message]:
    chance, kept = random.Random(fold), []
    unseen = [message for message in messages if message.fold(FOLDS) == fold]
    for source in sorted({message.source for message in unseen}):
        some = [message for message in unseen if message.source == source]
        if some[0].argumentative is None:
            some = [vary(m, chance) for m in chance.sample(some, min(len(some), _MOST_HELD_OUT))]
        kept += some
    return kept


def _fitted(network: ArgumentNetwork, held_out: list[tuple[Message, Floats]]) -> Fitted:
    return Fitted(tensors_of(network.encoder), tensors_of(network.heads), held_out)


def fit_fold(
    backbone: Path,
    messages: Sequence[Message],
    recipe: Recipe,
    fold: int | None,
    checkpoint: Path,
    log: Callable[[str], None],
) -> Fitted:
    """With no fold, it learns from every message."""
    network = new_network(backbone, recipe)
    seen = [message for message in messages if message.fold(FOLDS) != fold]
    fit(network, backbone, seen, recipe, checkpoint, log)
    unseen = _held_out(messages, fold)
    states = narrowed_states(network, backbone, unseen)
    return _fitted(network, list(zip(unseen, states, strict=True)))


def train_on(
    backbone: Path,
    messages: Sequence[Message],
    recipe: Recipe,
    earlier: Fitted,
    checkpoint: Path,
    log: Callable[[str], None],
) -> Fitted:
    """Goes on from the first fold's model, with every message, and most with those it lacked."""
    network = new_network(backbone, recipe)
    for module, tensors in ((network.encoder, earlier.adapter), (network.heads, earlier.heads)):
        module.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
    lacked = [message for message in messages if message.fold(FOLDS) == 0]
    fit(network, backbone, [*messages, *lacked, *lacked], recipe, checkpoint, log)
    return _fitted(network, [])
