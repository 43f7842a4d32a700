"""Finds the likeliest stretches of words that the scheme allows."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from evenhand.arguments.cues import Mask
from evenhand.arguments.words import Word
from evenhand.inference.runtime import Floats

NEVER = -1e6
# A clause may end on either side of these, as it may at a comma.
_CONNECTIVES = frozenset({"so", "because", "since", "therefore", "thus", "hence", "porque"})

# A state is a word's label (outside, justification, conclusion) and a bit for each premise so far.
_STATES = list(product(range(3), range(4)))
_LABELS = np.array([label for label, _ in _STATES])
_COMPLETE = np.array([seen == 3 for _, seen in _STATES])
_SWITCHES = _LABELS[:, None] != _LABELS


def _moves(counts: bool) -> Floats:
    allowed = [
        [after == (seen | label if counts else seen) for label, after in _STATES]
        for _, seen in _STATES
    ]
    return np.where(allowed, 0, NEVER).astype("f4")


# A mark, handle or link is not enough to make a premise.
_MOVES = {counts: _moves(counts) for counts in (False, True)}


def _is_plain(word: Word) -> bool:
    return word.kind == "word" and word.form.strip().lower() not in _CONNECTIVES


def switch_costs(words: Sequence[Word], inside_clause: float, at_break: float) -> list[float]:
    """What it costs to begin or end a premise just before each word."""
    costs = [0.0]
    for before, word in pairwise(words):
        plain = _is_plain(before) and _is_plain(word)
        costs.append(-NEVER if word.continues else inside_clause if plain else at_break)
    return costs


def both_premises(
    words: Sequence[Word], gains: Floats, costs: Sequence[float]
) -> NDArray[np.intp] | None:
    """Each word's label on the best path that has both premises, or None if no path has."""
    best = np.where([state == (0, 0) for state in _STATES], 0.0, NEVER)
    trail = []
    for word, gain, cost in zip(words, gains[:, _LABELS], costs, strict=True):
        reached = best[:, None] + _MOVES[word.kind in ("word", "hashtag")] - cost * _SWITCHES
        trail.append(reached.argmax(axis=0))
        best = reached.max(axis=0) + gain
    path = [int(np.where(_COMPLETE, best, -np.inf).argmax())]
    if best[path[0]] < NEVER / 2:
        return None
    for came_from in reversed(trail[1:]):
        path.append(came_from[path[-1]])
    return _LABELS[path[::-1]]


def best_run(chances: Floats, allowed: Mask, threshold: float) -> Mask:
    """The one run whose words pass the threshold by the most log odds, or miss it by the least."""
    run = np.zeros(len(chances), bool)
    if not allowed.any():
        return run
    odds = (chances + 1e-6) / (1 - chances + 1e-6) * (1 - threshold) / threshold
    totals = np.cumsum([0.0, *np.where(allowed, np.log(odds), NEVER)])
    end = 1 + int((totals[1:] - np.minimum.accumulate(totals[:-1])).argmax())
    run[int(totals[:end].argmin()) : end] = True
    return run & allowed


def runs_of(mask: Mask) -> list[range]:
    edges = np.flatnonzero(np.diff([0, *mask.astype(int), 0]))
    return [range(start, end) for start, end in edges.reshape(-1, 2)]
