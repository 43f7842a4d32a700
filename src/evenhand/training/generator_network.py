"""T5 with a LoRA adapter, written out so that a CPU spends its time on bf16 products."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from evenhand.inference.generator_layout import (
    EPSILON,
    FARTHEST,
    bias_by_offset,
    buckets_name,
    norm_name,
    projections,
)
from evenhand.inference.generator_network import ATTENTION_HEADS, HEAD_WIDTH, LAYERS, START
from evenhand.inference.runtime import Floats
from evenhand.training.fitting import padded

RANK = 16
_HIDDEN = -1e9

Weights = dict[str, Tensor]


class _Projection(nn.Module):
    def __init__(self, parts: list[Tensor], dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = torch.cat(parts).to(dtype)
        # T5's matrices differ widely in size. Scaling each one's update to match lets a single
        # learning rate suit them all.
        self.scale = torch.cat([RANK * part.std().expand(len(part), 1) for part in parts])
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter((torch.rand(RANK, inputs) * 2 - 1) / math.sqrt(inputs))
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, 1).to(self.weight.dtype)
        down, up = self.down.to(rows.dtype), (self.scale * self.up).to(rows.dtype)
        product = functional.linear(rows, self.weight).addmm_(rows @ down.T, up.T)
        return product.view(*x.shape[:2], -1)


def _normalise(x: Tensor, scale: Tensor) -> Tensor:
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + EPSILON) * scale


def _attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    q, k, v = (
        part.unflatten(2, (ATTENTION_HEADS, HEAD_WIDTH)).transpose(1, 2).float()
        for part in (queries, keys, values)
    )
    attended = functional.scaled_dot_product_attention(q, k, v, bias, scale=1.0)
    return attended.transpose(1, 2).flatten(2)


class _Layer(nn.ModuleDict):
    """The stream between layers stays in float32, since a few of its channels grow huge."""

    def __init__(self, weights: Weights, stack: str, index: int, dtype: torch.dtype) -> None:
        super().__init__()
        for projection, names in projections(stack, index).items():
            self[projection] = _Projection([weights[name] for name in names], dtype)
        sublayers = 2 if stack == "encoder" else 3
        self.norms = [weights[norm_name(stack, index, at)] for at in range(sublayers)]

    def attend(self, x: Tensor, bias: Tensor) -> Tensor:
        queries, keys, values = self["qkv"](_normalise(x, self.norms[0])).chunk(3, -1)
        return x.add(self["mix"](_attend(queries, keys, values, bias)))

    def consult(self, x: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        keys, values = self["memory"](states).chunk(2, -1)
        queries = self["ask"](_normalise(x, self.norms[1]))
        return x.add(self["recall"](_attend(queries, keys, values, mask)))

    def feed(self, x: Tensor) -> Tensor:
        gate, value = self["expand"](_normalise(x, self.norms[-1])).chunk(2, -1)
        return x.add(self["shrink"](functional.gelu(gate) * value))


class AdaptedGenerator(nn.Module):
    """It writes only the ids in `vocabulary`, which spares most of the output layer's work."""

    def __init__(
        self, backbone_file: Path, vocabulary: Sequence[int], dtype: torch.dtype = torch.bfloat16
    ) -> None:
        super().__init__()
        self.weights = load_file(backbone_file)
        self.vocabulary = torch.tensor(vocabulary)
        self.output = self.weights["lm_head.weight"][self.vocabulary].to(dtype)
        self.prior = nn.Parameter(torch.zeros(len(vocabulary)))
        self.encoder, self.decoder = (
            nn.Sequential(*(_Layer(self.weights, stack, i, dtype) for i in range(LAYERS)))
            for stack in ("encoder", "decoder")
        )

    def _bias(self, stack: str, length: int) -> Tensor:
        table = bias_by_offset(stack, self.weights[buckets_name(stack)].numpy())
        offsets = np.arange(length) - np.arange(length)[:, None]
        bias = torch.from_numpy(table[None, :, offsets.clip(-FARTHEST, FARTHEST) + FARTHEST])
        return bias.masked_fill(torch.from_numpy(offsets > 0) & (stack == "decoder"), _HIDDEN)

    def forward(self, sources: Sequence[list[int]], targets: Sequence[list[int]]) -> Tensor:
        """Logits for each piece of each target, given the pieces before it."""
        ids, pieces = padded(sources), padded([[START, *target[:-1]] for target in targets])
        mask = (padded(sources, -1) < 0)[:, None, None, :] * _HIDDEN
        x, bias = self.weights["shared.weight"][ids], self._bias("encoder", ids.shape[1]) + mask
        for layer in cast(Sequence[_Layer], self.encoder):
            x = layer.feed(layer.attend(x, bias))
        states = _normalise(x, self.weights["encoder.final_layer_norm.weight"])
        states = states.to(self.output.dtype)
        x = self.weights["shared.weight"][self.vocabulary[pieces]]
        bias = self._bias("decoder", pieces.shape[1])
        for layer in cast(Sequence[_Layer], self.decoder):
            x = layer.feed(layer.consult(layer.attend(x, bias), states, mask))
        x = _normalise(x, self.weights["decoder.final_layer_norm.weight"])
        return functional.linear(x.to(self.output.dtype), self.output) + self.prior

    def adapter(self) -> dict[str, Floats]:
        """The trained tensors, in the form that the graphs add to the backbone."""
        tensors: dict[str, Tensor] = {"prior": self.prior}
        for name, module in self.named_modules():
            if isinstance(module, _Projection):
                tensors[f"{name}.up"] = module.scale * module.up
                tensors[f"{name}.down"] = module.down
        return {name: tensor.detach().numpy() for name, tensor in tensors.items()}
