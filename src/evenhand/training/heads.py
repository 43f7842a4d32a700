"""Fits every head on the int8 encoder's states, and chooses its settings on dev."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from evenhand.inference.embedder import Embedder
from evenhand.inference.encoder import Encoder
from evenhand.inference.models import EMBEDDER, ENCODER
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import Head, ShippedWeights
from evenhand.inference.store import ModelStore
from evenhand.language.reading import Reader, Reading
from evenhand.language.sentiment import SENTIMENTS
from evenhand.training.example import KINDS, Example, Split
from evenhand.training.export import export_head
from evenhand.training.fitting import linear_head, tensors_of
from evenhand.training.names import name_labels
from evenhand.training.own_data import labelled_news, stereotype_contrasts, written_wording
from evenhand.training.public_data import PublicData
from evenhand.training.states import StateCache
from evenhand.training.syntax_head import fit_syntax
from evenhand.training.thresholds import gate_dev, gate_settings, injustice_thresholds
from evenhand.training.treebank import Tree, trees
from evenhand.training.twin_pairs import twin_pairs
from evenhand.training.word_head import TaggedSentence, fit_word_head, prepare
from evenhand.wording.lexicon import Lexicon
from evenhand.wording.tagger import Tagger

Fitted = tuple[Mapping[str, Floats], Mapping[str, Any]]


class HeadFitter:
    def __init__(self, data: PublicData, store: ModelStore, work: Path) -> None:
        self._data = data
        self._cache = StateCache(Encoder(store.fetch(ENCODER)), work)
        self._embedder = Embedder(store.fetch(EMBEDDER))
        self._work = work
        self._folder = store.weights(ENCODER).folder

    def fit_all(self, log: Callable[[str], None]) -> None:
        # Syntax comes first, since the word head takes its part of speech.
        for fit in (self.syntax, self.word, self.bias, self.kind, self.sentiment, self.gate):
            log(f"Fitting the {fit.__name__} head")
            export_head(self._folder, fit.__name__, *fit())

    def _news(self, split: Split) -> list[Example]:
        return labelled_news(self._data, split) + written_wording(split)

    def syntax(self) -> Fitted:
        mixed = self._data.newsmtsc("train")[::3] + labelled_news(self._data, "train")[::5]
        mixed += written_wording("train") + stereotype_contrasts("train")[::4]
        # The teacher leans on capitals, so it is not asked about Title Case.
        cased = [e for e in mixed if sum(t.text.islower() for t in e.tokens) > len(e.tokens) / 2]
        labels = name_labels(cased, self._work)
        named = [Tree(e, {"person": list(marks)}) for e, marks in zip(cased, labels, strict=True)]
        return fit_syntax(trees(self._data, "train") + named, self._cache)

    def _readings(self, examples: Sequence[Example]) -> list[Reading]:
        return self._cache.readings(examples, ShippedWeights(self._folder).head("syntax"))

    def tagged(self, examples: Sequence[Example]) -> list[TaggedSentence]:
        return prepare(examples, self._readings(examples), Lexicon())

    def word_examples(self) -> list[Example]:
        return (
            self._news("train") + self._data.babe("train") + self._data.wnc("train", most_words=1)
        )

    def word(self) -> Fitted:
        head = fit_word_head(self.tagged(self.word_examples()))
        dev = self.tagged(labelled_news(self._data, "dev"))
        head.calibrate(dev)
        return tensors_of(head), {"thresholds": head.thresholds(dev)}

    def _linear(
        self, rows: Callable[[Split], tuple[Tensor, Tensor]], outputs: int
    ) -> dict[str, Floats]:
        return tensors_of(linear_head(rows("train"), rows("dev"), outputs), "out.")

    def _sentences(self, examples: Sequence[Example], task: str) -> tuple[Tensor, Tensor]:
        return self._cache.sentences(examples), torch.tensor([e.labels[task] for e in examples])

    def bias(self) -> Fitted:
        def rows(split: Split) -> tuple[Tensor, Tensor]:
            states, labels = self._sentences(self._data.babe(split), "bias")
            return states, labels.round() if split == "dev" else labels

        pairs = twin_pairs(self._data, Reader(self._cache.encoder))
        originals, twins = (self._cache.sentences(side) for side in zip(*pairs, strict=True))
        head = linear_head(rows("train"), rows("dev"), 1, originals - twins)
        return tensors_of(head, "out."), {}

    def gate(self) -> Fitted:
        def rows(split: Split) -> tuple[Tensor, Tensor]:
            examples = stereotype_contrasts(split) + self._data.sbic(split)
            return self._sentences(examples + labelled_news(self._data, split)[::2], "stereotype")

        tensors = self._linear(rows, 1)
        dev = self._readings([example for example, _ in gate_dev()])
        news = [e for e in labelled_news(self._data, "dev") if not e.labels["stereotype"]]
        return tensors, gate_settings(Head(tensors, {}), dev, self._readings(news), self._embedder)

    def kind(self) -> Fitted:
        def rows(split: Split) -> tuple[Tensor, Tensor]:
            examples = self._news(split)
            return _stacked(
                (states.last[at], kind)
                for example, states in zip(examples, self._cache.of(examples), strict=True)
                for at, kind in example.kinds()
            )

        tensors, dev = self._linear(rows, len(KINDS)), self._news("dev")
        tagger = Tagger(ShippedWeights(self._folder), Lexicon())
        thresholds = injustice_thresholds(Head(tensors, {}), tagger, dev, self._readings(dev))
        return tensors, {"thresholds": thresholds}

    def sentiment(self) -> Fitted:
        def rows(split: Split) -> tuple[Tensor, Tensor]:
            examples = self._data.newsmtsc(split)
            return _stacked(
                (states.last[covered].mean(axis=0), SENTIMENTS.index(label))
                for example, states in zip(examples, self._cache.of(examples), strict=True)
                for start, end, label in example.mentions
                if (covered := example.covered(start, end))
            )

        return self._linear(rows, len(SENTIMENTS)), {}


def _stacked(pairs: Iterable[tuple[Floats, int]]) -> tuple[Tensor, Tensor]:
    states, labels = zip(*pairs, strict=True)
    return torch.from_numpy(np.stack(states)).float(), torch.tensor(labels)
