"""The shipped int8 encoder's states for training sentences. Heads are fitted on these."""

import pickle
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from evenhand.files import replacing
from evenhand.inference.encoder import Encoder, States
from evenhand.inference.shipped import Head
from evenhand.inference.workers import map_in_order
from evenhand.language.reading import Reading
from evenhand.language.syntax import parse
from evenhand.text.span import span_of
from evenhand.training.example import Example


def _as(states: States, dtype: type) -> States:
    return States(*(s.astype(dtype) for s in (states.last, states.middle, states.sentence)))


class StateCache:
    """Kept in the work folder, at half precision, so that a head can be refitted in seconds."""

    def __init__(self, encoder: Encoder, work: Path) -> None:
        self.encoder = encoder
        self._folder = work / f"states-{encoder.built.weights.adapter_hash}"

    @cached_property
    def _known(self) -> dict[str, States]:
        self._folder.mkdir(parents=True, exist_ok=True)
        parts = (pickle.loads(path.read_bytes()) for path in self._folder.glob("*.pickle"))
        return {text: states for part in parts for text, states in part.items()}

    def of(self, examples: Sequence[Example]) -> list[States]:
        missing = {e.text: e.tokens for e in examples if e.text not in self._known}
        if missing:
            encoded = map_in_order(self.encoder.encode, missing.values())
            new = {text: _as(s, np.float16) for text, s in zip(missing, encoded, strict=True)}
            with replacing(self._folder / f"{len(self._known)}.pickle") as partial:
                partial.write_bytes(pickle.dumps(new))
            self._known.update(new)
        return [self._known[example.text] for example in examples]

    def sentences(self, examples: Sequence[Example]) -> Tensor:
        return torch.from_numpy(np.stack([s.sentence for s in self.of(examples)])).float()

    def readings(self, examples: Sequence[Example], syntax: Head) -> list[Reading]:
        def read(pair: tuple[Example, States]) -> Reading:
            example, states = pair
            tokens = parse(syntax, example.tokens, states.middle.astype(np.float32))
            return Reading(span_of(example.text, 0, len(example.text)), tokens, states)

        return list(map_in_order(read, zip(examples, self.of(examples), strict=True)))
