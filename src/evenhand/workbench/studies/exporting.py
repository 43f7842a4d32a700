"""Writes a study's judgements, consensus, people or history to a file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from evenhand.errors import OutputError
from evenhand.files import replacing
from evenhand.formats.annotations import exchange
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.options import Format
from evenhand.formats.annotations.values import to_json
from evenhand.render.figures import csv_text
from evenhand.workbench.studies.contents import Contents
from evenhand.workbench.studies.models import Save, Study
from evenhand.workbench.studies.progress import Person, people_in
from evenhand.workbench.studies.results import study_results
from evenhand.workbench.studies.stored import load_dataset

HISTORY_SCHEMA = 1


@dataclass(frozen=True, slots=True)
class Export:
    file_name: str
    write: Callable[[Path], Losses]


def export_of(study: Study, contents: Contents, form: Format, *, pseudonymous: bool) -> Export:
    """People are always CSV, and history JSON Lines."""
    stem = f"{study.name}-{contents}"
    if contents is Contents.PEOPLE:
        return Export(f"{stem}.csv", lambda path: _write(_people(study, pseudonymous), path))
    if contents is Contents.HISTORY:
        return Export(f"{stem}.jsonl", lambda path: _write(_history(study, pseudonymous), path))
    if contents is Contents.JUDGEMENTS:
        dataset = load_dataset(study, pseudonymous=pseudonymous)
    else:
        without_flagged = contents is Contents.CONSENSUS
        dataset = study_results(study.name, without_flagged=without_flagged).consensus
    name = exchange.file_name(dataset, form, stem)
    return Export(name, lambda path: exchange.write(dataset, path, form))


def _write(lines: Iterable[str], path: Path) -> Losses:
    try:
        with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written ({error.strerror}). Choose another name."
        ) from error
    return Losses()


def _people(study: Study, pseudonymous: bool) -> list[str]:
    surveys = dict(study.members.values_list("pk", "survey_answers"))
    statements = [f"survey_{number + 1}" for number in range(len(study.spec.survey.statements))]
    rows = (
        (*astuple(person), *(surveys.get(pk) or [None] * len(statements)))
        for pk, person in people_in(study, pseudonymous=pseudonymous).items()
    )
    return csv_text([[*(field.name for field in fields(Person)), *statements], *rows])


def _history(study: Study, pseudonymous: bool) -> Iterator[str]:
    keys = {
        "item": "assignment__item__key",
        "annotator": f"assignment__member__{'pseudonym' if pseudonymous else 'name'}",
        "position": "assignment__position",
        "counted": "assignment__counted",
        "suggested_by": "assignment__suggested_by",
    }
    own = ["revision", "answers", "skipped", "used_suggestion", "seconds"]
    keys |= {key: key for key in (own if pseudonymous else [*own, "time"])}
    saves = Save.objects.filter(assignment__member__study=study).order_by("pk")
    for row in saves.values_list(*keys.values()).iterator():
        yield to_json({"schema": HISTORY_SCHEMA, **dict(zip(keys, row, strict=True))}) + "\n"
