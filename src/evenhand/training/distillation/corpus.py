"""The student's sentences as numbered words, from which its batches are gathered."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from evenhand.inference.encoder import MOST_PIECES
from evenhand.inference.pieces import MAX_PIECES_PER_TOKEN, PieceCutter
from evenhand.language.morphology import INFLECTED, lemma
from evenhand.text.span import Span
from evenhand.text.tokens import fold, is_word, tokenize
from evenhand.wording.lexicon import LISTS, Lexicon

MOST_TOKENS = 80
# A word must be this common, or listed, to stand in for another.
_LEAST_COUNT = 4
_SWAPPED_SENTENCES, _SWAPPED_WORDS = 0.15, 0.2


def _words_of(text: str) -> list[str]:
    """Folded tokens, each after a space if one came before it."""
    tokens = tokenize(text)[:MOST_TOKENS]
    ends = zip(tokens, [-1, *(token.end for token in tokens)], strict=False)
    return [" " * (token.start != end) + fold(token.text) for token, end in ends]


@dataclass(frozen=True)
class Pieces:
    """A batch as one network reads it. `pool` turns the pieces' states into the tokens'."""

    ids: Tensor
    real: Tensor
    pool: Tensor


class PieceTable:
    """Each word's pieces, as `PieceCutter` cuts them. Word 0 is padding, and has none."""

    def __init__(self, tokenizer: Path, words: Sequence[str]) -> None:
        cutter = PieceCutter(tokenizer)
        self._first, self._last = cutter.cut([])[0]
        table = np.full((len(words), MAX_PIECES_PER_TOKEN), -1)
        for number, word in enumerate(words[1:], 1):
            ids = cutter.pieces_of(word)
            table[number, : len(ids)] = ids
        self._table = torch.from_numpy(table)
        self.counts = (self._table >= 0).sum(1)

    def gather(self, words: Tensor) -> Pieces:
        counts = self.counts[words]
        ends = 1 + counts.cumsum(1)
        starts, length = ends - counts, int(ends[:, -1].max()) + 1
        pieces = self._table[words]
        places = starts[..., None] + torch.arange(MAX_PIECES_PER_TOKEN)
        ids = torch.full((len(words), length), self._last)
        # Absent pieces are all written to the first place, which is set afterwards.
        ids.scatter_(1, (places * (pieces >= 0)).flatten(1), pieces.flatten(1))
        ids[:, 0] = self._first
        at = torch.arange(length)
        pool = ((starts[..., None] <= at) & (at < ends[..., None])) / counts.clamp(min=1)[..., None]
        return Pieces(ids, at <= ends[:, -1:], pool)


class Corpus:
    def __init__(self, texts: Sequence[str]) -> None:
        lexicon = Lexicon()
        numbers = {"": 0}
        rows = np.zeros((len(texts), MOST_TOKENS), np.int64)
        for row, text in zip(rows, texts, strict=True):
            found = [numbers.setdefault(word, len(numbers)) for word in _words_of(text)]
            row[: len(found)] = found
        listed = [
            numbers.setdefault(f" {term}", len(numbers))
            for term in lexicon.entries
            if term.isalpha()
        ]
        self.words = list(numbers)
        self.is_word = torch.tensor([is_word(word.strip() or ".") for word in self.words])
        self.lists = torch.from_numpy(self._lists(lexicon))
        counts = np.bincount(rows.ravel(), minlength=len(self.words))
        common = np.flatnonzero(counts >= _LEAST_COUNT).tolist()
        stand_ins = torch.from_numpy(self._like_words(common + listed * 2))
        self.rows = self._swapped(torch.from_numpy(rows[rows[:, 0] > 0]), stand_ins)

    def _lists(self, lexicon: Lexicon) -> np.ndarray:
        """The lists that hold each word: as each inflected part of speech, then as any other."""
        lists = np.zeros((len(self.words), len(INFLECTED) + 1, len(LISTS)), bool)
        for number, form in enumerate(map(str.strip, self.words)):
            for at, pos in enumerate((*INFLECTED, "X")):
                for spelling in (form, lemma(form, pos)):
                    for name in lexicon.entries.get(spelling, ()):
                        lists[number, at, LISTS.index(name)] = True
        return lists

    def _like_words(self, pool: Sequence[int]) -> np.ndarray:
        """For each long word, some that end as it does, and so mostly fit its slot."""

        def ending(number: int) -> str:
            word = self.words[number]
            return word[-2:] if len(word) > 5 and word[0] == " " and word[1:].isalpha() else ""

        by_ending: dict[str, list[int]] = {}
        for number in pool:
            by_ending.setdefault(ending(number), []).append(number)
        choices = {end: np.array(found) for end, found in by_ending.items() if end}
        random = np.random.default_rng(0)
        stand_ins = np.arange(len(self.words), dtype=np.int32)[:, None].repeat(128, axis=1)
        for number, row in enumerate(stand_ins):
            if (found := choices.get(ending(number))) is not None:
                row[:] = found[random.integers(len(found), size=len(row))]
        return stand_ins

    def _swapped(self, words: Tensor, stand_ins: Tensor) -> Tensor:
        """Rare loaded words would otherwise be met too seldom to be learnt."""
        random = torch.Generator().manual_seed(0)
        sentences = torch.rand(len(words), 1, generator=random) < _SWAPPED_SENTENCES
        swapped = sentences & (torch.rand(words.shape, generator=random) < _SWAPPED_WORDS)
        choices = torch.randint(stand_ins.shape[1], words.shape, generator=random)
        return torch.where(swapped, stand_ins[words, choices].long(), words)

    def tokens(self, row: int) -> list[Span]:
        spans, at = [], 0
        for word in (self.words[number] for number in self.rows[row].tolist() if number):
            at += len(word)
            spans.append(Span(at - len(word.lstrip(" ")), at, word.lstrip(" ")))
        return spans

    def batches(self, table: PieceTable, pieces: int, passes: int) -> list[Tensor]:
        """The rows of each batch. They are of like length, and have about so many pieces."""
        lengths = table.counts[self.rows].sum(1)
        usable, batches = torch.nonzero(lengths < MOST_PIECES - 1)[:, 0], []
        for _ in range(passes):
            order, cuts = usable[(lengths[usable] + torch.rand(len(usable))).argsort()], []
            while len(order):
                size = max(1, pieces // (int(lengths[order[0]]) + 2))
                cuts.append(order[:size])
                order = order[size:]
            batches += [cuts[number] for number in torch.randperm(len(cuts)).tolist()]
        return batches
