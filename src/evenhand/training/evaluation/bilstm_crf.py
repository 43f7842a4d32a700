"""A BiLSTM with a conditional random field over it, which marks words as in or out of a part."""

import copy
import random
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from evenhand.arguments.cues import Mask
from evenhand.inference.runtime import Floats

Case = tuple[Floats, Mask]

_EPOCHS = 10
_BATCH = 16
_HIDDEN = 100


class _Tagger(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.prepare = nn.Sequential(
            nn.LayerNorm(width), nn.Dropout(0.3), nn.Linear(width, _HIDDEN)
        )
        self.lstm = nn.LSTM(_HIDDEN, _HIDDEN, bidirectional=True)
        self.emit = nn.Linear(2 * _HIDDEN, 2)
        self.moves = nn.Parameter(torch.zeros(2, 2))

    def _emissions(self, inputs: Sequence[Floats]) -> tuple[Tensor, Tensor]:
        prepared = [self.prepare(torch.tensor(x, dtype=torch.float32)) for x in inputs]
        states, lengths = pad_packed_sequence(self.lstm(pack_sequence(prepared, False))[0], True)
        return self.emit(states), torch.arange(states.shape[1]) < lengths[:, None]

    def loss(self, cases: Sequence[Case]) -> Tensor:
        emissions, real = self._emissions([x for x, _ in cases])
        labels = pad_sequence([torch.tensor(y).long() for _, y in cases], True)
        wanted = (emissions.gather(2, labels[..., None])[..., 0] * real).sum(1)
        wanted = wanted + (self.moves[labels[:, :-1], labels[:, 1:]] * real[:, 1:]).sum(1)
        paths = emissions[:, 0]
        for at in range(1, emissions.shape[1]):
            longer = (paths[:, :, None] + self.moves).logsumexp(1) + emissions[:, at]
            paths = torch.where(real[:, at, None], longer, paths)
        return (paths.logsumexp(1) - wanted).mean()

    @torch.no_grad()
    def tag(self, inputs: Sequence[Floats]) -> list[Mask]:
        self.eval()
        found, moves = [], self.moves.numpy()
        for emissions, x in zip(self._emissions(inputs)[0].numpy(), inputs, strict=True):
            best, trail = emissions[0], []
            for emission in emissions[1 : len(x)]:
                trail.append((best[:, None] + moves).argmax(0))
                best = (best[:, None] + moves).max(0) + emission
            path = [best.argmax()]
            for came_from in reversed(trail):
                path.append(came_from[path[-1]])
            found.append(np.array(path[::-1], bool))
        return found


def fit_tagger(train: list[Case], dev: list[Case]) -> Callable[[Sequence[Floats]], list[Mask]]:
    """Keeps the epoch that does best on dev."""
    torch.manual_seed(0)
    chance, tagger = random.Random(0), _Tagger(train[0][0].shape[1])
    optimiser = torch.optim.Adam(tagger.parameters(), 2e-3)
    wanted, epochs = np.hstack([y for _, y in dev]), []
    for _ in range(_EPOCHS):
        tagger.train()
        order = chance.sample(train, len(train))
        for first in range(0, len(order), _BATCH):
            optimiser.zero_grad()
            tagger.loss(order[first : first + _BATCH]).backward()
            optimiser.step()
        found = np.hstack(tagger.tag([x for x, _ in dev]))
        epochs.append(
            ((wanted & found).sum() / (wanted.sum() + found.sum()), copy.deepcopy(tagger))
        )
    return max(epochs, key=lambda epoch: epoch[0])[1].tag
