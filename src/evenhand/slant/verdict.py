"""Turns the classifier's scores and the vote into calibrated chances, and cites what moved them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import softmax
from evenhand.slant.classifier import Scores
from evenhand.slant.records import Deletion

MOST_CITED = 5
_DRAWS = 8
_USUAL_WORDS = 600
# A short text's rate of scorn is drawn toward zero as if it had this many plain words more.
_PADDING = 30
_SIDEWAYS, _INWARD = np.array([[-1], [0], [1]]), np.array([[0], [1], [0]])


def score_features(scores: Floats) -> Floats:
    """For each row of scores, how far each feature speaks for each leaning.

    Left and right are mirrored. Freer models fitted the outlets that they saw, and did worse on
    others. Length sets how far to trust the scores, and points to no side.
    """
    side, center, words, scorn = np.atleast_2d(scores).T
    length = np.log(words.clip(10, 2 * _USUAL_WORDS) / _USUAL_WORDS)
    scorn, ones = np.sqrt(scorn / (words + _PADDING)), np.ones_like(words)
    sideways = np.stack([side, side * length, ones], axis=1)[:, None] * _SIDEWAYS
    inward = np.stack([center, center * length, scorn, ones], axis=1)[:, None] * _INWARD
    return np.concatenate([sideways, inward], axis=2, dtype=np.float32)


def vote_features(logits: Floats, vote: Sequence[float] | Floats) -> Floats:
    parts = np.broadcast_arrays(logits, np.asarray(vote), _SIDEWAYS.T, _INWARD.T)
    return np.stack(parts, axis=2, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Two logistic regressions: one reads the scores, and the next adds any vote."""

    alone: Floats
    with_vote: Floats

    def chances(self, scores: Floats, vote: Sequence[float] | Floats | None = None) -> Floats:
        logits = score_features(scores) @ self.alone
        return softmax(logits if vote is None else vote_features(logits, vote) @ self.with_vote)


class Weighing:
    """What each sentence does for the likeliest leaning. The vote is held as it is."""

    def __init__(
        self, calibration: Calibration, scores: Scores, vote: Sequence[float] | None = None
    ) -> None:
        self._calibration, self._scores, self._vote = calibration, scores, vote
        self.chances: Floats = calibration.chances(scores.without(), vote)[0]
        self.best = int(self.chances.argmax())
        rest = calibration.chances(scores.without_each(), vote)
        self.effects: Floats = self.chances[self.best] - rest[:, self.best]

    def cited(self) -> list[int]:
        """Never more than half of the sentences, so that as many others are left to compare."""
        best = np.argsort(-self.effects, kind="stable")[: min(MOST_CITED, len(self.effects) // 2)]
        return [int(at) for at in best if self.effects[at] > 0]

    def _fall(self, deleted: Sequence[int]) -> float:
        chances = self._calibration.chances(self._scores.without(deleted), self._vote)
        return float(self.chances[self.best] - chances[0, self.best])

    def deletion(self, cited: Sequence[int]) -> Deletion:
        others = np.delete(np.arange(len(self.effects)), list(cited))
        random = np.random.default_rng(0)
        draws = (random.choice(others, len(cited), replace=False).tolist() for _ in range(_DRAWS))
        usual = float(np.mean([self._fall(draw) for draw in draws]))
        return Deletion(round(self._fall(cited), 4), round(usual, 4))
