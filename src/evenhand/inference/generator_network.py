"""Runs the generator's two graphs: the encoder once a sentence, the decoder once a piece."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evenhand.inference.runtime import Floats, open_graph

ENCODER_FILE = "encoder.onnx"
DECODER_FILE = "decoder.onnx"
VOCABULARY_FILE = "vocabulary.npy"

LAYERS = 8
ATTENTION_HEADS = 6
HEAD_WIDTH = 64
# T5's first two ids. The vocabulary is sorted, so they are its first two pieces as well.
START, END = 0, 1

# The keys and values of each decoder layer: over the sentence, and over the pieces written so far.
MEMORY, PAST, PRESENT = (
    [f"{kind}.{layer}.{part}" for layer in range(LAYERS) for part in ("keys", "values")]
    for kind in ("memory", "past", "present")
)


@dataclass(frozen=True)
class Encoded:
    states: Floats
    memory: Sequence[Floats]


class Decoding:
    """The key and value cache for one sentence. It belongs to one thread."""

    def __init__(self, network: "GeneratorNetwork", encoded: Encoded) -> None:
        self._decoder = network.decoder
        self._memory = dict(zip(MEMORY, encoded.memory, strict=True))
        self._past = [np.zeros((1, ATTENTION_HEADS, 0, HEAD_WIDTH), np.float32)] * len(PAST)

    def step(self, pieces: Sequence[int], parents: Sequence[int]) -> Floats:
        """Log chances of the next piece. Row i adds `pieces[i]` to the last row `parents[i]`."""
        rows = np.array(parents)
        past = {name: cached[rows] for name, cached in zip(PAST, self._past, strict=True)}
        inputs = {"pieces": np.array(pieces, np.int64)[:, None], **self._memory, **past}
        outputs: list[Floats] = self._decoder.run(["chances", *PRESENT], inputs)
        chances, *self._past = outputs
        return chances[:, 0]


class GeneratorNetwork:
    """It reads the tokenizer's ids, and writes pieces: places in its own, smaller vocabulary."""

    def __init__(self, folder: Path) -> None:
        self.encoder = open_graph(folder / ENCODER_FILE)
        self.decoder = open_graph(folder / DECODER_FILE)
        self.vocabulary: list[int] = np.load(folder / VOCABULARY_FILE).tolist()

    def encode(self, ids: Sequence[int]) -> Encoded:
        states, *memory = self.encoder.run(["states", *MEMORY], {"ids": np.array([ids], np.int64)})
        return Encoded(states[0], memory)

    def follow(self, encoded: Encoded, pieces: Sequence[int]) -> Floats:
        """The log chances at each step of writing the given pieces."""
        decoding = Decoding(self, encoded)
        return np.concatenate([decoding.step([piece], [0]) for piece in (START, *pieces[:-1])])
