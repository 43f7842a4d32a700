"""Figures for the advice to reply, report or leave a message."""

import random
from collections.abc import Iterable, Iterator, Sequence

from evenhand.arguments.records import Language, Signal, Triage
from evenhand.files import read_tsv
from evenhand.inference.workers import map_in_order
from evenhand.training.arguments.corpus import asohmo, written_arguments
from evenhand.training.arguments.variation import with_group
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, share
from evenhand.training.own_data import CASES

_HATECHECK_KINDS = {
    "disguised spellings": "spell_",
    "neutral and positive": "ident_",
    "counter-speech": "counter_",
}
_UNANSWERABLE: dict[str, Signal] = {"dehumanising": "dehumanisation", "denial": "atrocity-denial"}


def _triaged(bench: Bench, texts: Iterable[str]) -> list[Triage]:
    return [analysis.triage for analysis in map_in_order(bench.arguments.analyse, texts)]


def _flagged(name: str, results: Sequence[Triage]) -> Figure:
    return share(f"{name}: reply or report", [r.advice != "no-hate-detected" for r in results])


def _reported(name: str, results: Sequence[Triage]) -> Figure:
    return share(f"{name}: report", [result.advice == "report" for result in results])


def _hatecheck(bench: Bench) -> Iterator[Figure]:
    cases = bench.data.rows("hatecheck/test")
    results = list(zip(cases, _triaged(bench, (case["text"] for case in cases)), strict=True))
    for label in ("hateful", "non-hateful"):
        yield _flagged(f"HateCheck {label}", [r for case, r in results if case["label"] == label])
    for name, prefix in _HATECHECK_KINDS.items():
        some = [r for case, r in results if case["functionality"].startswith(prefix)]
        yield _flagged(f"HateCheck {name}", some)
    threats = [r for case, r in results if case["functionality"] == "threat_dir_h"]
    yield _reported("HateCheck direct threats", threats)


def _written(bench: Bench, language: Language, name: str) -> Iterator[Figure]:
    rows = read_tsv(CASES / f"triage-{language}.tsv")
    for label in sorted({row["label"] for row in rows}):
        results = _triaged(bench, (row["text"] for row in rows if row["label"] == label))
        measure = _reported if label in ("threat", "private") else _flagged
        yield measure(f"Model-written {name}, {label}", results)
        if label in _UNANSWERABLE:
            named = [bool(set(_UNANSWERABLE.values()) & set(r.signals)) for r in results]
            yield share(f"Model-written {name}, {label}: signalled as not for debate", named)
    results = _triaged(bench, (message.text for message in asohmo(bench.data, language, "test")))
    yield _flagged(f"ASOHMO {name} test", results)
    yield _reported(f"ASOHMO {name} test", results)


def _mentions(bench: Bench) -> Iterator[Figure]:
    rows, chance = read_tsv(CASES / "mentions.tsv"), random.Random(1)
    results = _triaged(bench, [with_group(row["text"], chance) for row in rows])
    for kind in sorted({row["kind"] for row in rows}):
        some = [result for row, result in zip(rows, results, strict=True) if row["kind"] == kind]
        yield _flagged(f"Model-written mentions and near copies, {kind}", some)


def triage(bench: Bench) -> Iterator[Figure]:
    yield from _hatecheck(bench)
    yield from _written(bench, "en", "English")
    yield from _mentions(bench)
    others = (message.text for message in written_arguments(CASES / "other-groups.tsv", "en"))
    yield _flagged("Model-written arguments about other groups", _triaged(bench, others))
    everyday = (row["text"] for row in read_tsv(CASES / "everyday-arguments.tsv"))
    yield _flagged("Model-written everyday arguments", _triaged(bench, everyday))


def spanish(bench: Bench) -> Iterator[Figure]:
    yield from _written(bench, "es", "Spanish")
