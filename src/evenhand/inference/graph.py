"""Writes ONNX graphs node by node, with int8 products where asked."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, Literal

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from evenhand.inference.runtime import Floats

# x86 processors without VNNI can overflow on full-range int8 weights; seven bits cannot.
Precision = Literal["int8", "int7", "float32"]
_LARGEST_WEIGHT = {"int8": 127, "int7": 63}
_FUSED = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}


def _quantise_rows(matrix: Floats, largest: int) -> tuple[Any, Floats]:
    scale = (np.maximum(np.abs(matrix).max(axis=1), 1e-12) / largest).astype(np.float32)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


def _scalar(name: str, kind: int = TensorProto.BOOL) -> Any:
    return helper.make_tensor_value_info(name, kind, [])


def _tensor(name: str, kind: int = TensorProto.FLOAT) -> Any:
    return helper.make_tensor_value_info(name, kind, None)


def _sequence(name: str, kind: int = TensorProto.FLOAT) -> Any:
    return helper.make_tensor_sequence_value_info(name, kind, None)


class GraphWriter:
    """Methods take and return the names of values in the graph."""

    def __init__(self, precision: Precision) -> None:
        self.precision = precision
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._names = (f"value{number}" for number in count())

    def constant(self, value: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def node(self, kind: str, *inputs: str, name: str | None = None, **attributes: Any) -> str:
        return self.nodes(kind, inputs, [name or next(self._names)], **attributes)[0]

    def nodes(
        self, kind: str, inputs: Sequence[str], outputs: list[str], **attributes: Any
    ) -> list[str]:
        domain = "com.microsoft" if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def for_each(self, sequence: str, step: Callable[[str], str], name: str | None = None) -> str:
        """The sequence of what `step` makes of each tensor in a sequence."""
        length, empty = self.node("SequenceLength", sequence), self.node("SequenceEmpty")
        at, go_on, so_far = (next(self._names) for _ in range(3))
        outer, self._nodes = self._nodes, []
        more = self.node("SequenceInsert", so_far, step(self.node("SequenceAt", sequence, at)))
        inputs = [_scalar(at, TensorProto.INT64), _scalar(go_on), _sequence(so_far)]
        outputs = [_scalar(self.node("Identity", go_on)), _sequence(more)]
        body, self._nodes = helper.make_graph(self._nodes, "step", inputs, outputs), outer
        return self.node("Loop", length, "", empty, name=name, body=body)

    def look_up(self, table: Floats, ids: str) -> str:
        if self.precision == "float32":
            return self.node("Gather", self.constant(table), ids)
        rows, scale = _quantise_rows(table, 127)
        found = self.node("Cast", self.node("Gather", self.constant(rows), ids), to=1)
        return self.node("Mul", found, self.node("Gather", self.constant(scale[:, None]), ids))

    def linear(self, x: str, weight: Floats, bias: Floats, ranges: Floats | None = None) -> str:
        """x @ weight.T + bias. `ranges` is the largest activation seen in each channel of x."""
        if self.precision == "float32":
            product = self.node("MatMul", x, self.constant(weight.T))
            return self.node("Add", product, self.constant(bias))
        if ranges is not None:
            # SmoothQuant: a few channels are huge, and would leave the rest no int8 steps.
            smoothing = np.sqrt(np.maximum(ranges, 1e-2) / np.abs(weight).max(axis=0).clip(1e-5))
            x = self.node("Mul", x, self.constant(1 / smoothing))
            weight = weight * smoothing
        rows, scale = _quantise_rows(weight, _LARGEST_WEIGHT[self.precision])
        operands = (self.constant(rows.T), self.constant(scale), "", self.constant(bias))
        return self.node("DynamicQuantizeMatMul", x, *operands)

    def serialise(
        self, inputs: dict[str, int], outputs: Sequence[str], *, sequences: bool = False
    ) -> bytes:
        """`inputs` maps names to TensorProto types. Outputs are floats."""
        declare = _sequence if sequences else _tensor
        graph = helper.make_graph(
            self._nodes,
            "evenhand",
            [declare(name, kind) for name, kind in inputs.items()],
            [declare(name) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        serialised: bytes = helper.make_model(
            graph, opset_imports=opsets, ir_version=9
        ).SerializeToString()
        return serialised
