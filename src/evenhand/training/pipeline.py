"""Rebuilds the shipped weights, step by step. A step can be run again alone."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from evenhand.inference.backbones import TOKENIZER_FILE
from evenhand.inference.models import EMBEDDER, ENCODER
from evenhand.inference.pieces import PieceCutter
from evenhand.inference.store import ModelStore
from evenhand.text.tokens import tokenize
from evenhand.training.adapter import train_adapter
from evenhand.training.arguments.shipping import train_arguments
from evenhand.training.distillation.shipping import distil
from evenhand.training.export import export_adapter, measure_encoder
from evenhand.training.fitting import tensors_of
from evenhand.training.generator import generator as fit_generator
from evenhand.training.heads import HeadFitter
from evenhand.training.own_data import written_wording
from evenhand.training.public_data import PublicData
from evenhand.training.recipe import SEED, SOURCES, stages
from evenhand.training.slant import train_slant


@dataclass(frozen=True)
class Run:
    data: PublicData
    weights: Path
    # Holds checkpoints and cached states, so that a stopped run goes on where it was.
    work: Path
    log: Callable[[str], None]

    @property
    def store(self) -> ModelStore:
        return ModelStore(weights=self.weights, notify=self.log)


def _range_sample() -> list[str]:
    return [example.text for example in written_wording("train")[::16]]


def adapter(run: Run) -> None:
    backbone = run.store.backbone(ENCODER.backbone)
    model = train_adapter(backbone, stages(run.data), run.work / "adapter.pt", SEED, run.log)
    cutter = PieceCutter(backbone / TOKENIZER_FILE)
    tensors = measure_encoder(
        backbone, tensors_of(model.encoder), lambda t: cutter.cut(tokenize(t))[0], _range_sample()
    )
    export_adapter(run.weights, ENCODER, tensors, {"data": SOURCES, "seed": SEED})


def embedder(run: Run) -> None:
    """The embedder is not trained. It only needs its smoothing ranges."""
    backbone = run.store.backbone(EMBEDDER.backbone)
    tokenizer = Tokenizer.from_file(str(backbone / TOKENIZER_FILE))
    tokenizer.no_padding()
    tensors = measure_encoder(backbone, {}, lambda t: tokenizer.encode(t).ids, _range_sample())
    export_adapter(run.weights, EMBEDDER, tensors, {})


def heads(run: Run) -> None:
    HeadFitter(run.data, run.store, run.work).fit_all(run.log)


def generator(run: Run) -> None:
    fit_generator(run.data, run.store, run.weights, run.work, run.log)


def slant(run: Run) -> None:
    train_slant(run.data, run.store, run.log)


def fast(run: Run) -> None:
    distil(run.data, run.store, run.weights, run.work)


def arguments(run: Run) -> None:
    train_arguments("en", run.data, run.store, run.weights, run.work, run.log)


def spanish(run: Run) -> None:
    train_arguments("es", run.data, run.store, run.weights, run.work, run.log)


_BY_DEFAULT = (adapter, embedder, heads, generator, slant)
# These add an hour or more each.
_WHEN_NAMED = (fast, arguments, spanish)

STEPS: dict[str, Callable[[Run], None]] = {
    step.__name__: step for step in (*_BY_DEFAULT, *_WHEN_NAMED)
}
DEFAULT_STEPS = tuple(step.__name__ for step in _BY_DEFAULT)
