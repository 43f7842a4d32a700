"""Trains the student on the teacher's answers, on a GPU if there is one."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from evenhand.inference.backbones import TOKENIZER_FILE, WEIGHTS_FILE
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import ShippedWeights
from evenhand.training.distillation.corpus import Corpus, PieceTable
from evenhand.training.distillation.networks import Expert, Weights, load_teacher, new_student

BODY_RATE, HEAD_RATE = 5e-4, 2e-3
_WARM_UP = 0.04
_SYNTAX_WEIGHTS = {"pos": 0.5, "tag": 0.4, "relation": 0.5, "person": 1.0, "arc": 0.8}


@dataclass(frozen=True)
class Course:
    """Training ends at whichever of `steps` and `seconds` comes first."""

    steps: int = 10_000
    seconds: float = float("inf")
    pieces_per_batch: int = 14_000
    seed: int = 0


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1)


def _divergence(own: Tensor, taught: Tensor) -> Tensor:
    wanted = taught.log_softmax(-1)
    return (wanted.exp() * (wanted - own.log_softmax(-1))).sum(-1)


def _binary(own: Tensor, taught: Tensor) -> Tensor:
    """The divergence of two chances, which is steepest where verdicts are made."""
    return _divergence(*(torch.stack([x, torch.zeros_like(x)], -1) for x in (own, taught)))


def _losses(own: Weights, taught: Weights, real: Tensor, is_word: Tensor) -> Weights:
    def distance(name: str) -> Tensor:
        return functional.smooth_l1_loss(own[name], taught[name], reduction="none")

    states, weights = taught["states"], real[..., None]
    centred = (states - (states * weights).sum((0, 1)) / real.sum()) * weights
    # A few of RoBERTa's channels are huge, and would drown the rest.
    standard = centred / (centred.square().sum((0, 1)) / real.sum() + 1e-6).sqrt()
    ranked = (answers["word"].masked_fill(~is_word, -1e4) for answers in (own, taught))
    loaded = (taught["word"].sigmoid() + 0.02) * is_word
    return {
        "word": _mean(25 * _binary(own["word"], taught["word"]) + 0.6 * distance("word"), is_word),
        "order": _divergence(*ranked).mean(),
        "bias": (4 * _binary(own["bias"], taught["bias"]) + distance("bias")).mean(),
        "gate": (2 * _binary(own["gate"], taught["gate"]) + 0.2 * distance("gate")).mean(),
        "kind": 0.5 * _mean(_divergence(own["kind"], taught["kind"]), loaded),
        "sentiment": 0.4 * _mean(distance("sentiment").mean(-1), real),
        "states": 2 * _mean((own["projected"] - standard).square().mean(-1), real),
        **{
            name: weight * _mean(_divergence(own[name], taught[name]), real)
            for name, weight in _SYNTAX_WEIGHTS.items()
        },
    }


def _optimiser(weights: Weights) -> torch.optim.Optimizer:
    body = [name for name in weights if name.startswith(("embeddings.", "encoder."))]
    groups = [
        {"params": [weights[name] for name in body], "peak": BODY_RATE},
        {"params": [t for name, t in weights.items() if name not in body], "peak": HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)


def teach(
    texts: Sequence[str],
    *,
    teacher_backbone: Path,
    teacher_weights: ShippedWeights,
    student_backbone: Path,
    course: Course,
    log: Callable[[str], None],
) -> tuple[dict[str, Floats], int]:
    """The student's tensors, and the number of steps that it took."""
    deadline = time.monotonic() + course.seconds
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(course.seed)
    if device.type == "cuda":
        torch.set_float32_matmul_precision("high")
        # cuDNN would plan its attention anew for every shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)
    corpus = Corpus(texts, device)
    tables = [
        PieceTable(backbone / TOKENIZER_FILE, corpus.words, device)
        for backbone in (teacher_backbone, student_backbone)
    ]
    teacher = load_teacher(teacher_backbone / WEIGHTS_FILE, teacher_weights, device)
    student = new_student(student_backbone / WEIGHTS_FILE, teacher.weights, device)
    expert, optimiser = Expert(teacher, corpus), _optimiser(student.weights)
    log(f"Teaching on {len(corpus.rows):,} sentences, on the {device.type}")

    began, steps = time.monotonic(), 0
    for words in corpus.batches(tables, course.pieces_per_batch):
        done = max(steps / course.steps, (time.monotonic() - began) / (deadline - began))
        if done >= 1:
            break
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        real, (long, short) = words > 0, (table.gather(words) for table in tables)
        with torch.no_grad():
            taught = teacher.answers(long, real)
            taught["word"] += expert.logits(words, taught["pos"].argmax(-1))
        own = student.answers(short, real)
        own["projected"] = student.linear(own["states"], "projection")
        losses = _losses(own, taught, real, corpus.is_word[words])
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(student.weights.values(), 1.0)
        optimiser.step()
        if steps % 400 == 0:
            figures = " ".join(f"{name} {loss.item():.3f}" for name, loss in losses.items())
            log(f"step {steps}, {done:.0%}: {figures}")
        steps += 1
    kept = {name: t for name, t in student.weights.items() if not name.startswith("projection")}
    return {name: tensor.detach().cpu().numpy() for name, tensor in kept.items()}, steps
