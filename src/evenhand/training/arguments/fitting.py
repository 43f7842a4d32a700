"""Fits one argument model, on a GPU where there is one."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import nn

from evenhand.files import replacing
from evenhand.inference.backbones import TOKENIZER_FILE, WEIGHTS_FILE
from evenhand.inference.message_encoder import FormCutter
from evenhand.inference.runtime import Floats
from evenhand.training.arguments.batches import Row, batch_of, row_of
from evenhand.training.arguments.message import Message
from evenhand.training.arguments.network import ArgumentNetwork
from evenhand.training.arguments.variation import beside, vary
from evenhand.training.fitting import has_bf16
from evenhand.training.network import AdaptedEncoder

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_CHECKPOINT_STEPS = 500 if DEVICE == "cuda" else 25
_TRIAGE_WORDS = 64
# How much of a step's triage messages each source gives, beside the recipe's contrasts.
_TRIAGE_SHARES = {
    "stereotypes": 1.0,
    "implicit-hate": 1.2,
    "implicit-other": 0.7,
    "sbic": 1.6,
}


@dataclass(frozen=True)
class Recipe:
    steps: int = 425
    rate: float = 1.2e-3
    rank: int = 24
    first_adapted: int = 5
    dropout: float = 0.0
    # The share of an argument's pieces that are hidden, which keeps so few from being memorised.
    masking: float = 0.0
    annotated_per_step: int = 10
    written_per_step: int = 4
    triage_per_step: int = 22
    # The public sets alone teach that naming a group is hate.
    contrasts_share: float = 5.0
    # Kind wishes and everyday demands, which are worded like threats and hateful demands.
    goodwill_share: float = 0.0
    # There is little Spanish, so each message comes round more often than an English one.
    spanish_repeats: int = 4
    seed: int = 7


def _endless(rows: list[Row], chance: random.Random) -> Iterator[Row]:
    while rows:
        yield from chance.sample(rows, len(rows))


def _masked(row: Row, share: float, mask_id: int, chance: random.Random) -> Row:
    ids = row["ids"].copy()
    ids[[at for at in range(1, len(ids) - 1) if chance.random() < share]] = mask_id
    return {**row, "ids": ids}


def _steps(messages: Sequence[Message], cutter: FormCutter, recipe: Recipe) -> Iterator[list[Row]]:
    chance = random.Random(recipe.seed)
    sources: Mapping[str, list[Message]] = defaultdict(list)
    for message in messages:
        repeats = recipe.spanish_repeats if message.language == "es" else 1
        sources[message.source].extend([message] * repeats)
    streams = [
        (_endless([row_of(message, cutter) for message in group], chance), count)
        for group, count in (
            (sources["asohmo"], recipe.annotated_per_step),
            (sources["written"], recipe.written_per_step),
        )
        if group
    ]
    wanted = {"contrasts": recipe.contrasts_share, "goodwill": recipe.goodwill_share}
    shares = {name: share for name, share in (wanted | _TRIAGE_SHARES).items() if sources[name]}
    harmless = [m for m in sources["sbic"] if not any(m.signals.values())]
    while True:
        arguments = (next(stream) for stream, count in streams for _ in range(count))
        rows = [_masked(row, recipe.masking, cutter.mask_id, chance) for row in arguments]
        for name in chance.choices(list(shares), list(shares.values()), k=recipe.triage_per_step):
            message = vary(chance.choice(sources[name]), chance)
            if harmless and chance.random() < 0.1:
                joined = beside(message, chance.choice(harmless), chance)
                message = joined if len(joined.text.split()) < _TRIAGE_WORDS * 0.7 else message
            rows.append(row_of(message, cutter, _TRIAGE_WORDS))
        yield rows


def new_network(backbone: Path, recipe: Recipe) -> ArgumentNetwork:
    torch.manual_seed(recipe.seed)
    encoder = AdaptedEncoder(
        backbone / WEIGHTS_FILE,
        torch.bfloat16 if DEVICE == "cuda" or has_bf16() else torch.float32,
        rank=recipe.rank,
        first_adapted=recipe.first_adapted,
        dropout=recipe.dropout,
        device=DEVICE,
    )
    return ArgumentNetwork(encoder).to(DEVICE)


def fit(
    network: ArgumentNetwork,
    backbone: Path,
    messages: Sequence[Message],
    recipe: Recipe,
    checkpoint: Path,
    log: Callable[[str], None],
) -> None:
    """Goes on from the checkpoint if there is one."""
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    steps = _steps(messages, FormCutter(backbone / TOKENIZER_FILE), recipe)
    network.train()
    for step, rows in zip(range(done, recipe.steps), islice(steps, done, None), strict=False):
        warmth = min(1, (step + 1) / (0.06 * recipe.steps))
        optimiser.param_groups[0]["lr"] = recipe.rate * warmth * (1 - step / recipe.steps)
        optimiser.zero_grad()
        loss = network.loss(batch_of(rows, DEVICE))
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == recipe.steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as partial:
                torch.save({**state, "done": step + 1}, partial)
            log(f"step {step + 1} of {recipe.steps}, loss {loss.item():.3f}")
    network.eval()


@torch.no_grad()
def narrowed_states(
    network: ArgumentNetwork, backbone: Path, messages: Sequence[Message]
) -> list[Floats]:
    cutter = FormCutter(backbone / TOKENIZER_FILE)
    rows = [row_of(Message(message.text, message.source), cutter) for message in messages]
    found = []
    for first in range(0, len(rows), 64):
        some = rows[first : first + 64]
        states = network.states(batch_of(some, DEVICE))[0].cpu().numpy()
        found += [each[: len(row["bounds"]) - 1] for each, row in zip(states, some, strict=True)]
    return found
