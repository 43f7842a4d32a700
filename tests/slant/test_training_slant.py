import gzip
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from mock_chat import mock_chat, says

from evenhand.errors import SettingsError
from evenhand.inference.store import ModelStore
from evenhand.settings.endpoint import endpoint_from
from evenhand.training.evaluation import slant, slant_chat, slant_votes
from evenhand.training.evaluation.bench import Bench
from evenhand.training.public_data import PublicData
from evenhand.training.slant import train_slant
from evenhand.training.slant_data import articles, folds_of, sentences_of

TEXTS = Path(__file__).with_name("texts")
LINES = {
    side: [s.text for s in sentences_of((TEXTS / f"{side}.txt").read_text("utf-8"))]
    for side in ("left", "right")
} | {"center": [f"The Senate will vote on tax legislation number {n} today." for n in range(12)]}


def rows(name, outlets, each):
    chance = random.Random(name)
    return [
        {
            "id": f"{name}{label}{outlet}{number}",
            "label": label,
            "url": f"https://www.{name}{label}{outlet}.example/{number}",
            "title": "A Vote in Congress",
            "content": " ".join(chance.sample(lines, 9)),
        }
        for label, lines in LINES.items()
        for outlet in range(outlets)
        for number in range(each)
    ]


@pytest.fixture(scope="module")
def bench(models, tmp_path_factory):
    """Weights trained on a small made-up corpus."""
    folder = tmp_path_factory.mktemp("slant")
    sentences = [(text, side != "center") for side, lines in LINES.items() for text in lines[:2]]
    sets = {
        "allsides/train": rows("train", 7, 4),
        "allsides/dev": rows("dev", 1, 2),
        "allsides/test": rows("test", 1, 2),
        "babe/test": [{"text": t, "label": "biased" if b else "no"} for t, b in sentences],
        "basil/sentences": [
            {"text": t, "lexical": b, "informational": False} for t, b in sentences
        ],
    }
    for name, content in sets.items():
        (folder / name).parent.mkdir(exist_ok=True)
        lines = "\n".join(map(json.dumps, content))
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    shutil.copytree(models.embedder.built.weights.folder, folder / "weights" / "embedder")
    store = ModelStore(weights=folder / "weights")
    train_slant(PublicData(folder), store, print)
    return Bench(PublicData(folder), store)


def test_no_outlet_is_in_two_folds(bench):
    found = articles(bench.data, "train")
    assert len(set(zip((a.outlet for a in found), folds_of(found), strict=True))) == 21


def test_trained_weights_load_and_tell_the_sides_apart(bench):
    figures = {f.name: f.value for f in (*slant.slant(bench), *slant_votes.votes(bench))}
    assert figures["AllSides test: macro F1, forced to answer"] == 1
    assert "BABE test, vote of the default set: micro F1" in figures


def test_an_endpoints_answers_are_scored_with_and_without_examples(bench):
    with pytest.raises(SettingsError, match="--chat-url"):
        next(slant_chat.prompting(bench))
    with mock_chat() as server:
        server.plays(says({"leaning": "left"}))
        asking = replace(bench, endpoint=endpoint_from(server.url, "mock", cache=False))
        figures = {figure.name: figure.value for figure in slant_chat.prompting(asking)}
    assert figures["AllSides test, zero-shot: macro F1"] == pytest.approx(1 / 6, abs=1e-3)
    assert figures["BABE test, few-shot: recall"] == 1
    sent = [request.body["messages"][-1]["content"] for request in server.requests]
    assert 2 * sum('"examples"' in message for message in sent) == len(sent)
