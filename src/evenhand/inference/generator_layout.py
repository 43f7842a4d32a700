"""Where T5's weights lie in its file. The trainer and the graphs read them the same way."""

import numpy as np
from numpy.typing import NDArray

from evenhand.inference.runtime import Floats

EPSILON = 1e-6
# Pieces that are further apart than this all get the same attention bias.
FARTHEST = 128


def projections(stack: str, layer: int) -> dict[str, list[str]]:
    """Each product in a layer of the `encoder` or `decoder`, with the matrices that it joins."""
    own, crossed = "0.SelfAttention", "1.EncDecAttention"
    fed = "1.DenseReluDense" if stack == "encoder" else "2.DenseReluDense"
    parts = {
        "qkv": [f"{own}.q", f"{own}.k", f"{own}.v"],
        "mix": [f"{own}.o"],
        "expand": [f"{fed}.wi_0", f"{fed}.wi_1"],
        "shrink": [f"{fed}.wo"],
    }
    if stack == "decoder":
        parts["ask"] = [f"{crossed}.q"]
        parts["memory"] = [f"{crossed}.k", f"{crossed}.v"]
        parts["recall"] = [f"{crossed}.o"]
    return {
        projection: [f"{stack}.block.{layer}.layer.{name}.weight" for name in names]
        for projection, names in parts.items()
    }


def norm_name(stack: str, layer: int, sublayer: int) -> str:
    return f"{stack}.block.{layer}.layer.{sublayer}.layer_norm.weight"


def buckets_name(stack: str) -> str:
    return f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"


def _bucket(distances: NDArray[np.int64], buckets: int) -> NDArray[np.int64]:
    """Near distances have a bucket each, and far ones share them on a log scale."""
    exact = buckets // 2
    share = np.log2(np.maximum(distances, 1) / exact) / np.log2(FARTHEST / exact)
    far = np.minimum(exact + (share * exact).astype(np.int64), buckets - 1)
    return np.where(distances < exact, distances, far)


def bias_by_offset(stack: str, buckets: Floats) -> Floats:
    """For each head, the bias toward a key from -FARTHEST to FARTHEST places after its query."""
    offsets = np.arange(-FARTHEST, FARTHEST + 1)
    if stack == "decoder":
        rows = _bucket(np.maximum(-offsets, 0), len(buckets))
    else:
        half = len(buckets) // 2
        rows = half * (offsets > 0) + _bucket(np.abs(offsets), half)
    return np.ascontiguousarray(buckets[rows].T)
