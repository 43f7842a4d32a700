"""Trains the generator, and writes its adapter and its ratings head in the form that ships."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from evenhand.inference.embedder import Embedder
from evenhand.inference.generator import RATINGS, GeneratorTokenizer, Implication
from evenhand.inference.generator_network import GeneratorNetwork
from evenhand.inference.models import EMBEDDER, GENERATOR
from evenhand.inference.runtime import Floats
from evenhand.inference.store import BuiltModel, ModelStore
from evenhand.inference.workers import map_in_order
from evenhand.language.identities import Identities
from evenhand.training.example import Split
from evenhand.training.export import export_adapter, export_head
from evenhand.training.fitting import linear_head
from evenhand.training.generator_adapter import SEED, Batcher, Cut, train_generator
from evenhand.training.generator_data import Lessons, post_text
from evenhand.training.generator_network import AdaptedGenerator
from evenhand.training.public_data import PublicData

SOURCES = ["sbic", "implicit-hate", "model-written contrasts", "model-written catalogue"]
PROBE = (
    "For a man of his age, the new treasurer copes surprisingly well with the spreadsheets.",
    Implication("older people", "older people are bad with technology", "incompetence"),
)


def shipped_tensors(model: AdaptedGenerator, probe: Cut) -> dict[str, Any]:
    """The adapter and its vocabulary, with PyTorch's answer to a probe to check builds by."""
    ids, pieces = probe
    with torch.no_grad():
        chances = model([ids], [pieces])[0].softmax(-1).numpy()
    floats = {**model.adapter(), "probe.chances": chances}
    return {
        **{name: tensor.astype(np.float16) for name, tensor in floats.items()},
        "vocabulary": model.vocabulary.numpy(),
        "probe.ids": np.array(ids),
        "probe.pieces": np.array(pieces),
    }


def fit_ratings(data: PublicData, built: BuiltModel) -> dict[str, Floats]:
    """A linear head over the built encoder's mean state, fitted to the workers' mean ratings."""
    tokenizer, network = GeneratorTokenizer(built.folder), GeneratorNetwork(built.folder)

    def read(split: Split) -> tuple[Tensor, Tensor]:
        rows = [r for r in data.sbic_rows(split) if all(r[name] is not None for name in RATINGS)]
        ids = [tokenizer.ids(post_text(row["text"])) for row in rows]
        states = list(map_in_order(lambda one: network.encode(one).states.mean(axis=0), ids))
        scores = [[float(row[name]) for name in RATINGS] for row in rows]
        return torch.from_numpy(np.stack(states)), torch.tensor(scores)

    (train, train_scores), (dev, dev_scores) = read("train"), read("dev")
    centre, spread = train.mean(0), train.std(0)
    train, dev = (train - centre) / spread, (dev - centre) / spread
    layers = [
        linear_head((train, train_scores[:, at]), (dev, dev_scores[:, at]), 1)
        for at in range(len(RATINGS))
    ]
    weight = torch.cat([layer.weight for layer in layers]) / spread
    bias = torch.cat([layer.bias for layer in layers]) - weight @ centre
    return {"out.weight": weight.numpy(), "out.bias": bias.numpy()}


def generator(
    data: PublicData, store: ModelStore, weights: Path, work: Path, log: Callable[[str], None]
) -> None:
    """`store` must read its weights from `weights`, which must hold the embedder already."""
    backbone = store.backbone(GENERATOR.backbone)
    lessons = Lessons(data, Embedder(store.fetch(EMBEDDER)))
    sources = (lessons.sbic, lessons.implicit_hate, lessons.contrasts)
    train = {source.__name__: source("train") for source in sources}
    train["catalogue"] = lessons.catalogue()
    dev = {source.__name__: source("dev") for source in sources}
    log("Lessons: " + ", ".join(f"{name} {len(found)}" for name, found in train.items()))

    mixed = [lesson for found in train.values() for lesson in found]
    batcher = Batcher(backbone, mixed, list(Identities().groups))
    work.mkdir(parents=True, exist_ok=True)
    model = train_generator(backbone, batcher, mixed, dev, work / "generator.pt", log)
    tensors = shipped_tensors(model, batcher.cut(*PROBE))
    export_adapter(weights, GENERATOR, tensors, {"data": SOURCES, "seed": SEED})

    log("Fitting the ratings head")
    ratings = fit_ratings(data, store.fetch(GENERATOR))
    export_head(weights / GENERATOR.name, "ratings", ratings, {"labels": RATINGS})
