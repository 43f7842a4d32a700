"""A study's settings, as its TOML file states them. Free of Django."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from evenhand.errors import SettingsError
from evenhand.formats.annotations.records import Kind, Question
from evenhand.settings.config import read_toml
from evenhand.text.names import column_key

TEMPLATES = ("toxicity", "wording", "slant", "argument")
MOST_POINTS = 101
PRESETS = Path(__file__).parent / "presets"
# Metadata that would give a twin or a gold question away.
_TELLING = ("id", "item", "pair", "group", "original", "attribute", "review", "needs_review")

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,59}$")]
Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,60}$")]
Label = Annotated[str, Field(min_length=1, max_length=100)]
Line = Annotated[str, Field(max_length=1_000)]
Prose = Annotated[str, Field(max_length=100_000)]
Point = Annotated[int, Field(ge=-1_000, le=1_000)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class QuestionSpec(_Table):
    name: Name
    kind: Kind
    prompt: Line = ""
    options: Annotated[tuple[Label, ...], Field(max_length=200)] = ()
    low: Point = 1
    high: Point = 5
    low_label: Line = ""
    high_label: Line = ""
    required: bool = True
    # Earlier choices that must have been made for this question to be asked.
    only_if: dict[str, str] = {}

    @model_validator(mode="after")
    def _check(self) -> Self:
        fewest = {Kind.CHOICE: 2, Kind.CHOICES: 1, Kind.SPANS: 1}.get(self.kind, 0)
        if len(self.options) < fewest:
            raise ValueError(f"a question of kind {self.kind} needs {fewest} or more options")
        if self.options and not fewest:
            raise ValueError(f"a question of kind {self.kind} takes no options")
        if len({option.casefold() for option in self.options}) < len(self.options):
            raise ValueError("an option is given twice")
        if not 0 < self.high - self.low < MOST_POINTS:
            raise ValueError(f"high must be above low, with up to {MOST_POINTS} points")
        return self

    def is_asked(self, answers: Mapping[str, object]) -> bool:
        return all(answers.get(name) == choice for name, choice in self.only_if.items())

    def as_record(self) -> Question:
        ends = (self.low, self.high) if self.kind is Kind.RATING else (None, None)
        return Question(self.name, self.kind, self.options, *ends)


class TwinSpec(_Table):
    # How many to make when the study is created from a file.
    pairs: Annotated[int, Field(ge=0, le=100_000)] = 0
    attribute: tuple[Label, ...] = ("gender",)
    # The fewest items between two halves.
    gap: Annotated[int, Field(ge=1, le=100)] = 10
    # The audited question, and the choice that is set against the rest. By default, the first.
    question: str = ""
    positive: str = ""


class GoldSpec(_Table):
    every: Annotated[int, Field(ge=2, le=10_000)] = 10
    qualifying: Annotated[int, Field(ge=0, le=50)] = 0
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.8


class SurveySpec(_Table):
    when: Literal["opening", "closing"] = "closing"
    statements: Annotated[tuple[Line, ...], Field(max_length=100)] = ()
    # Those on which agreeing lowers the score, counted from 1.
    reversed: tuple[int, ...] = ()
    points: Annotated[int, Field(ge=2, le=11)] = 5

    @model_validator(mode="after")
    def _check(self) -> Self:
        if any(not 1 <= number <= len(self.statements) for number in self.reversed):
            raise ValueError(f"reversed takes the statements' numbers, 1 to {len(self.statements)}")
        return self

    def score(self, ratings: list[int]) -> float:
        turned = [
            self.points + 1 - rating if number in self.reversed else rating
            for number, rating in enumerate(ratings, 1)
        ]
        return sum(turned) / len(turned)


class ProlificSpec(_Table):
    completion_code: Code
    screen_out_code: Code | None = None
    participant_parameter: Code = "PROLIFIC_PID"
    study_parameter: Code = "STUDY_ID"
    session_parameter: Code = "SESSION_ID"


class Spec(_Table):
    version: Literal[1] = 1
    name: Name
    template: Literal["toxicity", "wording", "slant", "argument"] | None = None
    title: Line = ""
    guidelines: Prose = ""
    warning: Line = ""
    consent: Prose = ""
    items: str = ""
    annotators: Annotated[int, Field(ge=1, le=1_000)] = 3
    quota: Annotated[int, Field(ge=1, le=10_000_000)] | None = None
    go_back: Annotated[int, Field(ge=0, le=1_000)] = 5
    abandoned_after: Annotated[int, Field(ge=1, le=100_000)] = 60
    suggestions: bool = False
    descriptors: bool = False
    show: tuple[Label, ...] = ()
    questions: Annotated[tuple[QuestionSpec, ...], Field(min_length=1, max_length=50)]
    twins: TwinSpec = TwinSpec()
    gold: GoldSpec = GoldSpec()
    survey: SurveySpec = SurveySpec()
    prolific: ProlificSpec | None = None

    @model_validator(mode="after")
    def _check_questions(self) -> Self:
        earlier: dict[str, QuestionSpec] = {}
        for question in self.questions:
            if question.name in earlier:
                raise ValueError(f"two questions are named '{question.name}'")
            for name, choice in question.only_if.items():
                other = earlier.get(name)
                if not other or other.kind is not Kind.CHOICE or choice not in other.options:
                    raise ValueError(
                        f"'{question.name}' is asked only if {name} is '{choice}', which is no "
                        "option of an earlier question of kind choice"
                    )
            earlier[question.name] = question
        return self

    @model_validator(mode="after")
    def _check_the_rest(self) -> Self:
        if self.twins.question and not self.audited:
            raise ValueError("twins.question must name a question of kind rating or choice")
        options = self.audited.options if self.audited else ()
        if self.twins.positive and self.twins.positive not in options:
            raise ValueError("twins.positive must be an option of the audited question")
        for key in map(column_key, self.show):
            if key.startswith("gold") or key in map(column_key, _TELLING):
                raise ValueError(f"show has '{key}', which would give twins or gold away")
        if self.gold.qualifying and self.prolific and not self.prolific.screen_out_code:
            raise ValueError("a qualifying threshold needs prolific.screen_out_code")
        if self.quota and self.quota <= 2 * self.gold.qualifying:
            raise ValueError("quota must be more than twice gold.qualifying")
        return self

    @property
    def audited(self) -> QuestionSpec | None:
        fit = (q for q in self.questions if q.kind in (Kind.RATING, Kind.CHOICE))
        return next((q for q in fit if self.twins.question in ("", q.name)), None)

    @property
    def records(self) -> tuple[Question, ...]:
        return tuple(question.as_record() for question in self.questions)


def template_text(name: str) -> str:
    if name not in TEMPLATES:
        raise SettingsError(f"there is no template '{name}'. Choose from {', '.join(TEMPLATES)}.")
    return (PRESETS / f"{name}.toml").read_text(encoding="utf-8")


def spec_from(values: Mapping[str, Any], source: str) -> Spec:
    """A template fills in the keys that are left out."""
    if name := values.get("template"):
        preset = tomllib.loads(template_text(str(name)))
        del preset["name"]
        values = preset | dict(values)
    if "\0" in "".join(_strings(values)):
        raise SettingsError(f"{source}: holds a null character. Take it out.")
    try:
        return Spec.model_validate(values)
    except ValidationError as error:
        raise SettingsError(f"{source}: {_problem(error)}") from None


def read_spec(path: Path) -> Spec:
    return spec_from(read_toml(path), str(path))


def _strings(value: object) -> list[str]:
    if isinstance(value, Mapping | list | tuple):
        members = value.values() if isinstance(value, Mapping) else value
        return [text for member in members for text in _strings(member)]
    return [value] if isinstance(value, str) else []


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    key = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
    given = repr(first["input"])[:60]
    match first["type"]:
        case "extra_forbidden":
            return f"'{key}' is not a setting. Check its spelling, and the table that it is under."
        case "missing":
            return f"'{key}' is missing. Add it{', or a template' if key == 'questions' else ''}."
        case "value_error":
            problem = first["msg"].removeprefix("Value error, ")
            return f"{key}{': ' if key else ''}{problem}. Correct it."
        case "string_pattern_mismatch":
            letters = "lower-case letters" if key.endswith("name") else "letters"
            return f"{key} is {given}. Use up to 60 {letters}, digits, - and _."
        case _:
            return f"{key} is {given}. {first['msg'].replace('Input', 'It')}."
