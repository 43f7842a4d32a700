"""Label Studio's JSON: an array of tasks, each with its annotations and predictions."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from evenhand.formats.annotations.builder import Builder, Draft
from evenhand.formats.annotations.bundle import Bundle, Files
from evenhand.formats.annotations.fitting import Capacity, data_of, every_question
from evenhand.formats.annotations.label_studio_config import config_xml, controls_for
from evenhand.formats.annotations.label_studio_results import read_results, write_results
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.records import UNNAMED, Dataset, Judgement, Kind, Suggestion
from evenhand.formats.annotations.values import (
    BadRecord,
    as_list,
    as_name,
    as_object,
    as_objects,
    as_text,
    to_json,
    to_number,
)
from evenhand.formats.rows import cell_text, count_named
from evenhand.labels.columns import USUAL_NAMES

SUFFIXES = (".json",)
CONFIG_FILE = "label_config.xml"
CAPACITY = Capacity(
    questions=every_question,
    metadata=True,
    reserved=("id", "text"),
    suggestions=True,
    skips=True,
    seconds=True,
    time=True,
    pieces=True,
    attributes=True,
    notes=True,
    relations=True,
)
_VERSION = 1


def recognises(record: Mapping[str, Any]) -> bool:
    is_task = isinstance(record.get("data"), dict) and "text" not in record
    return is_task and not count_named(record, (*USUAL_NAMES["annotator"], "item"))


def read(bundle: Bundle, builder: Builder) -> None:
    files = bundle.having(SUFFIXES)
    tasks = [(file, row) for file in files for row in builder.rows(file, ("data", "annotations"))]
    has_own_ids = _has_own_ids([row.cells.get("data") for _, row in tasks], builder)
    for number, (file, row) in enumerate(tasks, start=1):
        task = row.cells
        place = f"{file.name}: task {cell_text(task.get('id')) or row.number}"
        with builder.at(place):
            if not isinstance(task.get("data"), dict):
                raise BadRecord("there is no 'data' object. Export as JSON, not JSON-MIN.")
            data = dict(task["data"])
            text = data.pop(builder.text_key(data))
            identifier = data.pop("id") if has_own_ids else task.get("id", number)
            _read_task(task, builder.item(identifier, text, data), builder, place)
    _fill_in_nothing_found(builder)


def _has_own_ids(datas: list[Any], builder: Builder) -> bool:
    """Label Studio numbers tasks afresh, so the ids in the data are better if they are ids."""
    texts: dict[str, Any] = {}
    for data in datas:
        try:
            text = data[builder.text_key(as_object(data, "the data"))]
            if texts.setdefault(as_name(data.get("id"), "the id"), text) != text:
                return False
        except BadRecord:
            if isinstance(data, dict) and not cell_text(data.get("id")):
                return False
    return True


def _read_task(task: Mapping[str, Any], draft: Draft, builder: Builder, place: str) -> None:
    ours = as_object(as_object(task.get("meta"), "'meta'").get("evenhand"), "'evenhand'")
    names = as_object(ours.get("annotators"), "'annotators'")
    builder.losses.add("unsubmitted drafts left out", len(as_list(task.get("drafts"), "'drafts'")))
    unnamed = (UNNAMED if n == 1 else f"{UNNAMED} {n}" for n in count(1))
    for one in as_objects(task.get("annotations", task.get("completions")), "'annotations'"):
        with builder.at(f"{place}, annotation {cell_text(one.get('id'))}".rstrip()):
            known = _annotator(one, names)
            if (name := known or next(unnamed)) not in (known, UNNAMED):
                builder.note("Annotations that name nobody are told apart by their order.")
            answers, relations = read_results(one.get("result"), draft.item.text, builder)
            builder.losses.add("marks of ground truth left out", bool(one.get("ground_truth")))
            is_skipped = bool(one.get("was_cancelled") or one.get("skipped"))
            seconds, time = builder.seconds(one.get("lead_time")), _optional(one, "created_at")
            builder.judge(
                draft, Judgement(name, answers, is_skipped, seconds, time or None, relations)
            )
    predictions = task.get("predictions")
    if isinstance(predictions, list) and predictions and isinstance(predictions[0], int):
        builder.losses.add("predictions that the export only numbers left out", len(predictions))
        return
    for one in as_objects(predictions, "'predictions'"):
        with builder.at(f"{place}, a prediction"):
            answers, relations = read_results(one.get("result"), draft.item.text, builder)
            builder.losses.add("relations in predictions left out", len(relations))
            model = _optional(one, "model_version") or "model"
            draft.suggestions.append(Suggestion(model, answers, to_number(one.get("score"))))


def _optional(record: Mapping[str, Any], key: str) -> str:
    return as_text(record.get(key) or "", f"'{key}'").strip()


def _annotator(annotation: Mapping[str, Any], names: Mapping[str, Any]) -> str | None:
    user = annotation.get("completed_by")
    number = annotation.get("id") if user is None else annotation.get("import_id")
    user = names.get(str(number), user)
    if isinstance(user, dict):
        user = user.get("email") or user.get("id")
    return None if user is None else as_name(user, "'completed_by'")


def _fill_in_nothing_found(builder: Builder) -> None:
    """An annotation that was submitted with no span has no result for that question."""
    nothing = {name: () for name, kind in builder.kinds().items() if kind is Kind.SPANS}
    for draft in builder.drafts.values():
        for name, one in draft.judgements.items():
            if not one.skipped and not nothing.keys() <= one.answers.keys():
                draft.judgements[name] = replace(one, answers={**nothing, **one.answers})


def write(dataset: Dataset, losses: Losses) -> Files:
    controls = controls_for(dataset)
    marked = [question.name for question in dataset.questions if question.kind is Kind.SPANS]
    numbers, lines = count(1), []
    for item in dataset.items:
        task: dict[str, Any] = {"data": {"text": item.text, "id": item.id, **data_of(item)}}
        judged = {next(numbers): judgement for judgement in item.judgements}
        if judged:
            # Label Studio refuses a `completed_by` that is not one of its users. It keeps the
            # task's `meta`, and each annotation's id as `import_id`.
            names = {number: one.annotator for number, one in judged.items()}
            task["meta"] = {"evenhand": {"version": _VERSION, "annotators": names}}
            task["annotations"] = [
                {
                    "id": number,
                    "result": write_results(one.answers, item.text, controls, one.relations),
                    "was_cancelled": one.skipped,
                    "ground_truth": False,
                    "lead_time": one.seconds,
                    "created_at": one.time,
                }
                for number, one in judged.items()
            ]
        if item.suggestions:
            task["predictions"] = [
                {
                    "model_version": one.model,
                    "result": write_results(one.answers, item.text, controls),
                    **({} if one.score is None else {"score": one.score}),
                }
                for one in item.suggestions
            ]
        for one in item.judgements:
            unanswered = 0 if one.skipped else sum(name not in one.answers for name in marked)
            losses.add("unanswered questions that now read as nothing found", unanswered)
        lines.append(to_json(task))
    return {"tasks.json": "[\n" + ",\n".join(lines) + "\n]\n", CONFIG_FILE: config_xml(controls)}
