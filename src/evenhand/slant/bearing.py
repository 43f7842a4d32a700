"""Finds the sentences that bear out a reader's own descriptor, without a chat model."""

from collections.abc import Callable, Sequence

import numpy as np

from evenhand.inference.runtime import Floats
from evenhand.slant.cleaning import CleanSentence
from evenhand.slant.descriptors import LocalDescriber

_MOST_SENTENCES = 5
# A sentence must be this like the descriptor, and nearly as like it as the best sentence is.
_LEAST_LIKENESS, _SHARE_OF_BEST = 0.38, 0.75
# Two descriptors share their manner of speaking, so they must be closer to mean the same.
_SAME_DESCRIPTOR = 0.7


def sentences_bearing_out(
    descriptor: str, sentences: Sequence[CleanSentence], embed: Callable[[str], Floats]
) -> list[int]:
    """Those like it in meaning, and those of a local descriptor that says the same."""
    vector = embed(descriptor)
    likeness = np.array([embed(sentence.text) @ vector for sentence in sentences], np.float32)
    least = max(_LEAST_LIKENESS, _SHARE_OF_BEST * likeness.max(initial=0))
    best = np.argsort(-likeness, kind="stable")[:_MOST_SENTENCES].tolist()
    found = {at for at in best if likeness[at] >= least}
    for habit in LocalDescriber(sentences, likeness).habits():
        if embed(habit.text) @ vector >= _SAME_DESCRIPTOR:
            found.update(habit.sentences)
    return sorted(found)
