"""The six heads in PyTorch, and the student that carries them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from evenhand.inference.encoder_graph import ATTENTION_HEADS, PROJECTIONS
from evenhand.language.syntax import FARTHEST
from evenhand.training.distillation.corpus import Pieces

HEADS = ("syntax", "word", "bias", "kind", "sentiment", "gate")
LABELS = ("pos", "tag", "relation", "person")
# Half way up, as in the teacher, six layers have not yet found the grammar.
STUDENT_SYNTAX_LAYER = 5
_STUDENT_HIDDEN, _STUDENT_ARC_WIDTH = 256, 64
_EPSILON = 1e-12

Weights = dict[str, Tensor]


@dataclass
class Heads:
    """A head's tensors are named like `word.state.weight`."""

    weights: Weights

    def linear(self, x: Tensor, *names: str) -> Tensor:
        weight, bias = ([self.weights[f"{n}.{part}"] for n in names] for part in ("weight", "bias"))
        if len(names) == 1:
            return functional.linear(x, weight[0], bias[0])
        return functional.linear(x, torch.cat(weight), torch.cat(bias))

    def _parse(self, states: Tensor, real: Tensor) -> Weights:
        hidden = self.linear(states, "syntax.hidden").relu()
        logits = {name: self.linear(hidden, f"syntax.{name}") for name in LABELS}
        dependent, governor, distance = (
            self.linear(hidden, f"syntax.{name}") for name in ("dependent", "governor", "distance")
        )
        at = torch.arange(real.shape[1])
        distances = (at[None] - at[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        arcs = dependent @ governor.mT + distance.gather(2, distances.expand(len(real), -1, -1))
        return {**logits, "arc": arcs.masked_fill(~real[:, None], -1e4)}

    def logits(self, last: Tensor, middle: Tensor, sentence: Tensor, real: Tensor) -> Weights:
        """Every head's logits, and the tokens' last `states`. `real` marks the tokens."""
        return {
            **self._parse(middle, real),
            **{name: self.linear(last, f"{name}.out") for name in ("kind", "sentiment")},
            **{name: self.linear(sentence, f"{name}.out")[:, 0] for name in ("bias", "gate")},
            "word": self.linear(last, "word.state")[..., 0],
            "states": last,
        }


class Student(Heads):
    """A BERT-style encoder under the heads. Its tensors keep their backbone's names."""

    def _normalise(self, x: Tensor, name: str) -> Tensor:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, scale.shape, scale, shift, _EPSILON)

    def _layer(self, x: Tensor, real: Tensor, name: str) -> Tensor:
        def project(x: Tensor, projection: str) -> Tensor:
            return self.linear(x, *(f"{name}.{part}" for part in PROJECTIONS[projection]))

        q, k, v = project(x, "qkv").unflatten(2, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        # PyTorch's fused attention is many times slower than this in bf16.
        scores = (q @ k.mT).float() / q.shape[-1] ** 0.5
        attended = scores.masked_fill(~real[:, None, None], -1e4).softmax(-1) @ v
        mixed = project(attended.transpose(1, 2).flatten(2), "mix")
        x = self._normalise(x + mixed, f"{name}.attention.output")
        shrunk = project(functional.gelu(project(x, "expand")), "shrink")
        return self._normalise(x + shrunk, f"{name}.output")

    def _encode(self, pieces: Pieces) -> list[Tensor]:
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        places = places[: pieces.ids.shape[1]] + kinds[0]
        states = [self._normalise(functional.embedding(pieces.ids, words) + places, "embeddings")]
        for index in range(sum(name.endswith("intermediate.dense.bias") for name in self.weights)):
            states.append(self._layer(states[-1], pieces.real, f"encoder.layer.{index}"))
        return states

    def answers(self, pieces: Pieces, real: Tensor) -> Weights:
        layers = self._encode(pieces)
        last, middle = (pieces.pool @ layers[at] for at in (-1, STUDENT_SYNTAX_LAYER))
        sentence = torch.cat([layers[-1][:, 0], last.sum(1) / real.sum(1)[:, None]], 1)
        return self.logits(last, middle, sentence, real)


def new_student(backbone: Path, teacher: Mapping[str, Tensor]) -> Student:
    """Its word head has no expert features, which cost time and do not measurably help."""
    weights = {
        name: tensor.float()
        for name, tensor in load_file(backbone).items()
        if name.startswith(("embeddings.", "encoder.")) and name.endswith(("weight", "bias"))
    }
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
        "projection": (width, teacher["word.state.weight"].shape[1]),
    }
    for name, shape in shapes.items():
        weights |= {f"{name}.{part}": t for part, t in nn.Linear(*shape).state_dict().items()}
    weights["word.state.bias"].fill_(-5.0)
    # The table of pieces stays as it is, so that a word that is never taught keeps its neighbours.
    return Student({n: t.clone().requires_grad_("word_emb" not in n) for n, t in weights.items()})
