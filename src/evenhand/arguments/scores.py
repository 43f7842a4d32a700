"""The argument heads: chances for a message and its words, given the parts already settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.arguments.cues import Mask, echo_cues, property_cues
from evenhand.arguments.words import Word
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import Head, sigmoid, softmax


@dataclass(frozen=True)
class Scores:
    head: Head
    words: Sequence[Word]
    # Narrowed encoder states: the opening piece's, then one a word.
    states: Floats

    @classmethod
    def of(cls, head: Head, words: Sequence[Word], encoded: Floats) -> "Scores":
        return cls(head, words, head.linear("narrow", encoded))

    @cached_property
    def _message(self) -> Floats:
        return np.concatenate([self.states[0], self.states[1:].mean(axis=0)])

    def _mean(self, mask: Mask) -> Floats:
        mean: Floats = mask.astype("f4") @ self.states[1:] / np.float32(max(1, mask.sum()))
        return mean

    def _deep(self, name: str, *columns: Floats) -> Floats:
        hidden = self.head.relu(f"{name}_hidden", np.concatenate(columns, axis=-1))
        return sigmoid(self.head.linear(name, hidden))[:, 0]

    @cached_property
    def signals(self) -> Floats:
        return sigmoid(self.head.linear("signals", self._message))

    @cached_property
    def argumentative(self) -> float:
        return float(sigmoid(self.head.linear("argumentative", self._message))[0])

    @cached_property
    def premises(self) -> Floats:
        """For each word: outside, in the justification, in the conclusion."""
        return softmax(self.head.linear("premises", self.states[1:]))

    @cached_property
    def has_property(self) -> float:
        return float(sigmoid(self.head.linear("has_property", self._message))[0])

    @cached_property
    def property(self) -> Floats:
        """Supposing that there is one."""
        return sigmoid(self.head.linear("property", self.states[1:]))[:, 0]

    def collective(self, pinned: Mask) -> Floats:
        words = self.states[1:]
        return self._deep("collective", words, words * self._mean(pinned), property_cues(pinned))

    def pivot(self, justification: Mask, conclusion: Mask) -> tuple[float, Floats]:
        """The chance that there is a pivot, and each word's chance supposing that there is."""
        words, cues = self.states[1:], echo_cues(self.words, justification, conclusion)
        keys = self.head.linear("likeness", words)
        across = np.outer(justification, conclusion) | np.outer(conclusion, justification)
        echoes = softmax(np.where(across, keys @ keys.T / keys.shape[1] ** 0.5, -1e4)) @ words
        both = self._mean(justification) * self._mean(conclusion)
        message = np.concatenate([self._message, both, cues[:, 2].max(keepdims=True)])
        chance = float(sigmoid(self.head.linear("has_pivot", message))[0])
        return chance, self._deep("pivot", words, words * echoes, cues)

    def premise_type(self, premise: str, mask: Mask) -> Floats:
        """Logits, in the order of PREMISE_TYPES."""
        return self.head.linear(
            f"{premise}_type", np.concatenate([self._mean(mask), self.states[0]])
        )
