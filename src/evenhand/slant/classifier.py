"""A linear classifier over TF-IDF terms, which can score a text with sentences left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.inference.runtime import Floats
from evenhand.slant.cleaning import CleanSentence
from evenhand.slant.terms import keys_of, tallies_of, terms_of


@dataclass(frozen=True, eq=False)
class Classifier:
    """Its two axes are right against left, and center against both."""

    # Sorted checksums of terms. The next two have a row for each.
    keys: NDArray[np.uint32]
    scales: Floats
    weights: Floats
    bias: Floats

    def find(self, keys: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Each key's row, and whether it has one."""
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return rows, self.keys[rows] == keys


def damped(counts: NDArray[np.number]) -> NDArray[np.float64]:
    return np.where(counts > 0, 1 + np.log(np.maximum(counts, 1)), 0.0)


class Scores:
    """One text's scores. A row of them holds the two axes and then the two tallies."""

    def __init__(self, classifier: Classifier, sentences: Sequence[CleanSentence]) -> None:
        keys = [keys_of(terms_of(sentence)) for sentence in sentences]
        rows, known = classifier.find(np.concatenate([keys_of([]), *keys]))
        terms, self._term = np.unique(rows[known], return_inverse=True)
        self._sentence = np.repeat(np.arange(len(keys)), [len(k) for k in keys])[known]
        self._scales = classifier.scales[terms]
        self._weights = classifier.weights[terms]
        self._bias = classifier.bias
        self._tallies = tallies_of(sentences)

    def without(self, deleted: Collection[int] = ()) -> Floats:
        kept = np.ones(len(self._tallies), bool)
        kept[list(deleted)] = False
        counts = np.bincount(self._term[kept[self._sentence]], minlength=len(self._scales))
        values = damped(counts) * self._scales
        axes = values @ self._weights / np.sqrt(values @ values + 1e-6) + self._bias
        return np.concatenate([axes, self._tallies[kept].sum(axis=0)], dtype=np.float32)

    def without_each(self) -> Floats:
        """A row for each sentence, in time that grows with the text and not with its square."""
        size, width = len(self._tallies), max(1, len(self._scales))
        totals = np.bincount(self._term, minlength=len(self._scales))
        values = damped(totals) * self._scales
        cells, counts = np.unique(self._sentence * width + self._term, return_counts=True)
        sentence, term = np.divmod(cells, width)
        before, after = values[term], damped(totals[term] - counts) * self._scales[term]
        squares = values @ values - np.bincount(sentence, before**2 - after**2, size)
        lost = [np.bincount(sentence, (before - after) * w, size) for w in self._weights[term].T]
        sums = values @ self._weights - np.array(lost).T
        axes = sums / np.sqrt(squares.clip(0) + 1e-6)[:, None] + self._bias
        return np.hstack([axes, self._tallies.sum(axis=0) - self._tallies], dtype=np.float32)
