"""The encoder's answers, from its int8 graph. It reads each sentence once, and that is kept."""

import zlib
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from evenhand.files import replacing
from evenhand.inference.encoder import Encoder
from evenhand.inference.workers import map_in_order
from evenhand.language.morphology import INFLECTED
from evenhand.training.distillation.corpus import Corpus
from evenhand.training.distillation.networks import HEADS, Heads, Weights
from evenhand.wording.tagger import PARTS_OF_SPEECH

_LAYERS = ("last", "middle", "sentence")
_SENTENCES_A_FILE = 1000
_SLOTS = [INFLECTED.index(p) if p in INFLECTED else len(INFLECTED) for p in PARTS_OF_SPEECH]
_MODIFIERS = [PARTS_OF_SPEECH.index(name) for name in ("ADJ", "ADV")]


def _read(encoder: Encoder, corpus: Corpus, rows: range, work: Path) -> Weights:
    tokens = [corpus.tokens(row) for row in rows]
    key = zlib.crc32(repr((encoder.built.weights.adapter_hash, tokens)).encode())
    if not (file := work / f"teacher-{key:08x}.safetensors").exists():
        found = list(map_in_order(encoder.encode, tokens))
        states = {
            name: torch.cat([torch.tensor(getattr(each, name)).half() for each in found])
            for name in _LAYERS
        }
        with replacing(file) as partial:
            save_file(states, partial)
    return load_file(file)


class Teacher:
    def __init__(
        self, encoder: Encoder, corpus: Corpus, work: Path, log: Callable[[str], None]
    ) -> None:
        self._corpus = corpus
        self.heads = Heads(
            {
                f"{head}.{name}": torch.from_numpy(tensor)
                for head in HEADS
                for name, tensor in encoder.built.weights.head(head).tensors.items()
            }
        )
        self._states: dict[str, list[Tensor]] = {name: [] for name in _LAYERS}
        sizes = (corpus.rows > 0).sum(1).tolist()
        for first in range(0, len(sizes), _SENTENCES_A_FILE):
            rows = range(len(sizes))[first : first + _SENTENCES_A_FILE]
            states = _read(encoder, corpus, rows, work)
            self._states["sentence"] += states.pop("sentence").view(len(rows), -1)
            for name, tensor in states.items():
                self._states[name] += torch.split(tensor, sizes[rows.start : rows.stop])
            log(f"The encoder has read {rows.stop:,} of {len(sizes):,} sentences")

    def _expert(self, words: Tensor, pos: Tensor) -> Tensor:
        """What the expert features add to the word logits, as `wording.tagger` has it."""
        own = self._corpus.lists[words, torch.tensor(_SLOTS)[pos]].float()
        padded, length = functional.pad(own, (0, 0, 2, 2)), words.shape[1]
        near = torch.stack([padded[:, at : at + length] for at in (0, 1, 3, 4)]).amax(0)
        modifies = torch.isin(pos, torch.tensor(_MODIFIERS)) & (words > 0)
        too_much = (modifies.sum(1) > 2)[:, None, None].expand(-1, length, 1)
        parts = (functional.one_hot(pos, len(PARTS_OF_SPEECH)), own, near, too_much)
        hidden = self.heads.linear(torch.cat([p.float() for p in parts], 2), "word.features")
        return self.heads.linear(hidden.relu(), "word.expert")[..., 0]

    def answers(self, rows: Tensor) -> Weights:
        last, middle, sentence = (
            pad_sequence([self._states[name][row] for row in rows], batch_first=True).float()
            for name in _LAYERS
        )
        words = self._corpus.rows[rows, : last.shape[1]]
        taught = self.heads.logits(last, middle, sentence, words > 0)
        taught["word"] += self._expert(words, taught["pos"].argmax(-1))
        return taught
