"""Scores every word and sentence, from the encoder's states and the expert features."""

import numpy as np

from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import ShippedWeights, sigmoid
from evenhand.language.reading import Reading
from evenhand.settings.style import Sensitivity
from evenhand.wording.lexicon import LISTS, Lexicon

PARTS_OF_SPEECH = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_COLUMN = {name: column for column, name in enumerate((*PARTS_OF_SPEECH, *LISTS))}
FEATURES = len(_COLUMN) + len(LISTS) + 1


def expert_features(reading: Reading, lexicon: Lexicon) -> Floats:
    """A row a token: part of speech, its lists, its neighbours' lists, too much information."""
    features = np.zeros((len(reading.tokens), FEATURES), np.float32)
    for token in reading.tokens:
        for name in (token.pos, *lexicon.lists_of(token)):
            features[token.index, _COLUMN[name]] = 1
    own, near = features[:, len(PARTS_OF_SPEECH) : len(_COLUMN)], features[:, len(_COLUMN) : -1]
    for distance in (1, 2):
        np.maximum(near[distance:], own[:-distance], out=near[distance:])
        np.maximum(near[:-distance], own[distance:], out=near[:-distance])
    features[:, -1] = reading.has_too_much_information
    return features


class Tagger:
    def __init__(self, weights: ShippedWeights, lexicon: Lexicon) -> None:
        self._word = weights.head("word")
        self._sentence = weights.head("bias")
        self._lexicon = lexicon

    def threshold(self, sensitivity: Sensitivity) -> float:
        return float(self._word.settings["thresholds"][sensitivity])

    def word_scores(self, reading: Reading) -> list[float]:
        """For each token, the chance that an editor would query it. Marks score 0."""
        logits = self._word.linear("state", reading.states.last)
        # The small model does without them.
        if "expert.weight" in self._word.tensors:
            expert = self._word.relu("features", expert_features(reading, self._lexicon))
            logits += self._word.linear("expert", expert)
        scores = sigmoid(logits[:, 0].astype(np.float64)).tolist()
        return [s if t.is_word else 0.0 for s, t in zip(scores, reading.tokens, strict=True)]

    def bias(self, reading: Reading) -> float:
        """The chance that trained readers would call the sentence biased."""
        return float(sigmoid(self._sentence.linear("out", reading.states.sentence))[0])
