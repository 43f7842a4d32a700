"""RoBERTa with a LoRA adapter, written out so that a CPU spends its time on bf16 products."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 768
ATTENTION_HEADS = 12
LAYERS = 12
FIRST_ADAPTED_LAYER = 3
RANK = 24

Weights = dict[str, Tensor]
# From each piece's query, key and value to what it attends to.
Attention = Callable[[Tensor], Tensor]


class _Projection(nn.Module):
    """A frozen linear map plus, unless `rank` is 0, the trained product `up @ down`."""

    def __init__(self, weights: Weights, names: list[str], rank: int, dtype: torch.dtype):
        super().__init__()
        self.weight = torch.cat([weights[f"{name}.weight"] for name in names]).to(dtype)
        self.bias = torch.cat([weights[f"{name}.bias"] for name in names]).to(dtype)
        self.adapted = rank > 0
        if self.adapted:
            outputs, inputs = self.weight.shape
            self.down = nn.Parameter((torch.rand(rank, inputs) * 2 - 1) / math.sqrt(inputs))
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, x: Tensor) -> Tensor:
        y = functional.linear(x, self.weight, self.bias)
        if self.adapted:
            y.addmm_(x @ self.down.to(x.dtype).T, self.up.to(x.dtype).T)
        return y


def _normalise(x: Tensor, weights: Weights, name: str) -> Tensor:
    return functional.layer_norm(x, (WIDTH,), weights[f"{name}.weight"], weights[f"{name}.bias"])


def _attend_padded(mask: Tensor, qkv: Tensor) -> Tensor:
    batch, length = mask.shape[0], mask.shape[-1]
    q, k, v = qkv.view(batch, length, 3, ATTENTION_HEADS, -1).permute(2, 0, 3, 1, 4)
    scores = (q @ k.transpose(-1, -2)).float() / math.sqrt(q.shape[-1]) + mask
    attended: Tensor = scores.softmax(-1).to(qkv.dtype) @ v
    return attended.transpose(1, 2).reshape(-1, WIDTH)


def _attend_apart(sizes: list[int], qkv: Tensor) -> Tensor:
    return torch.cat([_attend_padded(torch.zeros(1, len(text)), text) for text in qkv.split(sizes)])


class _Layer(nn.Module):
    def __init__(self, weights: Weights, index: int, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        prefix = f"encoder.layer.{index}."
        own = {k.removeprefix(prefix): v for k, v in weights.items() if k.startswith(prefix)}
        qkv = [f"attention.self.{part}" for part in ("query", "key", "value")]
        self.qkv = _Projection(own, qkv, rank, dtype)
        self.mix = _Projection(own, ["attention.output.dense"], rank, dtype)
        self.expand = _Projection(own, ["intermediate.dense"], rank, dtype)
        self.shrink = _Projection(own, ["output.dense"], rank, dtype)
        self.norms = {k: v.to(dtype) for k, v in own.items() if "LayerNorm" in k}

    def forward(self, x: Tensor, attend: Attention, dropout: nn.Module) -> Tensor:
        attended = attend(self.qkv(x))
        x = _normalise(x + dropout(self.mix(attended)), self.norms, "attention.output.LayerNorm")
        fed = self.shrink(functional.gelu(self.expand(x)))
        return _normalise(x + dropout(fed), self.norms, "output.LayerNorm")


class AdaptedEncoder(nn.Module):
    """Its parameters are the adapter alone, so `state_dict()` is what ships."""

    def __init__(
        self,
        backbone_file: Path,
        dtype: torch.dtype = torch.bfloat16,
        *,
        rank: int = RANK,
        first_adapted: int = FIRST_ADAPTED_LAYER,
        dropout: float = 0.0,
        device: str = "cpu",
    ) -> None:
        super().__init__()
        weights = {
            k.removeprefix("roberta."): v for k, v in load_file(backbone_file, device).items()
        }
        self.tables = {k: v for k, v in weights.items() if k.startswith("embeddings.")}
        self.layers = nn.ModuleList(
            _Layer(weights, i, rank if i >= first_adapted else 0, dtype) for i in range(LAYERS)
        )
        self.dropout = nn.Dropout(dropout)
        self.dtype, self._first_adapted = dtype, first_adapted
        self.to(device)

    def _embed(self, ids: Tensor) -> Tensor:
        embedded = (
            self.tables["embeddings.word_embeddings.weight"][ids]
            # RoBERTa counts positions from 2.
            + self.tables["embeddings.position_embeddings.weight"][2 : ids.shape[-1] + 2]
            + self.tables["embeddings.token_type_embeddings.weight"][0]
        )
        normalised = _normalise(embedded, self.tables, "embeddings.LayerNorm")
        return normalised.to(self.dtype).view(-1, WIDTH)

    def _through(self, layers: slice, x: Tensor, attend: Attention) -> Tensor:
        for layer in list(self.layers)[layers]:
            x = layer(x, attend, self.dropout)
        return x

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        batch, length = ids.shape
        padding = torch.arange(length, device=ids.device) >= lengths[:, None]
        attend = partial(_attend_padded, padding[:, None, None, :] * -1e4)
        return self._through(slice(None), self._embed(ids), attend).view(batch, length, -1).float()

    def frozen_states(self, texts: Sequence[Tensor]) -> Sequence[Tensor]:
        """Each text's states below the adapter, which training does not change. No padding."""
        sizes, x = [len(ids) for ids in texts], torch.cat([self._embed(ids) for ids in texts])
        lower = slice(self._first_adapted)
        return torch.split(self._through(lower, x, partial(_attend_apart, sizes)), sizes)

    def adapted_states(self, frozen: Sequence[Tensor]) -> Sequence[Tensor]:
        sizes, upper = [len(states) for states in frozen], slice(self._first_adapted, None)
        x = self._through(upper, torch.cat(list(frozen)), partial(_attend_apart, sizes))
        return torch.split(x.float(), sizes)
