"""Every graph is compared with the publisher's network in PyTorch."""

import numpy as np
import pytest
import torch
from transformers import AutoModel

from evenhand.inference.backbones import WEIGHTS_FILE
from evenhand.inference.encoder import MOST_PIECES
from evenhand.inference.encoder_graph import PROJECTIONS, encoder_graph
from evenhand.inference.models import EMBEDDER, ENCODER, mean_cosine
from evenhand.inference.runtime import last_states, open_graph
from evenhand.text.tokens import tokenize
from evenhand.training.network import AdaptedEncoder

TEXT = "The council delayed its vote on the reckless harbour plan until March."


def published(model):
    return AutoModel.from_pretrained(model.backbone.repository, revision=model.backbone.revision)


@pytest.fixture(scope="module")
def reference(models):
    """Piece ids, and their states from `transformers` with the adapter added in."""
    network, adapter = published(ENCODER), models.weights.adapter()
    for name in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        _, layer, projection = name.split(".")
        change = torch.from_numpy(adapter[f"{name}.up"] @ adapter[f"{name}.down"])
        parts = PROJECTIONS[projection]
        for part, piece in zip(parts, change.chunk(len(parts)), strict=True):
            network.get_submodule(f"encoder.layer.{layer}.{part}").weight.data += piece
    ids = np.array([models.reader.encoder.cutter.cut(tokenize(TEXT))[0]])
    with torch.no_grad():
        return ids, network(torch.from_numpy(ids)).last_hidden_state.numpy()


@pytest.mark.parametrize(
    ("precision", "least"), [("float32", 0.9999), ("int8", 0.98), ("int7", 0.97)]
)
def test_the_encoder_graph_agrees_with_pytorch(models, reference, precision, least):
    ids, expected = reference
    backbone = models.store.backbone(ENCODER.backbone) / WEIGHTS_FILE
    session = open_graph(encoder_graph(backbone, models.weights.adapter(), precision))
    assert mean_cosine(last_states(session, ids[0]), expected) > least


def test_the_training_network_agrees_with_pytorch_despite_padding(models, reference):
    ids, expected = reference
    network = AdaptedEncoder(models.store.backbone(ENCODER.backbone) / WEIGHTS_FILE, torch.float32)
    adapter = models.weights.adapter()
    network.load_state_dict(
        {name: torch.from_numpy(adapter[name]) for name in network.state_dict()}
    )
    padded = torch.from_numpy(np.pad(ids, ((0, 0), (0, 5)), constant_values=1))
    with torch.no_grad():
        states = network(padded, torch.tensor([ids.shape[1]]))[:, :-5].numpy()
    assert np.allclose(states, expected, atol=1e-3)


def test_the_embedder_agrees_with_pytorch(models):
    ids = models.embedder._loaded[0].encode(TEXT).ids
    with torch.no_grad():
        expected = published(EMBEDDER)(torch.tensor([ids])).last_hidden_state[0].mean(0).numpy()
    assert mean_cosine(models.embedder.embed(TEXT), expected) > 0.98


def test_a_sentence_beyond_the_window_gets_a_state_for_every_token(models):
    tokens = tokenize("😡" * MOST_PIECES)
    assert models.reader.encoder.encode(tokens).last.shape == (MOST_PIECES, 768)


def test_sentences_read_together_get_the_states_that_each_gets_alone(models):
    encoder = models.reader.encoder
    sentences = [tokenize(text) for text in (TEXT, "No.", "😡" * MOST_PIECES, TEXT, "It rained.")]
    encoder.forget()
    alone = list(map(encoder.encode, sentences))
    encoder.forget()
    for one, other in zip(alone, encoder.encode_many(sentences), strict=True):
        assert one is not other
        assert all(map(np.array_equal, vars(one).values(), vars(other).values()))
