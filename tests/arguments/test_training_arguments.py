import numpy as np
import pytest
import torch

from evenhand.arguments.records import PARTS, Argument, Components, Piece
from evenhand.files import read_tsv
from evenhand.inference.backbones import ROBERTA
from evenhand.training.arguments.corpus import written_arguments, written_triage
from evenhand.training.arguments.fitting import Recipe, fit, new_network
from evenhand.training.arguments.message import Message, untag
from evenhand.training.arguments.scoring import score
from evenhand.training.own_data import EXAMPLES

TINY = Recipe(
    4, first_adapted=11, annotated_per_step=0, written_per_step=2, triage_per_step=2, masking=0.1
)


def test_tags_may_overlap():
    text, parts = untag("<j>a <g>b</j> c</g>")
    assert (text, parts["justification"][0].text, parts["collective"][0].text) == (
        *("a b c", "a b", "b c"),
    )


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_written_arguments_obey_the_scheme(language):
    path = EXAMPLES / f"arguments-{language}.tsv"
    for row, message in zip(read_tsv(path), written_arguments(path, language), strict=True):
        assert message.argumentative == bool(row["conclusion_type"])
        assert len(message.parts["pivot"]) in (0, 2)


def test_words_are_scored_whole_and_a_missed_argument_counts():
    text, parts = untag("<j>one two</j> three four")
    message = Message(text, "asohmo", argumentative=True, parts=parts)
    found = Argument(True, Components(*[(Piece(6, 10, "o th", 1),)] * len(PARTS)))
    assert score("justification", [(message, found)]) == 0.5
    assert score("justification", [(message, found), (message, Argument())]) == 1 / 3


def test_training_moves_the_adapter_and_goes_on_from_its_checkpoint(models, tmp_path):
    backbone, checkpoint = models.store.backbone(ROBERTA), tmp_path / "tagger.pt"
    messages = written_arguments(EXAMPLES / "arguments-en.tsv", "en")[:4]
    messages += written_triage(EXAMPLES / "triage-en.tsv", "en")[:4]
    network, again = new_network(backbone, TINY), new_network(backbone, TINY)
    fit(network, backbone, messages, TINY, checkpoint, print)
    assert network.encoder.layers[11].qkv.up.abs().sum() > 0
    fit(again, backbone, [], TINY, checkpoint, print)
    assert torch.equal(again.encoder.layers[11].qkv.up, network.encoder.layers[11].qkv.up)

    ids = torch.tensor([[0, 100, 200, 300, 2], [0, 400, 2, 1, 1]], device="cpu")
    with torch.no_grad():
        padded = network.encoder(ids, torch.tensor([5, 3]))
        apart = network.encoder.adapted_states(network.encoder.frozen_states([ids[0], ids[1, :3]]))
    np.testing.assert_allclose(apart[1], padded[1, :3], atol=1e-3)
