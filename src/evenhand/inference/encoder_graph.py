"""The graph of a BERT-style encoder with its adapter added in."""

from collections.abc import Mapping
from functools import partial, reduce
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
        self.projection_inputs: dict[str, str] = {}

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
            # In float32 the sum would vary with the processor, and so would the rounding to int8.
            weight += self._adapter[f"{name}.up"].astype("f8") @ self._adapter[f"{name}.down"]
        self.projection_inputs[name] = x
        return self.graph.linear(x, weight, bias, self._adapter.get(f"{name}.ranges"))

    def embed(self, ids: str) -> str:
        graph = self.graph
        places = self._tensor("embeddings.position_embeddings.weight")[self._first_position :]
        places = places + self._tensor("embeddings.token_type_embeddings.weight")[0]
        length = graph.node("Shape", ids, start=1)
        used = graph.node(
            "Slice", graph.constant(places[None]), graph.constant([0]), length, graph.constant([1])
        )
        words = graph.look_up(self._tensor("embeddings.word_embeddings.weight"), ids)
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
    """From a list of `ids` to the states of the `last` and the `middle` layer, by default half way.

    Every text goes through a layer before any goes through the next, so that the layer's weights
    come from memory once. The texts share no int8 scale, so none changes another's states.
    """
    writer = _EncoderWriter(weights, adapter, precision)
    names = {(middle or writer.layers // 2) - 1: "middle", writer.layers - 1: "last"}
    states = writer.graph.for_each("ids", writer.embed)
    for index in range(writer.layers):
        states = writer.graph.for_each(states, partial(writer.layer, index=index), names.get(index))
    return writer.graph.serialise({"ids": TensorProto.INT64}, ["last", "middle"], sequences=True)


def measuring_graph(weights: Path, adapter: Mapping[str, Floats]) -> bytes:
    """From one text's `ids` to its `last` states in float32, and each projection's input."""
    writer = _EncoderWriter(weights, adapter, "float32")
    last = reduce(writer.layer, range(writer.layers), writer.embed("ids"))
    outputs = [writer.graph.node("Identity", last, name="last")]
    for name, value in writer.projection_inputs.items():
        outputs.append(writer.graph.node("Identity", value, name=f"{name}.ranges"))
    return writer.graph.serialise({"ids": TensorProto.INT64}, outputs)
