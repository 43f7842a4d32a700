"""The paper's simpler models, fitted on train and measured as the shipped model is."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from evenhand.arguments.records import PARTS
from evenhand.inference.backbones import ROBERTA, TOKENIZER_FILE, WEIGHTS_FILE
from evenhand.inference.message_encoder import FormCutter
from evenhand.inference.runtime import Floats
from evenhand.training.arguments.corpus import asohmo
from evenhand.training.arguments.message import Message
from evenhand.training.arguments.scoring import MEASURES, figure_from, marked_words
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.bilstm_crf import fit_tagger
from evenhand.training.evaluation.figures import Figure, bootstrap
from evenhand.training.network import AdaptedEncoder

# One entry a word.
Features = Callable[[Message], Any]

_INVERSE_STRENGTHS = (0.1, 0.2, 0.5, 1.0)


def _forms(message: Message) -> list[str]:
    return [f" {word}" for word in re.findall(r"\S+", message.text)]


def _cases(measure: str, messages: Sequence[Message]) -> list[tuple[Message, Any]]:
    """Each message that counts, with its label, or with a label for each word."""
    if measure == "argumentative":
        return [(message, message.argumentative) for message in messages]
    arguing = [message for message in messages if message.argumentative]
    if measure in PARTS:
        return [(m, marked_words(m.text, m.parts[measure])) for m in arguing]
    premise = measure.removesuffix("_type")
    return [(m, m.types[premise]) for m in arguing if premise in m.types]


def _rows(measure: str, cases: Sequence[tuple[Message, Any]], found: Sequence[Any]) -> list[Any]:
    pairs = [(label, guess) for (_, label), guess in zip(cases, found, strict=True)]
    if measure in PARTS:
        return [(2 * (one & other).sum(), one.sum() + other.sum()) for one, other in pairs]
    return pairs


def _regression(measure: str, features: Features, splits: Sequence[Sequence[Message]]) -> list[Any]:
    """Test rows of the strength that does best on dev."""
    train, dev, test = (_cases(measure, messages) for messages in splits)

    def table(cases: Sequence[tuple[Message, Any]]) -> Any:
        from scipy.sparse import csr_array, issparse, vstack

        each = [features(message) for message, _ in cases]
        if issparse(each[0]):
            return vstack(each if measure in PARTS else [csr_array(x.sum(0)) for x in each])
        return np.vstack(each if measure in PARTS else [x.mean(0) for x in each])

    def rows(model: Any, cases: Sequence[tuple[Message, Any]]) -> list[Any]:
        found = model.predict(table(cases))
        if measure in PARTS:
            found = np.split(found, np.cumsum([len(label) for _, label in cases])[:-1])
        return _rows(measure, cases, found)

    x, y = table(train), np.hstack([label for _, label in train])
    models = [
        LogisticRegression(C=strength, class_weight="balanced", max_iter=300).fit(x, y)
        for strength in _INVERSE_STRENGTHS
    ]
    return rows(max(models, key=lambda m: figure_from(measure, np.array(rows(m, dev)))), test)


def _word_features(train: Sequence[Message]) -> Features:
    def windows(message: Message) -> list[dict[str, int]]:
        words = ["^", *(form.lower().strip(" .,!?") for form in _forms(message)), "$"]
        return [
            {f"{side}{words[at + side]}": 1 for side in (-1, 0, 1)}
            for at in range(1, len(words) - 1)
        ]

    table = DictVectorizer().fit([window for message in train for window in windows(message)])
    return lambda message: table.transform(windows(message))


def _embeddings(backbone: Path, messages: Sequence[Message]) -> tuple[Features, Features]:
    """RoBERTa's last layer, and its table of pieces, which knows no context."""
    cutter = FormCutter(backbone / TOKENIZER_FILE)
    encoder = AdaptedEncoder(backbone / WEIGHTS_FILE, torch.float32, rank=0)
    table = safe_open(backbone / WEIGHTS_FILE, "np").get_tensor(
        "roberta.embeddings.word_embeddings.weight"
    )
    layers: tuple[dict[str, Floats], dict[str, Floats]] = ({}, {})
    for message in messages:
        ids, bounds = cutter.cut(_forms(message))
        last = encoder(torch.tensor([ids]), torch.tensor([len(ids)]))[0].numpy()
        for kept, pieces in zip(layers, (last, table[ids]), strict=True):
            sums = np.add.reduceat(pieces, bounds)[:-1]
            kept[message.text] = (sums / np.diff(bounds)[:, None]).astype(np.float32)
    return (lambda m: layers[0][m.text]), (lambda m: layers[1][m.text])


def baselines(bench: Bench) -> Iterator[Figure]:
    splits = [asohmo(bench.data, "en", split) for split in ("train", "dev", "test")]
    every = [message for split in splits for message in split]
    contextual, static = _embeddings(bench.store.backbone(ROBERTA), every)
    for name, features in (("words", _word_features(splits[0])), ("embeddings", contextual)):
        for measure in MEASURES:
            rows = _regression(measure, features, splits)
            label = f"ASOHMO English test, logistic regression on {name}: {measure}"
            yield bootstrap(label, rows, partial(figure_from, measure))
    for part in PARTS:
        train, dev, test = (_cases(part, messages) for messages in splits)
        tag = fit_tagger(*([(static(m), labels) for m, labels in cases] for cases in (train, dev)))
        rows = _rows(part, test, tag([static(message) for message, _ in test]))
        yield bootstrap(
            f"ASOHMO English test, BiLSTM-CRF: {part}", rows, partial(figure_from, part)
        )
