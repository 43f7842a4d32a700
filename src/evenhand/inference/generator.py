"""Words the stereotype that a sentence implies, and rates the sentence."""

from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from evenhand.errors import InputError
from evenhand.inference.backbones import TOKENIZER_FILE
from evenhand.inference.generator_network import Decoding, Encoded, GeneratorNetwork
from evenhand.inference.generator_search import search
from evenhand.inference.shipped import sigmoid
from evenhand.inference.store import BuiltModel
from evenhand.text.tokens import fold

RATINGS = ("offensive", "intent", "lewd")
SEPARATOR = ":"
MOST_IMPLICATIONS = 3
# The length that the backbone was trained on.
LONGEST_SENTENCE = 512


@dataclass(frozen=True)
class Implication:
    """In lower case, and in the words of the training data, such as "black folks"."""

    group: str
    statement: str
    concept: str


class GeneratorTokenizer:
    """Ignores case, typography and spacing, as the encoder does."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self.separator: int = self._tokenizer.get_vocab()[SEPARATOR]

    def ids(self, text: str) -> list[int]:
        # T5 knows "<" only in its control pieces, such as "</s>", which a text must not forge.
        words = fold(text).replace("<", " ").split()
        ids: list[int] = self._tokenizer.encode(" ".join(words)).ids
        return ids

    def text(self, ids: list[int]) -> str:
        return " ".join(self._tokenizer.decode(ids).split())


class Generator:
    """Many threads may call it at once. It has an answer for any text, so gate the text first."""

    def __init__(self, built: BuiltModel) -> None:
        self.built = built
        self._tokenizer = GeneratorTokenizer(built.folder)
        self._network = GeneratorNetwork(built.folder)
        self._separator = self._network.vocabulary.index(self._tokenizer.separator)
        self._ratings = built.weights.head("ratings")

    def read(self, text: str) -> Encoded:
        ids = self._tokenizer.ids(text)
        if len(ids) > LONGEST_SENTENCE:
            raise InputError(
                f"A sentence of {len(ids)} word pieces is too long for the generator, which reads "
                f"up to {LONGEST_SENTENCE}. Split the sentence."
            )
        return self._network.encode(ids)

    def ratings(self, sentence: Encoded) -> dict[str, float]:
        """For each of `RATINGS`, the mean rating that is expected of readers, from 0 to 1."""
        scores = sigmoid(self._ratings.linear("out", sentence.states.mean(axis=0)))
        return dict(zip(RATINGS, scores.tolist(), strict=True))

    def implications(self, sentence: Encoded) -> list[Implication]:
        """Up to three, with distinct statements, the likeliest first."""
        found: dict[str, Implication] = {}
        for fields in search(Decoding(self._network, sentence).step, self._separator):
            group, statement, concept = (
                self._tokenizer.text([self._network.vocabulary[piece] for piece in field])
                for field in fields
            )
            found.setdefault(statement, Implication(group, statement, concept))
        return list(found.values())[:MOST_IMPLICATIONS]
