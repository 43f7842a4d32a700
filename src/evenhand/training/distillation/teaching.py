"""Trains the student on the teacher's answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from evenhand.files import replacing
from evenhand.inference.backbones import TOKENIZER_FILE, WEIGHTS_FILE
from evenhand.inference.encoder import Encoder
from evenhand.inference.runtime import Floats
from evenhand.training.distillation.corpus import Corpus, PieceTable
from evenhand.training.distillation.networks import Weights, new_student
from evenhand.training.distillation.teacher import Teacher
from evenhand.training.fitting import has_bf16

BODY_RATE, HEAD_RATE = 3e-4, 2e-3
_WARM_UP = 0.04
_CHECKPOINT_STEPS = 100
_SYNTAX_WEIGHTS = {"pos": 0.5, "tag": 0.4, "relation": 0.5, "person": 1.0, "arc": 0.8}


@dataclass(frozen=True)
class Course:
    passes: int = 3
    pieces_per_batch: int = 640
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


def _resume(checkpoint: Path, weights: Weights, optimiser: torch.optim.Optimizer) -> int:
    if not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint)
    for name, tensor in weights.items():
        tensor.data.copy_(saved["weights"][name].detach())
    optimiser.load_state_dict(saved["optimiser"])
    return int(saved["done"])


def teach(
    texts: Sequence[str],
    *,
    encoder: Encoder,
    backbone: Path,
    course: Course,
    work: Path,
    log: Callable[[str], None],
) -> dict[str, Floats]:
    """The student's tensors. It goes on from what `work` holds."""
    corpus, checkpoint = Corpus(texts), work / "student.pt"
    teacher = Teacher(encoder, corpus, work, log)
    torch.manual_seed(course.seed)
    student = new_student(backbone / WEIGHTS_FILE, teacher.heads.weights)
    table = PieceTable(backbone / TOKENIZER_FILE, corpus.words)
    batches = corpus.batches(table, course.pieces_per_batch, course.passes)
    optimiser = _optimiser(student.weights)
    for step in range(_resume(checkpoint, student.weights, optimiser), len(batches)):
        done = (step + 0.5) / len(batches)
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        taught = teacher.answers(batches[step])
        words = corpus.rows[batches[step], : taught["word"].shape[1]]
        with torch.autocast("cpu", enabled=has_bf16()):
            own = student.answers(table.gather(words), words > 0)
            own["projected"] = student.linear(own["states"], "projection")
        own = {name: logits.float() for name, logits in own.items()}
        losses = _losses(own, taught, words > 0, corpus.is_word[words])
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(student.weights.values(), 1.0)
        optimiser.step()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(batches):
            state = {"weights": student.weights, "optimiser": optimiser.state_dict()}
            with replacing(checkpoint) as partial:
                torch.save({**state, "done": step + 1}, partial)
            figures = ", ".join(f"{name} {loss.item():.2f}" for name, loss in losses.items())
            log(f"step {step + 1} of {len(batches)}: {figures}")
    kept = {name: t for name, t in student.weights.items() if not name.startswith("projection")}
    return {name: tensor.detach().numpy() for name, tensor in kept.items()}
