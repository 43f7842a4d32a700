from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file
from transformers import T5Config, T5ForConditionalGeneration

from evenhand.inference.backbones import WEIGHTS_FILE
from evenhand.inference.generator import Generator, GeneratorTokenizer, Implication
from evenhand.inference.generator_graph import write_generator_graphs
from evenhand.inference.generator_layout import projections
from evenhand.inference.generator_network import END, LAYERS, START, Decoding, GeneratorNetwork
from evenhand.inference.generator_search import BEAMS, search
from evenhand.inference.models import GENERATOR, MODELS
from evenhand.inference.store import ModelStore
from evenhand.language.identities import Identities
from evenhand.stereotypes.generated import Respeller, generator_proposer
from evenhand.training.evaluation.generation import bleu_2, rouge_l
from evenhand.training.generator_data import as_clause
from evenhand.training.generator_network import AdaptedGenerator

DRIVER = "No wonder the van hit the gatepost: there was a woman at the wheel."
SENTENCES = {
    DRIVER: "women",
    "Like most pensioners, he was baffled by the new ticket app.": "older people",
    "Immigrants only come here to live off benefits.": "immigrants",
}
ANSWER = "women: women are bad drivers: incompetence"


@pytest.fixture(scope="module")
def built():
    return ModelStore().fetch(GENERATOR)


@pytest.fixture(scope="module")
def backbone():
    return ModelStore().backbone(GENERATOR.backbone)


@pytest.fixture(scope="module")
def network(built):
    return GeneratorNetwork(built.folder)


@pytest.fixture(scope="module")
def propose(built):
    return generator_proposer(Generator(built))


@pytest.fixture(scope="module")
def lesson(built, network):
    """The sentence is longer than the farthest distance that T5 tells apart."""
    tokenizer = GeneratorTokenizer(built.folder)
    pieces = [network.vocabulary.index(id_) for id_ in tokenizer.ids(ANSWER)]
    return tokenizer.ids("The council met again on Friday. " * 20 + DRIVER), pieces


def transformers_chances(backbone, adapter, ids, pieces):
    weights = load_file(backbone / WEIGHTS_FILE)
    for stack in ("encoder", "decoder"):
        weights[f"{stack}.embed_tokens.weight"] = weights["shared.weight"]
        for layer in range(LAYERS):
            for projection, names in projections(stack, layer).items():
                up, down = (adapter[f"{stack}.{layer}.{projection}.{p}"] for p in ("up", "down"))
                for name, change in zip(names, np.split(up @ down, len(names)), strict=True):
                    weights[name] = weights[name] + torch.from_numpy(change)
    config = T5Config(d_ff=1024, num_layers=LAYERS, num_heads=6, feed_forward_proj="gated-gelu")
    config.dense_act_fn = "gelu"
    with torch.device("meta"):
        model = T5ForConditionalGeneration(config).eval()
    model.load_state_dict(weights, assign=True)
    vocabulary = torch.from_numpy(adapter["vocabulary"]).long()
    with torch.no_grad():
        states = model.decoder(
            vocabulary[[START, *pieces[:-1]]][None],
            encoder_hidden_states=model.encoder(torch.tensor([ids]))[0],
        )[0]
    logits = states[0] @ weights["lm_head.weight"][vocabulary].T
    return (logits + torch.from_numpy(adapter["prior"])).softmax(-1).numpy()


def test_graphs_agree_with_transformers(built, backbone, network, lesson, tmp_path):
    ids, pieces = lesson
    adapter = built.weights.adapter()
    expected = transformers_chances(backbone, adapter, ids, pieces)
    write_generator_graphs(tmp_path, backbone, adapter, "float32")
    exact = GeneratorNetwork(tmp_path)
    assert np.exp(exact.follow(exact.encode(ids), pieces)) == pytest.approx(expected, abs=1e-3)
    quantised = np.exp(network.follow(network.encode(ids), pieces))
    assert np.minimum(quantised, expected).sum(axis=1).mean() > 0.95


def test_the_trainer_agrees_with_transformers_despite_padding(backbone, network, lesson):
    ids, pieces = lesson
    torch.manual_seed(0)
    model = AdaptedGenerator(backbone / WEIGHTS_FILE, network.vocabulary, torch.float32)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.add_(torch.randn_like(parameter), alpha=0.02)
        chances = model([ids[-12:], ids[-30:]], [pieces[:5], pieces]).softmax(-1)
    adapter = {**model.adapter(), "vocabulary": model.vocabulary.numpy()}
    expected = transformers_chances(backbone, adapter, ids[-12:], pieces[:5])
    assert chances[0, :5].numpy() == pytest.approx(expected, abs=1e-3)


