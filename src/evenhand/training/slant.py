"""Trains the slant verdict. Calibration sees only scores for outlets held out of the fit."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from evenhand.files import replacing
from evenhand.inference.embedder import WIDTH, Embedder
from evenhand.inference.models import EMBEDDER
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import MANIFEST_FILE
from evenhand.inference.store import ModelStore
from evenhand.settings.slant import TOP_INDICATORS
from evenhand.slant.analysis import is_short
from evenhand.slant.classifier import Classifier, Scores
from evenhand.slant.default_set import weighed, written_index
from evenhand.slant.descriptors import LocalDescriber
from evenhand.slant.index import EMBEDDING_MODEL, IndicatorIndex
from evenhand.slant.records import LEANINGS
from evenhand.slant.scope import is_us_politics
from evenhand.slant.verdict import Calibration, Weighing, score_features, vote_features
from evenhand.slant.vote import Ballot
from evenhand.slant.weights import TENSORS_FILE, VERSION, checksum_of, weights_folder
from evenhand.training import slant_calibration as fit
from evenhand.training.public_data import PublicData
from evenhand.training.slant_classifier import fit_classifiers
from evenhand.training.slant_data import (
    FOLDS,
    Article,
    articles,
    balanced_weights,
    folds_of,
    sentences_of,
)

# Calibration gains from more outlets, and little from more articles of each.
MOST_FROM_AN_OUTLET = 70


@dataclass(frozen=True)
class _HeldOut:
    """Articles, each with the fold whose classifier has not seen its outlet."""

    articles: list[Article]
    folds: fit.Numbers

    @property
    def labels(self) -> fit.Numbers:
        return np.array([LEANINGS.index(article.label) for article in self.articles])

    @property
    def weights(self) -> fit.Numbers:
        return balanced_weights(self.articles)


def _held_out(data: PublicData, fold_of: dict[str, int]) -> _HeldOut:
    """The outlets that only dev has are new to the last classifier too."""
    most = MOST_FROM_AN_OUTLET
    dev = [a for a in articles(data, "dev", most=most) if a.outlet not in fold_of]
    found = articles(data, "train", most=most) + dev
    return _HeldOut(found, np.array([fold_of.get(article.outlet, FOLDS) for article in found]))


def _fit_alone(held: _HeldOut, classifiers: Sequence[Classifier], whole: Floats) -> Floats:
    """Openings and titles teach it to be less sure of a short text."""
    cuts = [
        Scores(classifiers[fold], sentences_of(getattr(article, part))).without()
        for part in ("opening", "title")
        for article, fold in zip(held.articles, held.folds, strict=True)
    ]
    features = score_features(np.vstack([whole, cuts]))
    return fit.fit_chances(features, np.tile(held.labels, 3), np.tile(held.weights, 3))


def _weigh(
    index: IndicatorIndex, held: _HeldOut, vectors: Sequence[Floats], chosen: fit.Numbers
) -> dict[int, float]:
    rows = np.flatnonzero(chosen & (held.folds < FOLDS)).tolist()
    weights = balanced_weights([held.articles[at] for at in rows])
    found = [vectors[at] for at in rows]
    return fit.weigh_indicators(index, found, held.labels[rows], weights, TOP_INDICATORS)


def _crossed_votes(index: IndicatorIndex, held: _HeldOut, vectors: Sequence[Floats]) -> Floats:
    """Each half of the outlets is voted on with the weights that the other half gave."""
    halves = held.folds % 2
    weights = (_weigh(index, held, vectors, halves != half) for half in (0, 1))
    ballots = [Ballot(weighed(index, found), TOP_INDICATORS) for found in weights]
    votes = [fit.vote_shares(ballots[half], v) for half, v in zip(halves, vectors, strict=True)]
    return np.array(votes, np.float32)


def _macro_f1(held: _HeldOut, chances: Floats) -> float:
    table = np.zeros((len(LEANINGS), len(LEANINGS)))
    np.add.at(table, (held.labels, chances.argmax(axis=1)), held.weights)
    return round(float(np.mean(2 * table.diagonal() / (table.sum(0) + table.sum(1)))), 3)


def _export(folder: Path, tensors: dict[str, Any], facts: dict[str, Any]) -> None:
    content = save({name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()})
    manifest = {"version": VERSION, "id": checksum_of(content), **facts}
    written = f"{json.dumps(manifest, indent=2)}\n".encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, whole in ((TENSORS_FILE, content), (MANIFEST_FILE, written)):
        with replacing(folder / name) as partial:
            partial.write_bytes(whole)


def train_slant(data: PublicData, store: ModelStore, log: Callable[[str], None]) -> None:
    embedder = Embedder(store.fetch(EMBEDDER))
    train = articles(data, "train")
    folds = folds_of(train)
    log(f"slant: fitting the classifier on {len(train):,} articles")
    classifiers = fit_classifiers(train, (sentences_of(a.text) for a in train), folds)

    held = _held_out(data, {a.outlet: fold for a, fold in zip(train, folds, strict=True)})
    log(f"slant: calibrating on {len(held.articles):,} articles of held-out outlets")
    texts = [sentences_of(article.text) for article in held.articles]
    scores = [Scores(classifiers[f], text) for f, text in zip(held.folds, texts, strict=True)]
    whole = np.array([one.without() for one in scores])
    alone = _fit_alone(held, classifiers, whole)

    embed, unvoted, vectors = cache(embedder.embed), Calibration(alone, alone), []
    for text, one in zip(texts, scores, strict=True):
        seen = LocalDescriber(text, Weighing(unvoted, one).effects).describe()
        vectors.append(np.array([embed(s.text) for s in seen], np.float32).reshape(-1, WIDTH))
    index = written_index(embedder)
    votes = _crossed_votes(index, held, vectors)
    features = vote_features(score_features(whole) @ alone, votes)
    with_vote = fit.fit_chances(features, held.labels, held.weights)
    indicators = _weigh(index, held, vectors, np.ones(len(vectors), bool))

    chances = Calibration(alone, with_vote).chances(whole, votes)
    confidence = chances.max(axis=1) * [not is_short(t) and is_us_politics(t) for t in texts]
    threshold = fit.choose_threshold(confidence, held.weights)
    right = chances.argmax(axis=1) == held.labels
    bands = fit.reliability_bands(confidence, right, held.weights, threshold)
    final = classifiers[-1]
    tensors = {
        "keys": final.keys,
        "scales": final.scales.astype(np.float16),
        "weights": final.weights.astype(np.float16),
        "bias": final.bias,
        "alone": alone,
        "with_vote": with_vote,
        "indicators.keys": np.array(list(indicators), np.uint32),
        "indicators.weights": np.array(list(indicators.values()), np.float32),
    }
    facts = {
        "data": "AllSides (Baly et al. 2020): train to fit, and dev's further outlets to calibrate",
        "embedding_model": EMBEDDING_MODEL,
        "terms": len(final.keys),
        "indicators": {"written": len(index), "kept": len(weighed(index, indicators))},
        "threshold": threshold,
        "reliability": [asdict(band) for band in bands],
        "held_out": {
            "articles": len(held.articles),
            "outlets": len({article.outlet for article in held.articles}),
            "macro_f1": _macro_f1(held, chances),
            "classifier_macro_f1": _macro_f1(held, unvoted.chances(whole)),
            "vote_macro_f1": _macro_f1(held, votes),
        },
    }
    _export(weights_folder(embedder), tensors, facts)
    log(f"slant: macro F1 on held-out outlets is {_macro_f1(held, chances)}")
