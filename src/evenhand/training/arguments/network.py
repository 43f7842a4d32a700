"""The argument heads in PyTorch, on their encoder. `arguments.scores` runs the same in NumPy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from evenhand.arguments.cues import ECHO_CUES, PROPERTY_CUES
from evenhand.arguments.records import PREMISE_TYPES, PREMISES, SIGNALS
from evenhand.training.arguments.batches import Batch
from evenhand.training.network import WIDTH, AdaptedEncoder

NARROW = 128
HIDDEN = 64
SMOOTHING = 0.04


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    """Over the words of each message."""
    return (values * weights[..., None]).sum(1) / weights.sum(1, keepdim=True).clamp(min=1)


def _yes_no(logits: Tensor, labels: Tensor) -> Tensor:
    known = ~labels.isnan()
    losses = functional.softplus(logits) - labels.nan_to_num() * logits
    return ((losses * known).sum(0) / known.sum(0).clamp(min=1)).sum()


def _by_word(logits: Tensor, labels: Tensor, counted: Tensor) -> Tensor:
    losses = functional.softplus(logits) - labels * logits
    return (losses * counted).sum() / counted.sum().clamp(min=1)


class Heads(nn.ModuleDict):
    def __init__(self) -> None:
        shapes = {
            "narrow": (WIDTH, NARROW),
            "signals": (2 * NARROW, len(SIGNALS)),
            "argumentative": (2 * NARROW, 1),
            "premises": (NARROW, 3),
            "has_property": (2 * NARROW, 1),
            "property": (NARROW, 1),
            "collective_hidden": (2 * NARROW + PROPERTY_CUES, HIDDEN),
            "collective": (HIDDEN, 1),
            "likeness": (NARROW, HIDDEN),
            "has_pivot": (3 * NARROW + 1, 1),
            "pivot_hidden": (2 * NARROW + ECHO_CUES, HIDDEN),
            "pivot": (HIDDEN, 1),
            **{f"{premise}_type": (2 * NARROW, len(PREMISE_TYPES)) for premise in PREMISES},
        }
        super().__init__({name: nn.Linear(*shape) for name, shape in shapes.items()})
        with torch.no_grad():
            # A few cues would be lost among hundreds of states if they began as small.
            for name, cues in (("collective_hidden", PROPERTY_CUES), ("pivot_hidden", ECHO_CUES)):
                self.get_parameter(f"{name}.weight")[:, -cues:].normal_(0, 1)

    def _deep(self, name: str, *columns: Tensor) -> Tensor:
        logits: Tensor = self[name](self[f"{name}_hidden"](torch.cat(columns, -1)).relu())
        return logits[..., 0]

    def parts(self, states: Tensor, message: Tensor, batch: Batch) -> dict[str, Tensor]:
        """Logits for arguments, each given the annotated parts that come before it."""
        justification, conclusion, _, pinned, _ = batch["parts"].unbind(2)
        words, cues = states[:, 1 : 1 + pinned.shape[1]], batch["echo_cues"]
        keys = self["likeness"](words)
        across = justification[:, :, None] * conclusion[:, None]
        likeness = keys @ keys.transpose(1, 2) / HIDDEN**0.5
        echoes = likeness.masked_fill(across + across.transpose(1, 2) == 0, -1e4).softmax(2) @ words
        means = [_mean(words, justification), _mean(words, conclusion)]
        shared = torch.cat([message, means[0] * means[1], cues[..., 2:].amax(1)], 1)
        with_property = words * _mean(words, pinned)[:, None]
        return {
            "premises": self["premises"](words),
            "has_property": self["has_property"](message),
            "property": self["property"](words)[..., 0],
            "collective": self._deep("collective", words, with_property, batch["property_cues"]),
            "has_pivot": self["has_pivot"](shared),
            "pivot": self._deep("pivot", words, words * echoes, cues),
            **{
                f"{premise}_type": self[f"{premise}_type"](torch.cat([mean, states[:, 0]], 1))
                for premise, mean in zip(PREMISES, means, strict=True)
            },
        }


def _parts_loss(logits: dict[str, Tensor], real: Tensor, batch: Batch) -> Tensor:
    justification, conclusion, collective, pinned, pivot = batch["parts"].unbind(2)
    real, inside = real[:, : pinned.shape[1]], torch.maximum(justification, conclusion)
    labels = torch.stack([1 - inside, justification, conclusion], 2)
    labels = (1 - SMOOTHING) * labels / labels.sum(2, keepdim=True) + SMOOTHING / 3
    has_property, has_pivot = pinned.amax(1, keepdim=True), pivot.amax(1, keepdim=True)
    premises = -(labels * logits["premises"].log_softmax(2)).sum(2)
    loss = 2 * (premises * real).sum() / real.sum()
    loss += 2 * _by_word(logits["property"], pinned, real * has_property)
    loss += 4 * _by_word(logits["collective"], collective, real * has_property)
    loss += 3 * _by_word(logits["pivot"], pivot, inside * has_pivot)
    loss += 0.4 * _yes_no(logits["has_property"], has_property)
    loss += 0.3 * _yes_no(logits["has_pivot"], has_pivot)
    for at, premise in enumerate(PREMISES):
        chances = logits[f"{premise}_type"].log_softmax(1)
        loss -= 0.4 * (batch["types"][:, at] * chances).sum(1).mean()
    return loss


class ArgumentNetwork(nn.Module):
    def __init__(self, encoder: AdaptedEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = Heads()
        self._frozen: dict[tuple[int, ...], Tensor] = {}

    def _pieces(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """A CPU cannot afford padding, nor to read a message's frozen layers twice."""
        if ids.is_cuda:
            pieces: Tensor = self.encoder(ids, lengths)
            return pieces
        texts = [tuple(row[:size].tolist()) for row, size in zip(ids, lengths, strict=True)]
        if new := [text for text in texts if text not in self._frozen]:
            found = self.encoder.frozen_states([torch.tensor(text) for text in new])
            self._frozen.update(zip(new, found, strict=True))
        adapted = self.encoder.adapted_states([self._frozen[text] for text in texts])
        return nn.utils.rnn.pad_sequence(list(adapted), batch_first=True)

    def states(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Narrowed states for the opening piece and each word, and which words are not padding."""
        pieces, bounds = self._pieces(batch["ids"], batch["lengths"]), batch["bounds"]
        at = torch.arange(pieces.shape[1], device=pieces.device)
        pool = ((bounds[:, :-1, None] <= at) & (at < bounds[:, 1:, None])).float()
        sizes = pool.sum(2, keepdim=True)
        narrowed = self.heads["narrow"](self.encoder.dropout(pieces))
        return (pool / sizes.clamp(min=1)) @ narrowed, (sizes[:, 1:, 0] > 0).float()

    def loss(self, batch: Batch) -> Tensor:
        states, real = self.states(batch)
        message = torch.cat([states[:, 0], _mean(states[:, 1:], real)], 1)
        loss = _yes_no(self.heads["signals"](message), batch["signals"])
        loss += 0.7 * _yes_no(self.heads["argumentative"](message), batch["argumentative"])
        if "parts" in batch:
            count = len(batch["parts"])
            logits = self.heads.parts(states[:count], message[:count], batch)
            loss += _parts_loss(logits, real[:count], batch)
        return loss
