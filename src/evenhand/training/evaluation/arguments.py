"""Figures for the parts of arguments."""

from collections.abc import Iterator, Sequence
from functools import partial

from evenhand.arguments.corrections import Corrections
from evenhand.arguments.records import PARTS, PREMISES, Argument, Components, Language, Piece
from evenhand.inference.workers import map_in_order
from evenhand.training.arguments.corpus import annotated, asohmo, written_arguments
from evenhand.training.arguments.message import Message
from evenhand.training.arguments.scoring import (
    MEASURES,
    Pair,
    figure_from,
    rows_for,
    word_counts,
    word_f1,
)
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, bootstrap
from evenhand.training.own_data import CASES

# What each part is conditioned on, besides that the message argues.
_GIVEN: dict[tuple[str, ...], tuple[str, ...]] = {
    (*PREMISES, "property"): (),
    ("collective",): ("property",),
    ("pivot", *MEASURES[-2:]): PREMISES,
}


def _pieces(message: Message, part: str) -> tuple[Piece, ...]:
    return tuple(Piece(s.start, s.end, s.text, None) for s in message.parts[part])


def figures(name: str, pairs: Sequence[Pair], measures: Sequence[str]) -> Iterator[Figure]:
    for measure in measures:
        label = f"{name}: {measure.replace('_', ' ')}, {'word' if measure in PARTS else 'macro'} F1"
        yield bootstrap(label, rows_for(measure, pairs), partial(figure_from, measure))


def _analysed(
    bench: Bench,
    messages: Sequence[Message],
    given: Sequence[str] = (),
    *,
    argumentative: bool | None = None,
) -> list[Pair]:
    def analyse(message: Message) -> Pair:
        parts = {part: _pieces(message, part) for part in given}
        corrections = Corrections(parts, argumentative=argumentative)
        return message, bench.arguments.analyse(message.text, corrections=corrections).argument

    return list(map_in_order(analyse, messages))


def _yes_to_everything(message: Message) -> Pair:
    whole = (Piece(0, len(message.text), message.text, None),)
    return message, Argument(True, Components(*[whole] * len(PARTS)), "fact", "policy")


def _asohmo(bench: Bench, language: Language, name: str) -> Iterator[Figure]:
    messages = asohmo(bench.data, language, "test")
    pairs = _analysed(bench, messages)
    yield from figures(name, pairs, MEASURES)
    for part in PARTS:
        counts = [word_counts(m.text, m.parts[part], found.components[part]) for m, found in pairs]
        yield bootstrap(f"{name}, with the messages that do not argue: {part}", counts, word_f1)
    arguing = [message for message in messages if message.argumentative]
    for measures, given in _GIVEN.items():
        told = _analysed(bench, arguing, given, argumentative=True)
        what = f"the {' and '.join(given)}" if given else "that it argues"
        yield from figures(f"{name}, given {what}", told, measures)
    yield from figures(f"{name}, yes to everything", [*map(_yes_to_everything, messages)], MEASURES)


def _agreement(bench: Bench) -> Iterator[Figure]:
    pairs = []
    for row in bench.data.rows("asohmo/en/agreement"):
        first, second = (annotated(row["text"], row[f"annotator_{n}"], "en") for n in (1, 2))
        parts = Components(*(_pieces(second, part) for part in PARTS))
        types = (second.types.get(premise) for premise in PREMISES)
        pairs.append((first, Argument(bool(second.argumentative), parts, *types)))  # type: ignore[arg-type]
    yield from figures("ASOHMO, the second annotator against the first", pairs, MEASURES)


def arguments(bench: Bench) -> Iterator[Figure]:
    yield from _asohmo(bench, "en", "ASOHMO English test")
    yield from _agreement(bench)
    others = _analysed(bench, written_arguments(CASES / "other-groups.tsv", "en"))
    yield from figures("Model-written arguments about other groups", others, MEASURES[1:])


def spanish(bench: Bench) -> Iterator[Figure]:
    yield from _asohmo(bench, "es", "ASOHMO Spanish test")