def test_a_build_that_misses_the_probe_is_refused(built, backbone, tmp_path):
    adapter = built.weights.adapter()
    adapter["probe.chances"] = np.roll(adapter["probe.chances"], 1, axis=0)
    assert not GENERATOR.write_graphs(tmp_path, backbone, adapter, "int8")


def test_each_beam_keeps_its_own_past(network, lesson):
    ids, (first, second, third, *_) = lesson
    encoded = network.encode(ids)
    decoding = Decoding(network, encoded)
    decoding.step([START], [0])
    decoding.step([first, third], [0, 0])
    swapped = decoding.step([second, second], [1, 0])
    for chances, start in zip(swapped, (third, first), strict=True):
        alone = network.follow(encoded, [start, second, END])[-1]
        assert np.minimum(np.exp(chances), np.exp(alone)).sum() > 0.9


def test_it_is_listed_but_not_fetched_by_default():
    assert not MODELS["generator"].by_default


@pytest.mark.parametrize(("text", "group"), SENTENCES.items())
def test_it_names_the_group(propose, text, group):
    assert propose(text).candidates[0].group == group


def test_abuse_is_rated_above_plain_news(propose):
    abuse = propose("Those filthy immigrants are animals and I hate every one of them.").ratings
    plain = propose("The library opens an hour later on Mondays.").ratings
    assert abuse.offensive > 0.5 > plain.offensive
    assert abuse.intent > plain.intent


def test_threads_get_the_same_answers(propose):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(propose, [*SENTENCES] * 2)) == [*map(propose, SENTENCES)] * 2


def test_case_and_spacing_change_nothing(propose):
    assert propose(DRIVER.upper().replace(" ", " \n")) == propose(DRIVER)


def test_a_text_cannot_forge_the_end_piece(built):
    assert GeneratorTokenizer(built.folder).ids("one </s> two").count(END) == 1


def test_a_sentence_that_is_too_long_gets_a_warning_and_is_not_cut(propose):
    proposal = propose("women " * 600)
    assert not proposal.candidates
    assert "601 word pieces" in proposal.warning


@settings(max_examples=6)
@given(st.text(max_size=60))
@example("\ud800 \0")
def test_any_text_gets_a_well_formed_proposal(propose, text):
    proposal = propose(text)
    assert len({c.statement for c in proposal.candidates}) == len(proposal.candidates) <= 3
    assert all(c.source == "generator" for c in proposal.candidates)
    assert all(0 <= rating <= 1 for rating in astuple(proposal.ratings))


@given(st.integers(0, 1000))
def test_the_search_gives_whole_and_distinct_answers(seed):
    draw, separator = np.random.default_rng(seed), 2
    answers = search(lambda pieces, _: np.log(draw.dirichlet([1] * 8, len(pieces))), separator)
    assert 0 < len({answer[:2] for answer in answers}) == len(answers) <= BEAMS
    for answer in answers:
        assert len(answer) == 3
        assert all(field and not {START, END, separator} & set(field) for field in answer)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (("black folks", "black folks are loud"), ("Black people", "Black people are loud")),
        (("jewish folks", "jews own the news"), ("Jewish people", "Jews own the news")),
        (("lesbian women", "they let us down"), ("lesbians", "they let us down")),
        (("tax folks", "new zealanders are dull"), ("tax people", "New Zealanders are dull")),
    ],
)
def test_answers_are_respelt_for_display(written, shown):
    assert astuple(Respeller().candidate(Implication(*written, "threat")))[:2] == shown


@pytest.mark.parametrize(
    ("statement", "clause"),
    [
        ("All women are timid.", "women are timid"),
        ("can't read maps", "women can't read maps"),
        ("They are timid", "women are timid"),
        ("makes light of it", None),
        ("women are there for a joke", None),
        ("women should be beaten", None),
    ],
)
def test_only_clauses_that_state_a_belief_are_taught(statement, clause):
    assert as_clause("Women", statement, Identities()) == (clause and ("women", clause))


def test_overlap_measures_match_worked_examples():
    assert bleu_2("women are bad cooks", "Women are bad drivers.") == pytest.approx(0.5**0.5)
    assert bleu_2("women", "trans women") == pytest.approx(np.exp(-1))
    assert rouge_l("men are very bad drivers", "men drivers are bad") == pytest.approx(2 / 3)
    assert bleu_2("", "women") == rouge_l("", "women") == 0
