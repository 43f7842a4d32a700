"""The teacher and the student: each a BERT-style encoder with the six heads."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from evenhand.inference.encoder_graph import ATTENTION_HEADS, PROJECTIONS
from evenhand.inference.shipped import ShippedWeights
from evenhand.language.morphology import INFLECTED
from evenhand.language.syntax import FARTHEST
from evenhand.training.distillation.corpus import Corpus, Pieces
from evenhand.wording.tagger import PARTS_OF_SPEECH

HEADS = ("syntax", "word", "bias", "kind", "sentiment", "gate")
LABELS = ("pos", "tag", "relation", "person")
# Half way up, as in the teacher, six layers have not yet found the grammar.
STUDENT_SYNTAX_LAYER = 5
_STUDENT_HIDDEN, _STUDENT_ARC_WIDTH = 256, 64

Weights = dict[str, Tensor]


@dataclass
class Network:
    """Tensors keep their backbone's names. A head's are named like `word.state.weight`."""

    weights: Weights
    first_position: int
    epsilon: float
    syntax_layer: int

    def linear(self, x: Tensor, *names: str) -> Tensor:
        weight, bias = ([self.weights[f"{n}.{part}"] for n in names] for part in ("weight", "bias"))
        if len(names) == 1:
            return functional.linear(x, weight[0], bias[0])
        return functional.linear(x, torch.cat(weight), torch.cat(bias))

    def _normalise(self, x: Tensor, name: str) -> Tensor:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, scale.shape, scale, shift, self.epsilon)

    def _layer(self, x: Tensor, real: Tensor, name: str) -> Tensor:
        def project(x: Tensor, projection: str) -> Tensor:
            return self.linear(x, *(f"{name}.{part}" for part in PROJECTIONS[projection]))

        q, k, v = project(x, "qkv").unflatten(2, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(q, k, v, real[:, None, None])
        mixed = project(attended.transpose(1, 2).flatten(2), "mix")
        x = self._normalise(x + mixed, f"{name}.attention.output")
        shrunk = project(functional.gelu(project(x, "expand")), "shrink")
        return self._normalise(x + shrunk, f"{name}.output")

    def _encode(self, pieces: Pieces) -> list[Tensor]:
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        places = places[self.first_position :][: pieces.ids.shape[1]] + kinds[0]
        states = [self._normalise(functional.embedding(pieces.ids, words) + places, "embeddings")]
        for index in range(sum(name.endswith("intermediate.dense.bias") for name in self.weights)):
            states.append(self._layer(states[-1], pieces.real, f"encoder.layer.{index}"))
        return states

    def _parse(self, states: Tensor, real: Tensor) -> Weights:
        hidden = self.linear(states, "syntax.hidden").relu()
        logits = {name: self.linear(hidden, f"syntax.{name}") for name in LABELS}
        dependent, governor, distance = (
            self.linear(hidden, f"syntax.{name}") for name in ("dependent", "governor", "distance")
        )
        at = torch.arange(real.shape[1], device=real.device)
        distances = (at[None] - at[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        arcs = dependent @ governor.mT + distance.gather(2, distances.expand(len(real), -1, -1))
        return {**logits, "arc": arcs.masked_fill(~real[:, None], -1e4)}

    def answers(self, pieces: Pieces, real: Tensor) -> Weights:
        """Every head's logits, and the tokens' last `states`. `real` marks the tokens."""
        with torch.autocast("cuda", torch.bfloat16, enabled=real.is_cuda):
            layers = self._encode(pieces)
        last, middle = (pieces.pool @ layers[at].float() for at in (-1, self.syntax_layer))
        sentence = torch.cat([layers[-1][:, 0].float(), last.sum(1) / real.sum(1)[:, None]], 1)
        return {
            **self._parse(middle, real),
            **{name: self.linear(last, f"{name}.out") for name in ("kind", "sentiment")},
            **{name: self.linear(sentence, f"{name}.out")[:, 0] for name in ("bias", "gate")},
            "word": self.linear(last, "word.state")[..., 0],
            "states": last,
        }


def _backbone(file: Path) -> Weights:
    weights = {name.removeprefix("roberta."): t for name, t in load_file(file).items()}
    return {
        name: tensor.float()
        for name, tensor in weights.items()
        if name.startswith(("embeddings.", "encoder.")) and name.endswith(("weight", "bias"))
    }


def load_teacher(backbone: Path, shipped: ShippedWeights, device: torch.device) -> Network:
    weights, adapter = _backbone(backbone), shipped.adapter()
    for name in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        _, layer, projection = name.split(".")
        change = torch.from_numpy(adapter[f"{name}.up"]) @ torch.from_numpy(adapter[f"{name}.down"])
        parts = PROJECTIONS[projection]
        for part, share in zip(parts, change.chunk(len(parts)), strict=True):
            weights[f"encoder.layer.{layer}.{part}.weight"] += share
    if device.type == "cuda":
        weights |= {
            n: t.bfloat16() for n, t in weights.items() if n[:7] == "encoder" and t.ndim > 1
        }
    for head in HEADS:
        tensors = shipped.head(head).tensors
        weights |= {f"{head}.{name}": torch.from_numpy(t) for name, t in tensors.items()}
    return Network({name: t.to(device) for name, t in weights.items()}, 2, 1e-5, 6)


def new_student(backbone: Path, teacher: Mapping[str, Tensor], device: torch.device) -> Network:
    """Its word head has no expert features, which cost time and do not measurably help."""
    weights = _backbone(backbone)
    width = len(weights["embeddings.LayerNorm.weight"])
    inputs = {
        **{f"syntax.{name}": _STUDENT_HIDDEN for name in (*LABELS, "distance")},
        **dict.fromkeys(("word.state", "kind.out", "sentiment.out"), width),
        **dict.fromkeys(("bias.out", "gate.out"), 2 * width),
    }
    shapes = {name: (size, len(teacher[f"{name}.bias"])) for name, size in inputs.items()}
    shapes |= {
        "syntax.hidden": (width, _STUDENT_HIDDEN),
        "syntax.dependent": (_STUDENT_HIDDEN, _STUDENT_ARC_WIDTH),
        "syntax.governor": (_STUDENT_HIDDEN, _STUDENT_ARC_WIDTH),
        # Only for training: it maps the student's states to the teacher's.
        "projection": (width, len(teacher["embeddings.LayerNorm.weight"])),
    }
    for name, shape in shapes.items():
        weights |= {f"{name}.{part}": t for part, t in nn.Linear(*shape).state_dict().items()}
    weights["word.state.bias"].fill_(-5.0)
    trained = {name: t.clone().to(device).requires_grad_() for name, t in weights.items()}
    return Network(trained, 0, 1e-12, STUDENT_SYNTAX_LAYER)


class Expert:
    """What the expert features add to the teacher's word logits, as `wording.tagger` has it."""

    def __init__(self, teacher: Network, corpus: Corpus) -> None:
        self._teacher, self._lists = teacher, corpus.lists
        slots = [INFLECTED.index(p) if p in INFLECTED else len(INFLECTED) for p in PARTS_OF_SPEECH]
        self._slots = torch.tensor(slots, device=corpus.lists.device)
        self._modifiers = [PARTS_OF_SPEECH.index(name) for name in ("ADJ", "ADV")]

    def logits(self, words: Tensor, pos: Tensor) -> Tensor:
        own = self._lists[words, self._slots[pos]].float()
        padded, length = functional.pad(own, (0, 0, 2, 2)), words.shape[1]
        near = torch.stack([padded[:, at : at + length] for at in (0, 1, 3, 4)]).amax(0)
        modifies = ((pos == self._modifiers[0]) | (pos == self._modifiers[1])) & (words > 0)
        too_much = (modifies.sum(1) > 2)[:, None, None].expand(-1, length, 1)
        parts = (functional.one_hot(pos, len(PARTS_OF_SPEECH)), own, near, too_much)
        hidden = self._teacher.linear(torch.cat([p.float() for p in parts], 2), "word.features")
        return self._teacher.linear(hidden.relu(), "word.expert")[..., 0]
