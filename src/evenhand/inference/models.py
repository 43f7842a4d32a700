"""The models that Evenhand can run, and how each one's graphs are written and checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from evenhand.inference.backbones import (
    FLAN_T5,
    MINILM,
    ROBERTA,
    WEIGHTS_FILE,
    XLM_ROBERTA,
    Backbone,
)
from evenhand.inference.runtime import Floats, last_states, open_graph

if TYPE_CHECKING:
    from evenhand.inference.graph import Precision

GRAPH_FILE = "graph.onnx"
# Sound int8 graphs agree with float32 to about 0.99; overflow falls far below.
LEAST_AGREEMENT = 0.95


@dataclass(frozen=True)
class Model:
    name: str
    purpose: str
    backbone: Backbone
    # Writes graphs into a folder, from the backbone's folder and the adapter. It answers whether
    # they give, on this processor, the outputs stored with the adapter.
    write_graphs: Callable[[Path, Path, Mapping[str, Floats], "Precision"], bool]
    by_default: bool = True


def mean_cosine(one: Floats, other: Floats) -> float:
    lengths = np.linalg.norm(one, axis=-1) * np.linalg.norm(other, axis=-1)
    return float(((one * other).sum(axis=-1) / lengths).mean())


def _write_encoder(
    folder: Path,
    backbone: Path,
    adapter: Mapping[str, Floats],
    precision: "Precision",
    least: float = LEAST_AGREEMENT,
) -> bool:
    from evenhand.inference.encoder_graph import encoder_graph

    (folder / GRAPH_FILE).write_bytes(encoder_graph(backbone / WEIGHTS_FILE, adapter, precision))
    states = last_states(open_graph(folder / GRAPH_FILE), adapter["probe.ids"][0].tolist())
    return mean_cosine(states, adapter["probe.states"]) >= least


def _write_generator(
    folder: Path, backbone: Path, adapter: Mapping[str, Floats], precision: "Precision"
) -> bool:
    from evenhand.inference.generator_graph import write_generator_graphs
    from evenhand.inference.generator_network import GeneratorNetwork

    write_generator_graphs(folder, backbone, adapter, precision)
    network = GeneratorNetwork(folder)
    ids, pieces = (adapter[f"probe.{name}"].astype(np.int64).tolist() for name in ("ids", "pieces"))
    chances = np.exp(network.follow(network.encode(ids), pieces))
    return mean_cosine(chances, adapter["probe.chances"]) >= LEAST_AGREEMENT


ENCODER = Model("encoder", "reads every sentence", ROBERTA, _write_encoder)
# Without VNNI its int8 graph overflows a little, and agrees to 0.977 where seven bits give 0.984.
EMBEDDER = Model(
    "embedder",
    "matches words and sentences by meaning",
    MINILM,
    partial(_write_encoder, least=0.98),
)
GENERATOR = Model(
    "generator", "words the stereotype in a sentence", FLAN_T5, _write_generator, by_default=False
)
ARGUMENTS = Model(
    "tagger", "takes English messages apart", ROBERTA, _write_encoder, by_default=False
)
SPANISH = Model(
    "spanish-tagger", "takes Spanish messages apart", XLM_ROBERTA, _write_encoder, by_default=False
)
MODELS = {model.name: model for model in (ENCODER, EMBEDDER, GENERATOR, ARGUMENTS, SPANISH)}
