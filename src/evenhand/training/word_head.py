"""Fits the word head: equations 1 and 2 of the injustice paper, over cached states."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from evenhand.inference.runtime import Floats
from evenhand.language.reading import Reading
from evenhand.training.example import Example
from evenhand.training.fitting import descend, like_batches, padded, platt
from evenhand.training.losses import word_loss
from evenhand.training.network import WIDTH
from evenhand.wording.lexicon import Lexicon
from evenhand.wording.tagger import FEATURES, expert_features

EXPERT_WIDTH = 32
# The share of plain dev sentences that may get a finding at each sensitivity.
FALSE_ALARMS = {"low": 0.02, "normal": 0.07, "high": 0.18}


@dataclass(frozen=True)
class TaggedSentence:
    example: Example
    states: Floats
    features: Floats
    shares: Floats
    is_word: list[bool]


def prepare(
    examples: Sequence[Example], readings: Sequence[Reading], lexicon: Lexicon
) -> list[TaggedSentence]:
    return [
        TaggedSentence(
            example,
            reading.states.last,
            expert_features(reading, lexicon),
            np.array(example.shares(), np.float32),
            [token.is_word for token in reading.tokens],
        )
        for example, reading in zip(examples, readings, strict=True)
        if reading.words
    ]


class WordHead(nn.Module):
    def __init__(self, features_used: int) -> None:
        """Only the first `features_used` features count, which the ablation varies."""
        super().__init__()
        self.state = nn.Linear(WIDTH, 1)
        self.features = nn.Linear(FEATURES, EXPERT_WIDTH)
        self.expert = nn.Linear(EXPERT_WIDTH, 1)
        nn.init.constant_(self.state.bias, -3.0)
        self.used = torch.arange(FEATURES) < features_used

    def forward(self, batch: Sequence[TaggedSentence]) -> Tensor:
        expert = self.features(padded([s.features for s in batch]) * self.used).relu()
        logits: Tensor = self.state(padded([s.states for s in batch])) + self.expert(expert)
        return logits[..., 0]

    def loss(self, batch: Sequence[TaggedSentence]) -> Tensor:
        shares, real = padded([s.shares for s in batch]), padded([s.is_word for s in batch])
        completeness = torch.tensor([s.example.completeness for s in batch])
        return word_loss(self(batch), shares, real, completeness) / len(batch)

    @torch.no_grad()
    def word_logits(self, sentence: TaggedSentence) -> Tensor:
        logits: Tensor = self([sentence])[0, sentence.is_word]
        return logits

    @torch.no_grad()
    def calibrate(self, dev: Sequence[TaggedSentence]) -> None:
        shares = torch.from_numpy(np.concatenate([s.shares[s.is_word] for s in dev]))
        logits = torch.cat([self.word_logits(sentence) for sentence in dev])
        with torch.enable_grad():
            scale, shift = platt(logits, shares)
        for parameter in (*self.state.parameters(), *self.expert.parameters()):
            parameter.mul_(scale)
        self.state.bias.add_(shift)

    def thresholds(self, dev: Sequence[TaggedSentence]) -> dict[str, float]:
        tops = [self.word_logits(s).max().sigmoid().item() for s in dev if not s.example.marks]
        return {
            name: round(float(np.quantile(tops, 1 - share)), 3)
            for name, share in FALSE_ALARMS.items()
        }


def fit_word_head(train: Sequence[TaggedSentence], features_used: int = FEATURES) -> WordHead:
    torch.manual_seed(0)
    head = WordHead(features_used)
    batches = like_batches(train, lambda sentence: len(sentence.is_word))
    descend(head, batches, head.loss, epochs=3, rate=1.5e-3)
    return head
