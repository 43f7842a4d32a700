"""The graph of a BERT-style encoder with its adapter added in. It reads one sentence a call."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from evenhand.inference.graph import GraphWriter, Precision
from evenhand.inference.runtime import Floats

PROJECTIONS = {
    "qkv": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "expand": ["intermediate.dense"],
    "shrink": ["output.dense"],
}
ATTENTION_HEADS = 12


class _EncoderWriter:
    def __init__(self, weights: Path, adapter: Mapping[str, Floats], precision: Precision) -> None:
        self.graph = GraphWriter(precision)
        self._file = safe_open(weights, "np")
        self._adapter = adapter
        names = self._file.keys()
        is_roberta = any(name.startswith("roberta.") for name in names)
        self._prefix = "roberta." if is_roberta else ""
        self._first_position, self._epsilon = (2, 1e-5) if is_roberta else (0, 1e-12)
        self.layers = sum(name.endswith("intermediate.dense.bias") for name in names)
        self.projection_inputs: list[str] = []

    def _tensor(self, name: str) -> Floats:
        tensor: Floats = self._file.get_tensor(self._prefix + name)
        return tensor

    def _add_and_normalise(self, x: str, skip: str, name: str) -> str:
        scale, shift = (
            self.graph.constant(self._tensor(f"{name}.{p}")) for p in ("weight", "bias")
        )
        # The fused SkipLayerNormalization is six times slower than these two.
        total = self.graph.node("Add", x, skip)
        return self.graph.node("LayerNormalization", total, scale, shift, epsilon=self._epsilon)

    def _project(self, x: str, layer: int, projection: str) -> str:
        parts = [f"encoder.layer.{layer}.{part}" for part in PROJECTIONS[projection]]
        weight = np.concatenate([self._tensor(f"{part}.weight") for part in parts])
        bias = np.concatenate([self._tensor(f"{part}.bias") for part in parts])
        name = f"layers.{layer}.{projection}"
        if f"{name}.up" in self._adapter:
            weight += self._adapter[f"{name}.up"] @ self._adapter[f"{name}.down"]
        if self.graph.precision == "float32":
            self.projection_inputs.append(self.graph.node("Identity", x, name=f"{name}.ranges"))
        return self.graph.linear(x, weight, bias, self._adapter.get(f"{name}.ranges"))

    def embed(self) -> str:
        graph = self.graph
        places = self._tensor("embeddings.position_embeddings.weight")[self._first_position :]
        places = places + self._tensor("embeddings.token_type_embeddings.weight")[0]
        length = graph.node("Shape", "ids", start=1)
        used = graph.node(
            "Slice", graph.constant(places[None]), graph.constant([0]), length, graph.constant([1])
        )
        words = graph.look_up(self._tensor("embeddings.word_embeddings.weight"), "ids")
        return self._add_and_normalise(words, used, "embeddings.LayerNorm")

    def layer(self, x: str, index: int) -> str:
        graph, name = self.graph, f"encoder.layer.{index}"
        thirds = [f"{part}{index}" for part in "qkv"]
        graph.nodes("Split", [self._project(x, index, "qkv")], thirds, axis=2)
        attended = graph.node("MultiHeadAttention", *thirds, num_heads=ATTENTION_HEADS)
        mixed = self._project(attended, index, "mix")
        x = self._add_and_normalise(mixed, x, f"{name}.attention.output.LayerNorm")
        expanded = graph.node("Gelu", self._project(x, index, "expand"))
        shrunk = self._project(expanded, index, "shrink")
        return self._add_and_normalise(shrunk, x, f"{name}.output.LayerNorm")


def encoder_graph(
    weights: Path, adapter: Mapping[str, Floats], precision: Precision, *, middle: int | None = None
) -> bytes:
    """Takes `ids`, and gives the states of the `last` and the `middle` layer, by default half way.

    A float32 graph also gives each projection's input, from which smoothing ranges are measured.
    """
    writer = _EncoderWriter(weights, adapter, precision)
    states = [writer.embed()]
    for index in range(writer.layers):
        states.append(writer.layer(states[-1], index))
    outputs = [
        writer.graph.node("Identity", states[-1], name="last"),
        writer.graph.node("Identity", states[middle or writer.layers // 2], name="middle"),
    ]
    return writer.graph.serialise({"ids": TensorProto.INT64}, outputs + writer.projection_inputs)
