"""The encoder and decoder graphs of T5 with its adapter added in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from evenhand.inference.backbones import WEIGHTS_FILE
from evenhand.inference.generator_layout import (
    EPSILON,
    FARTHEST,
    bias_by_offset,
    buckets_name,
    norm_name,
    projections,
)
from evenhand.inference.generator_network import (
    ATTENTION_HEADS,
    DECODER_FILE,
    ENCODER_FILE,
    LAYERS,
    MEMORY,
    PAST,
    PRESENT,
    VOCABULARY_FILE,
)
from evenhand.inference.graph import GraphWriter, Precision
from evenhand.inference.runtime import Floats

# T5 does not divide its attention scores by the root of the head's width.
_ATTENTION: dict[str, Any] = {"num_heads": ATTENTION_HEADS, "scale": 1.0}


class _StackWriter:
    def __init__(
        self, stack: str, weights: Path, adapter: Mapping[str, Floats], precision: Precision
    ) -> None:
        self.graph = GraphWriter(precision)
        self._stack = stack
        self._file = safe_open(weights, "np")
        self._adapter = adapter

    def tensor(self, name: str) -> Floats:
        tensor: Floats = self._file.get_tensor(name)
        return tensor

    def _normalise(self, x: str, name: str) -> str:
        scale = self.graph.constant(self.tensor(name))
        return self.graph.node("SimplifiedLayerNormalization", x, scale, axis=-1, epsilon=EPSILON)

    def before(self, x: str, layer: int, sublayer: int) -> str:
        return self._normalise(x, norm_name(self._stack, layer, sublayer))

    def final(self, x: str) -> str:
        return self._normalise(x, f"{self._stack}.final_layer_norm.weight")

    def _linear(self, x: str, weight: Floats) -> str:
        graph, bias = self.graph, np.zeros(len(weight), np.float32)
        if graph.precision == "float32":
            return graph.linear(x, weight, bias)
        # Some pieces have far larger activations than the rest, and int8 takes one scale for
        # its whole input. So each piece is scaled to the same size first.
        largest = graph.node("ReduceMax", graph.node("Abs", x), axes=[-1])
        product = graph.linear(graph.node("Div", x, largest), weight, bias)
        return graph.node("Mul", product, largest)

    def project(self, x: str, layer: int, projection: str, stack: str | None = None) -> str:
        stack = stack or self._stack
        weight = np.concatenate([self.tensor(n) for n in projections(stack, layer)[projection]])
        name = f"{stack}.{layer}.{projection}"
        weight += self._adapter[f"{name}.up"] @ self._adapter[f"{name}.down"]
        return self._linear(x, weight)

    def split(self, x: str, names: list[str]) -> list[str]:
        return self.graph.nodes("Split", [x], names, axis=2)

    def places(self, count: str) -> str:
        """From 0 to just below the number that the one-element tensor `count` holds."""
        graph = self.graph
        return graph.node(
            "Range", graph.constant(0), graph.node("Squeeze", count), graph.constant(1)
        )

    def attention_bias(self, queries: str, keys: str) -> str:
        """Shaped [1, heads, queries, keys], from the places of the queries and of the keys."""
        graph = self.graph
        offsets = graph.node("Sub", keys, graph.node("Unsqueeze", queries, graph.constant([1])))
        shifted = graph.node("Add", offsets, graph.constant(FARTHEST))
        columns = graph.node("Clip", shifted, graph.constant(0), graph.constant(2 * FARTHEST))
        table = bias_by_offset(self._stack, self.tensor(buckets_name(self._stack)))
        return graph.node("Gather", graph.constant(table[None]), columns, axis=2)

    def attend(self, x: str, layer: int, bias: str, past: list[str], present: list[str]) -> str:
        joined = self.project(self.before(x, layer, 0), layer, "qkv")
        thirds = self.split(joined, [f"{part}{layer}" for part in "qkv"])
        inputs, outputs = [*thirds, "", "", bias, *past], [f"attended{layer}", *present]
        attended = self.graph.nodes("MultiHeadAttention", inputs, outputs, **_ATTENTION)[0]
        return self.graph.node("Add", x, self.project(attended, layer, "mix"))

    def consult(self, x: str, layer: int, memory: list[str]) -> str:
        """The beams ask as if they were one sequence, so they share one copy of the memory."""
        graph = self.graph
        asked = self.project(self.before(x, layer, 1), layer, "ask")
        in_a_row = graph.node("Transpose", asked, perm=[1, 0, 2])
        recalled = graph.node("MultiHeadAttention", in_a_row, *memory, **_ATTENTION)
        by_beam = graph.node("Transpose", recalled, perm=[1, 0, 2])
        return graph.node("Add", x, self.project(by_beam, layer, "recall"))

    def feed(self, x: str, layer: int, sublayer: int) -> str:
        graph = self.graph
        expanded = self.project(self.before(x, layer, sublayer), layer, "expand")
        gate, value = self.split(expanded, [f"gate{layer}", f"gated{layer}"])
        gated = graph.node("Mul", graph.node("Gelu", gate), value)
        return graph.node("Add", x, self.project(gated, layer, "shrink"))


def _of_layer(names: list[str], layer: int) -> list[str]:
    return names[2 * layer : 2 * layer + 2]


def _encoder(writer: _StackWriter) -> bytes:
    graph = writer.graph
    places = writer.places(graph.node("Shape", "ids", start=1))
    bias = writer.attention_bias(places, places)
    x = graph.look_up(writer.tensor("shared.weight"), "ids")
    for layer in range(LAYERS):
        x = writer.feed(writer.attend(x, layer, bias, [], []), layer, 1)
    states = graph.node("Identity", writer.final(x), name="states")
    for layer in range(LAYERS):
        writer.split(writer.project(states, layer, "memory", "decoder"), _of_layer(MEMORY, layer))
    return graph.serialise({"ids": TensorProto.INT64}, [states, *MEMORY])


def _decoder(writer: _StackWriter, vocabulary: list[int], prior: Floats) -> bytes:
    graph = writer.graph
    written = graph.node("Shape", PAST[0], start=2, end=3)
    places = writer.places(graph.node("Add", written, graph.constant([1])))
    bias = writer.attention_bias(written, places)
    x = graph.look_up(writer.tensor("shared.weight")[vocabulary], "pieces")
    for layer in range(LAYERS):
        x = writer.attend(x, layer, bias, _of_layer(PAST, layer), _of_layer(PRESENT, layer))
        x = writer.feed(writer.consult(x, layer, _of_layer(MEMORY, layer)), layer, 2)
    # The output layer stays in float32. In int8 it alone moves a twelfth of the probability.
    output = graph.constant(writer.tensor("lm_head.weight")[vocabulary].T)
    logits = graph.node("MatMul", writer.final(x), output)
    graph.node("LogSoftmax", graph.node("Add", logits, graph.constant(prior)), name="chances")
    caches: dict[str, int] = dict.fromkeys(MEMORY + PAST, TensorProto.FLOAT)
    return graph.serialise({"pieces": TensorProto.INT64, **caches}, ["chances", *PRESENT])


def write_generator_graphs(
    folder: Path, backbone: Path, adapter: Mapping[str, Floats], precision: Precision
) -> None:
    """Writes the files that `GeneratorNetwork` opens."""
    vocabulary = adapter["vocabulary"].astype(np.int64).tolist()
    encoder, decoder = (
        _StackWriter(stack, backbone / WEIGHTS_FILE, adapter, precision)
        for stack in ("encoder", "decoder")
    )
    (folder / ENCODER_FILE).write_bytes(_encoder(encoder))
    (folder / DECODER_FILE).write_bytes(_decoder(decoder, vocabulary, adapter["prior"]))
    np.save(folder / VOCABULARY_FILE, vocabulary)
