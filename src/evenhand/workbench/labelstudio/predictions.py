"""Marks loaded wording and the parts of an argument in a task, in the project's own labels."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from evenhand import __version__
from evenhand.errors import InputError
from evenhand.formats.rows import whole_characters
from evenhand.text.span import Span, span_of
from evenhand.workbench import checking
from evenhand.workbench.labelstudio.project import ARGUMENT_PARTS, LOADED, Target

MODEL_VERSION = f"evenhand-{__version__}"

# A span with its label and its score.
Found = tuple[Span, str, float]


def predict(data: Mapping[str, Any], targets: Sequence[Target]) -> dict[str, Any]:
    results = []
    for target in targets:
        text = checking.document_of(whole_characters(_text(data, target.key))).text
        for span, label, score in (*_wording(text, target), *_argument(text, target)):
            value = {"start": span.start, "end": span.end, "text": span.text, "labels": [label]}
            results.append((target, value, score))
    prediction: dict[str, Any] = {
        "model_version": MODEL_VERSION,
        "result": [
            {
                "id": f"evenhand-{number}",
                "from_name": target.name,
                "to_name": target.text_name,
                "type": "labels",
                "value": value,
                "score": score,
            }
            for number, (target, value, score) in enumerate(results, start=1)
        ],
    }
    if results:
        prediction["score"] = fmean(score for *_, score in results)
    return prediction


def _text(data: Mapping[str, Any], key: str) -> str:
    value: Any = data
    for step in [key] if key in data else key.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    # Label Studio keeps the lines of a text file under this key until a project names one.
    value = data.get("$undefined$") if value is None else value
    if not isinstance(value, str):
        raise InputError(f"there is no text under '{key}'.")
    return value


def _wording(text: str, target: Target) -> Iterator[Found]:
    if not target.labels.keys() - set(ARGUMENT_PARTS) or not text.strip():
        return
    checker = checking.checker_for(checking.options_for(only=["wording"], suggestions=False))
    for finding in checker.check(checking.document_of(text)).findings or ():
        if meaning := next((one for one in (*finding.types, LOADED) if one in target.labels), None):
            yield finding, target.labels[meaning], finding.score


def _argument(text: str, target: Target) -> Iterator[Found]:
    parts = [part for part in ARGUMENT_PARTS if part in target.labels]
    if not parts or not text.strip():
        return
    from evenhand.api_counter import counter

    components = counter(text, insist=True, alternatives=0, chat_url="").to_dict()["components"]
    for part in parts:
        for one in components[part]:
            yield span_of(text, one["start"], one["end"]), target.labels[part], one["confidence"]
