"""Small optimisers for heads."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from evenhand.inference.runtime import Floats

Item = TypeVar("Item")


def has_bf16() -> bool:
    """A CPU without these instructions imitates them, which is slower than fp32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def padded(rows: Sequence[Any], fill: float = 0) -> Tensor:
    tensors = [torch.as_tensor(np.asarray(row)) for row in rows]
    stacked = nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill)
    return stacked.float() if stacked.is_floating_point() else stacked


def like_batches(items: Sequence[Item], length: Callable[[Item], int]) -> list[Sequence[Item]]:
    ordered = sorted(random.Random(0).sample(list(items), len(items)), key=length)
    return [ordered[at : at + 32] for at in range(0, len(ordered), 32)]


def descend(
    module: nn.Module,
    batches: Sequence[Item],
    loss: Callable[[Item], Tensor],
    *,
    epochs: int,
    rate: float,
) -> None:
    optimiser = torch.optim.AdamW(module.parameters(), rate, weight_decay=0.05, fused=True)
    steps, order = epochs * len(batches), random.Random(0)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)
    module.train()
    for _ in range(epochs):
        for batch in order.sample(list(batches), len(batches)):
            optimiser.zero_grad()
            torch.autograd.backward(loss(batch))
            optimiser.step()
            schedule.step()
    module.eval()


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """For one output, targets are chances; for several, they are class numbers."""
    if logits.shape[1] == 1:
        return functional.binary_cross_entropy_with_logits(logits[:, 0], targets)
    return functional.cross_entropy(logits, targets)


def logistic(
    x: Tensor, targets: Tensor, outputs: int, penalty: float, blind_to: Tensor | None = None
) -> nn.Linear:
    """Each row of `blind_to` is a change of input that should not move the output."""
    layer = nn.Linear(x.shape[1], outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    optimiser = torch.optim.LBFGS(layer.parameters(), max_iter=80, line_search_fn="strong_wolfe")

    def measure() -> Tensor:
        optimiser.zero_grad()
        loss = cross_entropy(layer(x), targets) + penalty * layer.weight.square().sum()
        if blind_to is not None:
            loss = loss + (blind_to @ layer.weight.T).square().mean()
        torch.autograd.backward(loss)
        return loss

    optimiser.step(measure)
    return layer.requires_grad_(False)


def platt(logits: Tensor, targets: Tensor) -> tuple[float, float]:
    """The scale and shift that make logits true chances on held-out text."""
    layer = logistic(logits.reshape(-1, 1), targets, 1, 0.0)
    return layer.weight.item(), layer.bias.item()


def linear_head(
    train: tuple[Tensor, Tensor],
    dev: tuple[Tensor, Tensor],
    outputs: int,
    blind_to: Tensor | None = None,
) -> nn.Linear:
    """Logistic regression with its penalty chosen on dev. One output is calibrated there too."""
    layers = [logistic(*train, outputs, penalty, blind_to) for penalty in (1e-3, 1e-2, 1e-1, 1.0)]
    if outputs == 1:
        for layer in layers:
            scale, shift = platt(layer(dev[0]), dev[1])
            layer.weight.mul_(scale)
            layer.bias.mul_(scale).add_(shift)
    return min(layers, key=lambda layer: cross_entropy(layer(dev[0]), dev[1]).item())


def tensors_of(module: nn.Module, prefix: str = "") -> dict[str, Floats]:
    return {prefix + name: t.detach().cpu().numpy() for name, t in module.state_dict().items()}
