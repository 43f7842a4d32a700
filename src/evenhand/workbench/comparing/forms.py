from collections.abc import Mapping
from typing import Any

from django import forms

from evenhand.coverage.question import SAMPLE_SIZE, Question, parse_subject
from evenhand.errors import SettingsError
from evenhand.text.dates import DateOrder
from evenhand.workbench.reading_options import for_page


def _line(label: str, hint: str) -> forms.CharField:
    return forms.CharField(label=label, help_text=hint, required=False, max_length=1_000)


def _lines(label: str, hint: str, example: str = "") -> forms.CharField:
    box = forms.Textarea({"rows": 3, "placeholder": example})
    return forms.CharField(
        label=label, help_text=hint, required=False, max_length=10_000, widget=box
    )


class QuestionForm(forms.Form):
    subjects = _lines(
        "Subjects",
        "One a line: a name, then = and its aliases.",
        "Ada Obi=Obi,Mayor Obi\nBo Lind=Lind",
    )
    by = _line("Or a column", "Such as outlet, author or month.")
    groups = _lines("Only these values", "Of that column, one a line.")
    about = _line("Only about", "With a column: count only what is said of this subject.")
    pair_by = _line("Topic column", "Also compare within these topics.")
    pair_by_meaning = forms.BooleanField(label="Pair by meaning instead", required=False)
    cluster = _line("Resample by", "A column such as story, if its documents belong together.")
    date_column = _line("Date column", "If it has none of the usual names.")
    date_order = forms.ChoiceField(
        help_text="For dates that do not start with the year.",
        required=False,
        choices=[
            ("", "Not known"),
            (DateOrder.DAY_FIRST.value, "Day first: 31/01/2024"),
            (DateOrder.MONTH_FIRST.value, "Month first: 01/31/2024"),
        ],
    )

    def clean(self) -> None:
        if self.errors:
            return
        if bool(self.cleaned_data["subjects"]) == bool(self.cleaned_data["by"]):
            raise forms.ValidationError("Give either two or more subjects, or a column.")
        try:
            question_of(self.cleaned_data)
        except SettingsError as error:
            raise forms.ValidationError(for_page(str(error))) from error

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return self.visible_fields()[:2]

    @property
    def more_fields(self) -> list[forms.BoundField]:
        return self.visible_fields()[2:]

    @property
    def has_more(self) -> bool:
        return any(field.value() for field in self.more_fields)


def question_of(asked: Mapping[str, Any]) -> Question:
    def lines(field: str) -> list[str]:
        return [line.strip() for line in asked[field].splitlines() if line.strip()]

    return Question(
        subjects=tuple(map(parse_subject, lines("subjects"))),
        by=asked["by"] or None,
        groups=tuple(lines("groups")),
        about=parse_subject(asked["about"]) if asked["about"] else None,
        cluster=asked["cluster"] or None,
        pair_by=asked["pair_by"] or None,
        pair_by_meaning=asked["pair_by_meaning"],
        date_column=asked["date_column"] or None,
        date_order=DateOrder(order) if (order := asked.get("date_order")) else None,
        sample_size=SAMPLE_SIZE,
    )
