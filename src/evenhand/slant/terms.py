"""What the classifier counts in a sentence: terms, words and scorn."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evenhand.inference.runtime import Floats
from evenhand.slant.cleaning import CleanSentence
from evenhand.slant.phrases import actors_in, table

QUOTED = '"'


def own_words(sentence: CleanSentence) -> list[str]:
    """The words, with nothing in place of each quoted one."""
    return ["" if q else word for word, q in zip(sentence.words, sentence.quoted, strict=True)]


def terms_of(sentence: CleanSentence) -> list[str]:
    """Words and pairs, with quoted ones kept apart, and the words said around just one side."""
    marked = list(zip(sentence.words, sentence.quoted, strict=True))
    terms = [QUOTED * quoted + word for word, quoted in marked]
    terms += [f"{QUOTED * q}{a} {b}" for (a, q), (b, also) in pairwise(marked) if q == also]
    sides = {actor.side for actor in actors_in(sentence.words)} - {""}
    if len(sides) == 1:
        side = sides.pop()
        terms += [f"{side}>{word}" for word, quoted in marked if not quoted]
    return terms


def keys_of(terms: Iterable[str]) -> NDArray[np.uint32]:
    """The weights hold these checksums in place of words."""
    return np.fromiter(map(crc32, map(str.encode, terms)), np.uint32)


def tallies_of(sentences: Sequence[CleanSentence]) -> Floats:
    """For each sentence, its number of words and of the writer's own scornful ones."""
    rows = [(len(s.words), len(list(table("scorn").find(own_words(s))))) for s in sentences]
    return np.array(rows, np.float32).reshape(-1, 2)
