"""Agreement, the audit and the consensus of one question, by the library that the commands use."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from evenhand.formats.annotations.long_table import question_table
from evenhand.formats.annotations.records import Answer, Dataset, Kind, MarkedSpan
from evenhand.labels.agreement import agree
from evenhand.labels.agreement_records import Agreement
from evenhand.labels.audit import audit
from evenhand.labels.audit_records import Audit
from evenhand.labels.consensus import consensus
from evenhand.labels.consensus_records import ItemLabel
from evenhand.labels.records import Label
from evenhand.labels.scale import PLACEHOLDERS, parse_label
from evenhand.labels.table import Table
from evenhand.workbench.studies.models import Study
from evenhand.workbench.studies.spec import QuestionSpec

_NO_LABEL = PLACEHOLDERS | {"", "none", "nothing", "skip", "skipped"}


def _spellings(question: QuestionSpec) -> dict[str, str]:
    """In a table, `n/a` is no label and `1.0` is `1`. Quoted, such options stay themselves."""
    read = [parse_label(option) for option in question.options]
    is_mixed = len({isinstance(label, str) for label in read}) > 1
    return {
        option: f"“{option}”" if is_mixed or label in _NO_LABEL or read.count(label) > 1 else option
        for option, label in zip(question.options, read, strict=True)
    }


def _table(dataset: Dataset, question: QuestionSpec) -> Table | None:
    table = question_table(dataset, question.name)
    if not table.numbers:
        return None
    parts = ("item", "annotator", "label", "text", "pair", "group", "start", "end", "reputation")
    columns = {name: cells for name, cells in table.columns.items() if name in parts}
    if spelled := _spellings(question):
        columns["label"] = [
            [spelled[one] for one in cell] if isinstance(cell, list) else spelled[cell]
            for cell in columns["label"]
        ]
    return replace(table, columns=columns)


def _scale(question: QuestionSpec) -> str | None:
    return f"{question.low} to {question.high}" if question.kind is Kind.RATING else None


def agreement_on(dataset: Dataset, question: QuestionSpec, *, disputed: int) -> Agreement | None:
    """None if nobody has answered it."""
    if (table := _table(dataset, question)) is None:
        return None
    level = "ordinal" if question.kind is Kind.RATING else "nominal"
    several = question.kind is Kind.CHOICES
    return agree(table, level=level, scale=_scale(question), multi_label=several, disputed=disputed)


def audit_of(study: Study, dataset: Dataset) -> Audit | None:
    """None until somebody has answered both halves of a pair."""
    question = study.spec.audited
    table = _table(dataset, question) if question else None
    if question is None or table is None or not _has_whole_pair(table):
        return None
    spelled = _spellings(question)
    gold = {
        key: spelled.get(answers[question.name], answers[question.name])
        for key, answers in study.items.filter(gold__isnull=False).values_list("key", "gold")
        if answers and question.name in answers
    }
    scores = dict(study.members.values_list("name", "survey_score"))
    columns = {
        **table.columns,
        "gold": [gold.get(item) for item in table.columns["item"]],
        "survey": [scores.get(name) for name in table.columns["annotator"]],
    }
    table = replace(table, columns=columns, source=study.name)
    if question.kind is Kind.RATING:
        return audit(table, scale=_scale(question))
    positive = spelled[study.spec.twins.positive or question.options[0]]
    return audit(table, scale=list(spelled.values()), positive=positive)


def _has_whole_pair(table: Table) -> bool:
    if "pair" not in table.columns:
        return False
    first: dict[tuple[str, str], str] = {}
    rows = zip(*(table.columns[part] for part in ("annotator", "pair", "group")), strict=True)
    return any(pair and first.setdefault((who, pair), group) != group for who, pair, group in rows)


def consensus_on(
    dataset: Dataset, question: QuestionSpec, without: Collection[str]
) -> dict[str, Answer]:
    """By item. A tie has no entry."""
    if without:
        kept = (
            replace(
                item, judgements=tuple(j for j in item.judgements if j.annotator not in without)
            )
            for item in dataset.items
        )
        dataset = replace(dataset, items=tuple(kept))
    if question.kind is Kind.TEXT or (table := _table(dataset, question)) is None:
        return {}
    # Numbered, since a table's ids are trimmed, and two of a study's may differ only in that.
    table = replace(table, columns={**table.columns, "item": table.numbers})
    result = consensus(
        table,
        method="mean" if question.kind is Kind.RATING else "majority",
        scale=_scale(question),
        multi_label=question.kind is Kind.CHOICES,
    )
    options = {parse_label(spelled): option for option, spelled in _spellings(question).items()}
    return {
        dataset.items[int(one.item) - 1].id: _as_answer(one, question, options)
        for one in result.items
        if one.label is not None
    }


def _as_answer(one: ItemLabel, question: QuestionSpec, options: dict[Label, str]) -> Any:
    def option(label: Label | None) -> str:
        return options[parse_label(str(label))]

    if question.kind is Kind.RATING:
        return one.label
    if question.kind is Kind.CHOICE:
        return option(one.label)
    marks = one.marks or ()
    if question.kind is Kind.CHOICES:
        return tuple(option(mark.label) for mark in marks)
    return tuple(MarkedSpan(((m.start or 0, m.end or 0),), option(m.label)) for m in marks)
