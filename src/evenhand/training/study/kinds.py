"""Tells from a study's questions which model it can teach."""

from evenhand.arguments.records import PREMISES
from evenhand.errors import InputError
from evenhand.formats.annotations.records import Dataset, Kind
from evenhand.inference.own_model import ModelKind


def kind_of(study: str, dataset: Dataset) -> ModelKind:
    choices = {q.name: set(q.options) for q in dataset.questions if q.kind is Kind.CHOICE}
    spans = {q.name: set(q.options) for q in dataset.questions if q.kind is Kind.SPANS}
    if choices.get("argumentative") == {"yes", "no"} and spans.get("components", set()) >= {
        *PREMISES
    }:
        return "argument"
    if choices.get("biased") == {"yes", "no"} and "loaded" in spans.get("words", ()):
        return "wording"
    asked = ", ".join(f"{question.name} ({question.kind})" for question in dataset.questions)
    raise InputError(
        f"the study '{study}' asks {asked}, which no model answers. Training needs the questions "
        "of the wording or the argument template, which `evenhand study template wording` and "
        "`evenhand study template argument` show."
    )
