"""Trains one adapter for every task that reads each sentence."""

import os
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, reduce
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from evenhand.inference.pieces import PieceCutter
from evenhand.inference.workers import worker_count
from evenhand.language.sentiment import SENTIMENTS
from evenhand.training.example import KINDS, Example
from evenhand.training.losses import word_loss
from evenhand.training.network import WIDTH, AdaptedEncoder

SENTENCE_TASKS = ("bias", "llm_bias", "stereotype")
PIECES_PER_BATCH = 768
LONGEST = 110
WARM_UP_STEPS = 60
CHECKPOINT_STEPS = 100


@dataclass(frozen=True)
class Stage:
    """Passes over data, in order, while the learning rate moves from one value to another."""

    name: str
    passes: Callable[[], list[list[Example]]]
    first_rate: float
    last_rate: float


@dataclass(frozen=True)
class _Cut:
    example: Example
    ids: list[int]
    bounds: list[int]


class MultiTask(nn.Module):
    """Linear heads that steer the adapter. The shipped heads are fitted again on int8 states."""

    def __init__(self, encoder: AdaptedEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.word = nn.Linear(WIDTH, 1)
        self.kind = nn.Linear(WIDTH, len(KINDS))
        self.sentiment = nn.Linear(WIDTH, len(SENTIMENTS))
        self.sentence = nn.Linear(2 * WIDTH, len(SENTENCE_TASKS))
        nn.init.constant_(self.word.bias, -3.0)

    def states(self, batch: Sequence[_Cut]) -> tuple[Tensor, Tensor, Tensor]:
        """Token states, which of them are not padding, and sentence states."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(c.ids) for c in batch], True, 1)
        pieces = self.encoder(ids, torch.tensor([len(c.ids) for c in batch]))
        bounds = nn.utils.rnn.pad_sequence([torch.tensor(c.bounds) for c in batch], True, 0)
        at = torch.arange(ids.shape[1])
        pool = ((bounds[:, :-1, None] <= at) & (at < bounds[:, 1:, None])).float()
        real = pool.sum(2) > 0
        tokens = (pool / pool.sum(2, keepdim=True).clamp(min=1)) @ pieces
        return tokens, real, torch.cat([pieces[:, 0], tokens.sum(1) / real.sum(1)[:, None]], 1)

    def loss(self, batch: Sequence[_Cut]) -> Tensor:
        tokens, real, sentences = self.states(batch)
        examples = [c.example for c in batch]
        shares = nn.utils.rnn.pad_sequence([torch.tensor(e.shares()) for e in examples], True)
        tagged = torch.tensor([e.marks is not None for e in examples])
        completeness = torch.tensor([e.completeness for e in examples])
        logits = self.word(tokens)[..., 0]
        loss = word_loss(logits[tagged], shares[tagged], real[tagged], completeness[tagged])
        kinds, sentiments, verdicts = (
            self.kind(tokens),
            self.sentiment(tokens),
            self.sentence(sentences),
        )
        for row, example in enumerate(examples):
            if known := list(example.kinds()):
                at, kind = torch.tensor(known).T
                loss = loss + 0.5 * functional.cross_entropy(kinds[row, at], kind)
            for start, end, sentiment in example.mentions:
                if covered := example.covered(start, end):
                    guess = sentiments[row, covered].mean(0).log_softmax(0)
                    loss = loss - guess[SENTIMENTS.index(sentiment)]
            for task, label in example.labels.items():
                logit = verdicts[row, SENTENCE_TASKS.index(task)]
                loss = loss + 1.5 * (functional.softplus(logit) - label * logit)
        return loss


def make_batches(examples: list[Example], cutter: PieceCutter, seed: int) -> list[list[_Cut]]:
    """Batches of like length, so that little is padding, in a seeded order."""
    order = random.Random(seed)
    cuts = [c for e in examples if len((c := _Cut(e, *cutter.cut(e.tokens))).ids) <= LONGEST]
    order.shuffle(cuts)
    cuts.sort(key=lambda c: len(c.ids))
    batches: list[list[_Cut]] = [[]]
    for cut in cuts:
        if (len(batches[-1]) + 1) * len(cut.ids) > PIECES_PER_BATCH or len(batches[-1]) == 40:
            batches.append([])
        batches[-1].append(cut)
    order.shuffle(batches)
    return batches


def _set_gradients(model: MultiTask, batch: Sequence[_Cut]) -> float:
    """Gives each core a share of the batch. PyTorch's own threads stall on a busy machine."""
    parameters = list(model.parameters())

    def work(share: Sequence[_Cut]) -> tuple[float, Sequence[Tensor]]:
        loss = model.loss(share) / 20
        return loss.item(), torch.autograd.grad(loss, parameters, materialize_grads=True)

    cores = min(worker_count(), len(batch))
    results = list(_workers().map(work, (batch[first::cores] for first in range(cores))))
    for at, parameter in enumerate(parameters):
        parameter.grad = reduce(torch.add, (gradients[at] for _, gradients in results))
    return sum(loss for loss, _ in results)


@cache
def _workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(worker_count(), initializer=torch.set_num_threads, initargs=(1,))


def train_adapter(
    backbone: Path, stages: Sequence[Stage], checkpoint: Path, seed: int, log: Callable[[str], None]
) -> MultiTask:
    """Runs the stages, going on from the checkpoint if there is one."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    cutter = PieceCutter(backbone / "tokenizer.json")
    model = MultiTask(AdaptedEncoder(backbone / "model.safetensors"))
    optimiser = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), fused=True)
    done: dict[str, int] = {}
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]

    for stage in stages:
        batches = [
            b for i, p in enumerate(stage.passes()) for b in make_batches(p, cutter, seed + i)
        ]
        began, pieces, losses = time.monotonic(), 0, []
        for step in range(done.get(stage.name, 0), len(batches)):
            rate = stage.first_rate + (stage.last_rate - stage.first_rate) * step / len(batches)
            optimiser.param_groups[0]["lr"] = rate * min(1, (step + 1) / WARM_UP_STEPS)
            losses.append(_set_gradients(model, batches[step]))
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            done[stage.name] = step + 1
            pieces += sum(len(cut.ids) for cut in batches[step])
            if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == len(batches):
                state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
                torch.save({**state, "done": done}, checkpoint.with_suffix(".part"))
                os.replace(checkpoint.with_suffix(".part"), checkpoint)
                log(
                    f"{stage.name}: step {step + 1} of {len(batches)}, "
                    f"loss {sum(losses) / len(losses):.3f}, "
                    f"{pieces / (time.monotonic() - began):.0f} pieces a second"
                )
                began, pieces, losses = time.monotonic(), 0, []
    torch.set_num_threads(worker_count())
    return model
