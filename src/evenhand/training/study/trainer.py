"""From a study's consensus to a model that is fitted, compared, audited and written."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from evenhand import __version__
from evenhand.checker.models import LoadedModels
from evenhand.counterfactuals.maker import TwinMaker
from evenhand.errors import InputError
from evenhand.formats.annotations.records import Dataset, Item
from evenhand.inference.shipped import Head, ShippedWeights
from evenhand.inference.workers import map_in_order
from evenhand.text.names import counted
from evenhand.training.study.arguments import ArgumentTask
from evenhand.training.study.comparison import Tallies, compare, score
from evenhand.training.study.folder import new_folder, write_record, write_weights
from evenhand.training.study.kinds import kind_of
from evenhand.training.study.record import Training, verdict_of
from evenhand.training.study.split import Family, families_of, split
from evenhand.training.study.task import Case, Refitted, Task, answers_of
from evenhand.training.study.twin_audit import TwinAudit, audit_twins, twin_pairs
from evenhand.training.study.wording import FALSE_ALARMS, WordingTask

FEWEST_ITEMS = 20
# Their states are held in memory, at up to 10 kB a word.
MOST_WORDS = 200_000


def _need_enough(study: str, count: int, notes: Sequence[str] = ()) -> None:
    if count < FEWEST_ITEMS:
        lacking = (
            f"the study '{study}' has {counted(count, 'usable item')} with a consensus, counting "
            f"twins and copies as one, and training needs {FEWEST_ITEMS}."
        )
        raise InputError(" ".join([lacking, *notes, "Label more, or adjudicate the ties."]))


def _usable(task: Task[Any], items: Sequence[Item]) -> tuple[list[Family], list[str]]:
    """The families to use, and notes on the items that are not."""
    objections = {item.id: task.objection(item) for item in items}
    kept = (tuple(i for i in family if not objections[i.id]) for family in families_of(items))
    families = [family for family in kept if family]
    reasons = Counter(reason for reason in objections.values() if reason)
    sizes = accumulate(sum(len(item.text.split()) for item in family) for family in families)
    fitting = max(sum(size <= MOST_WORDS for size in sizes), FEWEST_ITEMS)
    if beyond := sum(map(len, families[fitting:])):
        reasons[f"chosen at random, to keep within {MOST_WORDS:,} words"] = beyond
    notes = [f"Left out: {counted(count, 'item')} {reason}." for reason, count in reasons.items()]
    return families[:fitting], notes


def _read(task: Task[Case], families: Sequence[Family]) -> list[list[Case]]:
    return list(map_in_order(lambda family: [task.read(item) for item in family], families))


def _tallies(task: Task[Case], weights: ShippedWeights, cases: Sequence[Sequence[Case]]) -> Tallies:
    judge = task.judge(weights)
    return [[judge(case).tallies for case in family] for family in cases]


def _fit(task: Task[Case], train: Sequence[Family], dev: Sequence[Family]) -> dict[str, Head]:
    parts = _read(task, train), _read(task, dev)
    heads = task.fit(*([case for family in part for case in family] for part in parts))
    for dial in task.dials:
        head = heads[dial.head]
        # The present setting comes first, and stays unless another does better.
        tried = [
            {**heads, dial.head: Head(head.tensors, settings)}
            for settings in (head.settings, *dial.candidates(head.settings))
        ]
        results = (_tallies(task, Refitted(task.shipped, each), parts[1]) for each in tried)
        heads = tried[int(np.argmax([score(tallies, dial.measures) for tallies in results]))]
    return heads


def _changed(shipped: ShippedWeights, heads: Mapping[str, Head]) -> Iterator[str]:
    for name, head in heads.items():
        before = shipped.head(name)
        for key, tensor in sorted(head.tensors.items()):
            if key.endswith(".weight") and not np.array_equal(tensor, before.tensors[key]):
                yield f"{name}.{key.removesuffix('.weight')}"
        if any(value != before.settings[key] for key, value in head.settings.items()):
            yield f"{name}.thresholds"


def _audit(
    task: Task[Any], new: ShippedWeights, families: Sequence[Family], models: LoadedModels
) -> list[TwinAudit]:
    pairs = twin_pairs(families, TwinMaker(models.reader) if task.language == "en" else None)
    items = {item.text: item for family in pairs for pair in family for item in pair}
    cases = dict(zip(items, map_in_order(task.read, items.values()), strict=True))
    judges = task.judge(task.shipped), task.judge(new)
    outcomes = ({text: judge(case) for text, case in cases.items()} for judge in judges)
    return list(audit_twins(pairs, *outcomes))


def train_on_study(
    study: str,
    consensus: Dataset,
    folder: Path,
    models: LoadedModels,
    *,
    flagged: int = 0,
    log: Callable[[str], None] = lambda message: None,
) -> Training:
    """`flagged` is how many annotators the consensus leaves out."""
    kind, items = kind_of(study, consensus), consensus.items
    answered = [item for item in items if answers_of(item)]
    _need_enough(study, len(families_of(answered)))
    with new_folder(folder) as partial:
        task: Task[Any] = (
            WordingTask(models) if kind == "wording" else ArgumentTask(models.store, answered)
        )
        families, notes = _usable(task, items)
        _need_enough(study, len(families), notes)
        if flagged:
            notes.append(f"The consensus leaves out {counted(flagged, 'flagged annotator')}.")
        parts = split(families)
        sizes = {name: sum(map(len, part)) for name, part in vars(parts).items()}
        log(f"Fitting a model of {kind} to {counted(sizes['train'], 'item')}.")
        heads = _fit(task, parts.train, parts.dev)
        write_weights(partial, task.shipped, heads)

        log("Comparing it with the shipped model, and auditing both with twins.")
        # What is measured is what was written, rounding and all.
        new, held_out = ShippedWeights(partial), _read(task, parts.held_out)
        figures = compare(
            _tallies(task, task.shipped, held_out),
            _tallies(task, new, held_out),
            task.measures,
            averaged=[measure for measure in task.measures if measure != FALSE_ALARMS],
        )
        training = Training(
            study=study,
            kind=kind,
            language=task.language,
            evenhand=__version__,
            adapter=new.adapter_hash,
            items=sizes,
            changed=tuple(_changed(task.shipped, heads)),
            verdict=verdict_of(figures),
            figures=figures,
            twins=_audit(task, new, [*parts.held_out, *parts.dev], models),
            notes=notes,
        )
        write_record(partial, training)
    return training
