"""The forms that make a Spec. They check the shape of a field, and the Spec checks the rest."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms import formset_factory

from evenhand.errors import SettingsError
from evenhand.formats.annotations.records import Kind
from evenhand.workbench.studies.spec import QuestionSpec, Spec, spec_from

_KINDS = {
    Kind.CHOICE: "One choice",
    Kind.CHOICES: "Several choices",
    Kind.RATING: "Rating scale",
    Kind.SPANS: "Spans",
    Kind.TEXT: "Free text",
}
_TABLES = ("twins", "gold", "survey", "prolific")


class Prose(forms.CharField):
    def __init__(self, label: str, hint: str = "", *, rows: int = 0) -> None:
        widget = forms.Textarea({"rows": rows}) if rows else None
        super().__init__(label=label, help_text=hint, required=False, widget=widget)

    def to_python(self, value: Any) -> Any:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Lines(Prose):
    """A list, with one member a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in super().to_python(value).split("\n") if line.strip()]


def _number(label: str, hint: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=hint, required=False)


def _switch(label: str, hint: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=hint, required=False)


class SettingsForm(forms.Form):
    """A field named `gold_every` is the key `every` of the table `gold`."""

    title = Prose("Title")
    guidelines = Prose("Guidelines", "Markdown. Annotators have them at hand.", rows=9)
    warning = Prose("Content warning", "Shown before the first item.")
    consent = Prose("Your part of the consent text", "Who runs the study, and why.", rows=3)
    annotators = _number("Annotators for each item")
    quota = _number("Quota", "Items for each person. Blank for no limit.")
    go_back = _number("Items one can go back")
    abandoned_after = _number("Minutes until abandoned", "Then others may take the items.")
    suggestions = _switch("Show model suggestions", "Never in a study with twins.")
    descriptors = _switch("Show descriptors beside the text", "Never in a study with twins.")
    show = Lines("Columns to show", "One a line. Otherwise only the text is shown.", rows=2)
    twins_gap = _number("Fewest items between twins")
    twins_question = Prose("Audited question", "Blank for the first rating or choice.")
    twins_positive = Prose("Audited choice", "Set against the rest. Blank for the first.")
    gold_every = _number("One gold question in", "Gold answers come from the column “gold”.")
    gold_qualifying = _number("Qualifying questions", "Mixed into the first items. 0 for none.")
    gold_threshold = forms.FloatField(label="Share to get right", required=False)
    survey_statements = Lines("Statements", "One a line. Blank for no survey.", rows=4)
    survey_when = forms.ChoiceField(
        label="When", choices=[("closing", "After labelling"), ("opening", "Before labelling")]
    )
    survey_points = _number("Points on the scale")
    survey_reversed = Lines("Reversed statements", "Their numbers, one a line.", rows=2)
    prolific_completion_code = Prose("Completion code", "Blank if you do not use Prolific.")
    prolific_screen_out_code = Prose("Screen-out code")
    prolific_participant_parameter = Prose("Participant parameter", "Blank for PROLIFIC_PID.")
    prolific_study_parameter = Prose("Study parameter", "Blank for STUDY_ID.")
    prolific_session_parameter = Prose("Session parameter", "Blank for SESSION_ID.")

    def sections(self) -> dict[str, list[forms.BoundField]]:
        about = ("title", "guidelines", "warning", "consent")
        sections: dict[str, list[forms.BoundField]] = {}
        for field in self:
            table = field.name.partition("_")[0]
            other = "about" if field.name in about else "assignment"
            sections.setdefault(table if table in _TABLES else other, []).append(field)
        return sections


class QuestionForm(forms.Form):
    prompt = Prose("Question")
    name = Prose("Name in exports", "Clear it to remove the question.")
    kind = forms.ChoiceField(label="Kind", choices=list(_KINDS.items()), initial=Kind.CHOICE)
    only_if = Lines("Ask only if", "Such as “biased = yes”. Blank for always.", rows=1)
    options = Lines("Options or labels", "One a line.", rows=3)
    low = _number("Lowest rating")
    high = _number("Highest rating")
    low_label = Prose("The lowest means")
    high_label = Prose("The highest means")
    optional = _switch("May be left unanswered")


QuestionForms = formset_factory(QuestionForm, extra=0, max_num=50, absolute_max=100)


def settings_shown(spec: Spec) -> dict[str, Any]:
    values = spec.model_dump(mode="json")
    nested = {f"{t}_{key}": value for t in _TABLES for key, value in (values[t] or {}).items()}
    return values | nested


def question_shown(question: QuestionSpec) -> dict[str, Any]:
    conditions = [f"{name} = {choice}" for name, choice in question.only_if.items()]
    changed = {"only_if": conditions, "optional": not question.required}
    return question.model_dump(mode="json") | changed


def spec_from_forms(old: Spec, settings: Mapping[str, Any], questions: list[Any]) -> Spec:
    values: dict[str, Any] = {"name": old.name, "template": old.template, "items": old.items}
    values["twins"] = {"pairs": old.twins.pairs, "attribute": old.twins.attribute}
    for name, value in settings.items():
        table, _, key = name.partition("_")
        if table in _TABLES and value not in (None, ""):
            values.setdefault(table, {})[key] = value
        elif table not in _TABLES and value is not None:
            values[name] = value
    if not settings["prolific_completion_code"]:
        values.pop("prolific", None)
    names = {question.name for question in old.questions}
    if any(not q.get("name") and q.get("prompt") for q in questions[len(names) :]):
        raise SettingsError("Settings: the new question has no name. Give it one, such as “tone”.")
    values["questions"] = [_question(question) for question in questions if question.get("name")]
    return spec_from(values, "Settings")


def _question(given: Mapping[str, Any]) -> dict[str, Any]:
    """What the form hides for this kind is left out."""
    conditions = (line.partition("=") for line in given["only_if"])
    values = {key: given[key] for key in ("name", "kind", "prompt")}
    values["only_if"] = {name.strip(): choice.strip() for name, _, choice in conditions}
    values["required"] = not given["optional"]
    if given["kind"] == Kind.RATING:
        scale = ("low", "high", "low_label", "high_label")
        values |= {key: given[key] for key in scale if given[key] is not None}
    elif given["kind"] != Kind.TEXT:
        values["options"] = given["options"]
    return values
