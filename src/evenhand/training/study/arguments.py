"""Fits the argument heads to a study of arguments. Triage stays exactly as it is shipped."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from evenhand.arguments.analysis import HEAD, MOST_PIECES
from evenhand.arguments.corrections import Corrections
from evenhand.arguments.cues import mask_of
from evenhand.arguments.decoding import Decoding, decode
from evenhand.arguments.languages import language_of
from evenhand.arguments.records import PARTS, PREMISE_TYPES, PREMISES, Language
from evenhand.arguments.scores import Scores
from evenhand.arguments.words import Word, words_of
from evenhand.checker.arguments import MODEL_FOR
from evenhand.formats.annotations.records import Item, as_spans
from evenhand.inference.message_encoder import MessageEncoder
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import Head, ShippedWeights
from evenhand.inference.store import ModelStore
from evenhand.text.span import span_of
from evenhand.training.arguments.message import Message
from evenhand.training.arguments.scoring import MEASURES, word_counts
from evenhand.training.study.comparison import class_tally, word_tally
from evenhand.training.study.refit import Rows, refit
from evenhand.training.study.task import Dial, Outcome, Settings, answers_of

_FLOORS = {
    "argumentative_floor": ((0.5, 0.35, 0.65, 0.2, 0.8), ("argumentative",)),
    "property_floor": ((0.2, 0.1, 0.3, 0.05, 0.4), ("collective", "property")),
    "pivot_floor": ((0.1, 0.06, 0.2, 0.03, 0.3), ("pivot",)),
}


@dataclass(frozen=True)
class ArgumentCase:
    # It has no parts unless the annotators agreed on both premises.
    message: Message
    words: Sequence[Word]
    # Narrowed by a layer that is not refitted, since triage reads it too.
    states: Floats


@dataclass(frozen=True)
class _Watched(Head):
    """Keeps what each layer was last given, so that training reads what inference does."""

    inputs: dict[str, Floats] = field(default_factory=dict)

    def linear(self, name: str, x: Floats) -> Floats:
        self.inputs[name] = x
        return super().linear(name, x)


def _floors(name: str, values: Sequence[float], settings: Settings) -> list[Settings]:
    return [{**settings, "decoding": {**settings["decoding"], name: value}} for value in values]


def _message(item: Item) -> Message:
    answers = answers_of(item)
    if answers.get("argumentative") != "yes":
        return Message(item.text, "study", argumentative=False)
    marks = as_spans(answers.get("components", ()))
    parts = {
        part: tuple(span_of(item.text, *p) for m in marks if m.label == part for p in m.pieces)
        for part in PARTS
    }
    if not all(parts[premise] for premise in PREMISES):
        return Message(item.text, "study", argumentative=True)
    types = {p: str(kind) for p in PREMISES if (kind := answers.get(f"{p}_type")) in PREMISE_TYPES}
    return Message(item.text, "study", argumentative=True, parts=parts, types=types)


def _lessons(shipped: Head, case: ArgumentCase) -> Iterator[tuple[str, Rows]]:
    """Each part is learnt given the agreed parts that come before it."""
    head, message = _Watched(shipped.tensors, shipped.settings), case.message
    scores = Scores(head, case.words, case.states)

    def lesson(layer: str, labels: object, kept: np.ndarray | None = None) -> tuple[str, Rows]:
        at = slice(None) if kept is None else kept
        inputs = np.atleast_2d(head.inputs[layer])[at]
        return layer, Rows(inputs, shipped.linear(layer, inputs), np.array(labels, ndmin=1)[at])

    _ = scores.argumentative
    yield lesson("argumentative", message.argumentative)
    if not message.parts:
        return
    masks = {part: mask_of(case.words, message.parts[part]) for part in PARTS}
    justification, conclusion, collective, pinned, pivot = masks.values()
    _ = scores.premises, scores.has_property, scores.property
    _ = scores.collective(pinned), scores.pivot(justification, conclusion)
    yield lesson("premises", justification + 2 * conclusion, ~(justification & conclusion))
    yield lesson("has_property", pinned.any())
    yield lesson("has_pivot", pivot.any())
    if pinned.any():
        yield lesson("property", pinned)
    if pinned.any() and collective.any():
        yield lesson("collective", collective)
    if pivot.any():
        yield lesson("pivot", pivot, justification | conclusion)
    for premise, kind in message.types.items():
        scores.premise_type(premise, masks[premise])
        yield lesson(f"{premise}_type", PREMISE_TYPES.index(kind))


class ArgumentTask:
    measures: tuple[str, ...] = MEASURES
    dials = tuple(
        Dial(HEAD, partial(_floors, name, values), measures)
        for name, (values, measures) in _FLOORS.items()
    )

    def __init__(self, store: ModelStore, items: Sequence[Item]) -> None:
        """The model is that of the language which most of the items are in."""
        found = Counter(language_of(words) for item in items if (words := words_of(item.text)))
        self.language: Language = "es" if found["es"] > found["en"] else "en"
        self._encoder = MessageEncoder(store.fetch(MODEL_FOR[self.language]))
        self.shipped = self._encoder.built.weights
        self._head = self.shipped.head(HEAD)

    def objection(self, item: Item) -> str | None:
        words = words_of(item.text)
        if "argumentative" not in answers_of(item):
            return "with no consensus"
        if not words or language_of(words) != self.language:
            return f"not in {'Spanish' if self.language == 'es' else 'English'}"
        if sum(len(self._encoder.cutter.pieces(word.form)) for word in words) > MOST_PIECES:
            return "longer than the model reads at once (about 150 words)"
        return None

    def read(self, item: Item) -> ArgumentCase:
        words = words_of(item.text)
        encoded = self._encoder.encode([word.form for word in words])
        return ArgumentCase(_message(item), words, Scores.of(self._head, words, encoded).states)

    def fit(self, train: Sequence[ArgumentCase], dev: Sequence[ArgumentCase]) -> dict[str, Head]:
        lessons = (
            (one for case in part for one in _lessons(self._head, case)) for part in (train, dev)
        )
        head = refit(self._head, *lessons)
        # Those figures are the shipped head's.
        settings = {key: value for key, value in head.settings.items() if key != "held_out"}
        return {HEAD: Head(head.tensors, settings)}

    def judge(self, weights: ShippedWeights) -> Callable[[ArgumentCase], Outcome]:
        head = weights.head(HEAD)
        decoding = Decoding(**head.settings["decoding"])

        def outcome(case: ArgumentCase) -> Outcome:
            message, scores = case.message, Scores(head, case.words, case.states)
            found = decode(message.text, scores, decoding, Corrections())
            argues = found.argumentative
            tallies = {"argumentative": class_tally(message.argumentative, argues, (True, False))}
            for part, spans in message.parts.items():
                counts = word_counts(message.text, spans, found.components[part])
                tallies[part] = word_tally(counts, is_marked=bool(spans))
            for premise, kind in message.types.items():
                name = f"{premise}_type"
                tallies[name] = class_tally(kind, getattr(found, name), PREMISE_TYPES)
            return Outcome(tallies, {"argumentative": (scores.argumentative, argues)})

        return outcome
