"""Trains the generator's adapter."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from evenhand.files import replacing
from evenhand.inference.backbones import WEIGHTS_FILE
from evenhand.inference.generator import SEPARATOR, GeneratorTokenizer, Implication
from evenhand.inference.generator_network import START
from evenhand.training.fitting import padded
from evenhand.training.generator_data import Lesson
from evenhand.training.generator_network import AdaptedGenerator

SEED = 0
PASSES = 2
RATE = 2e-3
WARM_UP_STEPS = 30
BATCH = 24
LONGEST = 72

# A sentence's ids, and its answer's pieces.
Cut = tuple[list[int], list[int]]


class Batcher:
    """The vocabulary holds what the answers of `lessons` and the `names` of groups need."""

    def __init__(self, backbone: Path, lessons: Sequence[Lesson], names: Sequence[str]) -> None:
        self._tokenizer = GeneratorTokenizer(backbone)
        written = [self._ids(answer) for lesson in lessons for answer in lesson.answers]
        written += map(self._tokenizer.ids, names)
        self.vocabulary = sorted({START}.union(*written))
        self._pieces = {id_: piece for piece, id_ in enumerate(self.vocabulary)}

    def _ids(self, answer: Implication) -> list[int]:
        return self._tokenizer.ids(f"{SEPARATOR} ".join(astuple(answer)))

    def cut(self, text: str, answer: Implication) -> Cut:
        """A held-out answer loses the pieces that the vocabulary lacks."""
        known = [self._pieces[id_] for id_ in self._ids(answer) if id_ in self._pieces]
        return self._tokenizer.ids(text), known

    def batches(self, lessons: Sequence[Lesson], seed: int) -> list[list[Cut]]:
        """One answer to each lesson, in batches of like length, so that little is padding."""
        order = random.Random(seed)
        cuts = [self.cut(lesson.text, order.choice(lesson.answers)) for lesson in lessons]
        cuts = [cut for cut in order.sample(cuts, len(cuts)) if len(cut[0]) <= LONGEST]
        cuts.sort(key=lambda cut: (len(cut[0]) // 6, len(cut[1]) // 4))
        batches = [cuts[at : at + BATCH] for at in range(0, len(cuts), BATCH)]
        return order.sample(batches, len(batches))


def _loss(model: AdaptedGenerator, batch: Sequence[Cut]) -> Tensor:
    """Summed over the batch's pieces."""
    sources, targets = zip(*batch, strict=True)
    logits = model(sources, targets).flatten(0, 1)
    return functional.cross_entropy(logits, padded(targets, -100).flatten(), reduction="sum")


@torch.no_grad()
def _loss_per_answer(model: AdaptedGenerator, batches: Sequence[Sequence[Cut]]) -> float:
    return sum(_loss(model, batch).item() for batch in batches) / sum(map(len, batches))


def train_generator(
    backbone: Path,
    batcher: Batcher,
    train: Sequence[Lesson],
    dev: Mapping[str, Sequence[Lesson]],
    checkpoint: Path,
    log: Callable[[str], None],
) -> AdaptedGenerator:
    """Goes on from the checkpoint if there is one, and keeps the pass that does best on dev."""
    torch.manual_seed(SEED)
    model = AdaptedGenerator(backbone / WEIGHTS_FILE, batcher.vocabulary)
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), fused=True)
    saved: dict[str, Any] = {"passes": 0, "best_loss": float("inf"), "best": {}}
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])

    for done in range(saved["passes"], PASSES):
        began, batches = time.monotonic(), batcher.batches(train, SEED + done)
        for step, batch in enumerate(batches, done * len(batches)):
            warmth = min(1, (step + 1) / WARM_UP_STEPS)
            optimiser.param_groups[0]["lr"] = RATE * warmth * (1 - step / (PASSES * len(batches)))
            optimiser.zero_grad()
            torch.autograd.backward(_loss(model, batch) / BATCH)
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
        losses = {name: _loss_per_answer(model, batcher.batches(dev[name], SEED)) for name in dev}
        state = {name: tensor.clone() for name, tensor in model.state_dict().items()}
        saved.update(passes=done + 1, model=state, optimiser=optimiser.state_dict())
        if sum(losses.values()) < saved["best_loss"]:
            saved.update(best=state, best_loss=sum(losses.values()))
        with replacing(checkpoint) as partial:
            torch.save(saved, partial)
        shown = ", ".join(f"{name} {loss:.2f}" for name, loss in losses.items())
        log(f"pass {done + 1} of {PASSES} in {time.monotonic() - began:.0f} s; dev loss: {shown}")
    model.load_state_dict(saved["best"])
    return model
