"""Checks a file's answers against a study's questions, before anything is stored."""

import json
from collections.abc import Mapping
from typing import Any

from evenhand.errors import InputError
from evenhand.formats.annotations import records
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.records import Answers, Dataset, Kind
from evenhand.formats.annotations.values import shown
from evenhand.formats.rows import cell_text
from evenhand.text.names import column_key
from evenhand.workbench.studies.answers import Stored, checked, to_json
from evenhand.workbench.studies.spec import QuestionSpec, Spec

_FAMILY = {Kind.SPANS: "spans", Kind.TEXT: "text"}


class Fitter:
    def __init__(self, spec: Spec, dataset: Dataset, source: str) -> None:
        self.source = source
        self.notes: list[str] = []
        self.losses = Losses()
        self._questions = {q.name: q for q in spec.questions} | self._match(spec, dataset)
        judged = [question for question in spec.questions if question.kind is not Kind.TEXT]
        self._gold = {column_key(f"gold_{question.name}"): question for question in judged}
        if judged:
            self._gold |= dict.fromkeys(map(column_key, ("gold", "gold_label")), judged[0])
        self._gold_columns: dict[str, QuestionSpec | None] = {}

    def _match(self, spec: Spec, dataset: Dataset) -> dict[str, QuestionSpec]:
        """By name, or else the one question of its sort that each side has left."""
        ours = {column_key(question.name): question for question in spec.questions}
        matched = {
            theirs.name: ours.pop(column_key(theirs.name))
            for theirs in dataset.questions
            if column_key(theirs.name) in ours
        }
        rest = [theirs for theirs in dataset.questions if theirs.name not in matched]
        for theirs in rest:
            family = _FAMILY.get(theirs.kind)
            fitting = [q for q in ours.values() if _FAMILY.get(q.kind) == family]
            if len(fitting) == 1 == sum(_FAMILY.get(other.kind) == family for other in rest):
                matched[theirs.name] = fitting[0]
                self.notes.append(f"{shown(theirs.name)} is read as '{fitting[0].name}'.")
        return matched

    def error(self, item: records.Item, problem: object) -> InputError:
        return InputError(f"{self.source}: item {shown(item.id)}: {problem}")

    def answers(self, item: records.Item, answers: Answers) -> Stored:
        fitted = {}
        for name, value in to_json(answers).items():
            if question := self._questions.get(name):
                fitted[question.name] = self._checked(item, question, value)
            else:
                self.losses.add(f"answers to {shown(name)}, which the study does not ask")
        return fitted

    def gold(self, item: records.Item) -> Stored | None:
        gold = {}
        for key, value in item.metadata.items():
            if key not in self._gold_columns:
                self._gold_columns[key] = self._gold.get(column_key(key))
            if (question := self._gold_columns[key]) and value not in (None, ""):
                gold[question.name] = self._checked(item, question, _from_cell(question, value))
        return gold or None

    def _checked(self, item: records.Item, question: QuestionSpec, value: Any) -> Any:
        try:
            return checked(question, value, item.text)
        except InputError as error:
            raise self.error(item, error) from None


def _from_cell(question: QuestionSpec, value: Any) -> Any:
    """In a table, several choices are `a|b`, and spans are JSON."""
    if isinstance(value, list | Mapping):
        return value
    text = cell_text(value)
    if question.kind in (Kind.CHOICES, Kind.SPANS) and text.startswith("["):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text
    return text.split("|") if question.kind is Kind.CHOICES else text
