"""Opens graphs in ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def open_graph(graph: Path | bytes) -> Any:
    """A single-threaded session that many workers may call at once."""
    # ONNX Runtime's own builds report usage to their maker unless told not to before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The graphs are written already fused, and a memory plan for each input length only grows.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    source = graph if isinstance(graph, bytes) else str(graph)
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def last_states(encoder: Any, ids: Sequence[int]) -> Floats:
    """One row a piece of one text, from the session of an encoder's graph."""
    ((states,),) = encoder.run(["last"], {"ids": [np.array([ids], np.int64)]})
    rows: Floats = states[0]
    return rows
