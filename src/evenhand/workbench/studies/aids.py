"""Works out a model's suggestions, and an article's descriptors, ahead of labelling."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from evenhand import __version__
from evenhand.errors import InputError
from evenhand.text.document import Document
from evenhand.workbench import checking
from evenhand.workbench.jobs.queue import Steps
from evenhand.workbench.studies import pool
from evenhand.workbench.studies.answers import Stored, checked
from evenhand.workbench.studies.models import Item, Study
from evenhand.workbench.studies.spec import Spec
from evenhand.workbench.studies.turns import changing

if TYPE_CHECKING:
    from evenhand.checker.report import Report


def _report(text: str, analysis: str) -> "Report":
    options = checking.options_for(only=[analysis], suggestions=False)
    return checking.checker_for(options).check(Document(text))


def _wording(text: str) -> Stored:
    found = [one for one in _report(text, "wording").findings or () if not one.quoted]
    words = [{"pieces": [[one.start, one.end]], "label": "loaded"} for one in found]
    return {"biased": "yes" if words else "no", "words": words}


def _argument(text: str) -> Stored:
    from evenhand.api_counter import counter

    report = counter(text, insist=True, alternatives=0, chat_url="").to_dict()
    # Reversed, so that the first draft of each type stands.
    drafts = reversed(report["counter_narratives"])
    return {
        "argumentative": "yes" if report["argumentative"] else "no",
        "components": [
            {"pieces": [[piece["start"], piece["end"]] for piece in pieces], "label": part}
            for part, pieces in report["components"].items()
            if pieces
        ],
        "conclusion_type": report["conclusion_type"],
        "justification_type": report["justification_type"],
    } | {f"counter_{draft['type'].lower()}": draft["text"] for draft in drafts}


_SUGGESTERS: Mapping[str | None, Callable[[str], Stored]] = {
    "wording": _wording,
    "argument": _argument,
}


def has_model(spec: Spec) -> bool:
    return spec.template in (*_SUGGESTERS, "slant")


def needs_preparing(study: Study) -> bool:
    wanted = study.spec.descriptors or (study.spec.suggestions and has_model(study.spec))
    return wanted and not study.has_twins and not study.all_prepared


def prepare(study: Study) -> Steps:
    """In the order of the pool, so that it stays ahead of the annotators."""
    waiting = study.items.filter(prepared=False)
    while needs_preparing(study):
        order = list(waiting.order_by("unit__rank").values_list("pk", flat=True))
        for number, pk in enumerate(order, 1):
            study = Study.objects.get(pk=study.pk)
            if not needs_preparing(study):
                return
            _prepare_item(study.spec, Item.objects.get(pk=pk))
            yield number, len(order)
        with changing(study.pk) as study:
            pool.take_stock(study)


def _prepare_item(spec: Spec, item: Item) -> None:
    suggests = spec.suggestions and has_model(spec) and not item.suggestions
    answers: Stored = {}
    if spec.descriptors or (suggests and spec.template == "slant"):
        slant = _report(item.text, "slant").slant
        # Without their leanings, which would be a suggestion under another name.
        item.descriptors = [
            {
                "text": one.text,
                "category": one.category,
                "spans": [[s.start, s.end] for s in one.spans],
            }
            for one in (slant.descriptors if slant else ())
        ]
        answers = {"slant": slant.label} if slant else {}
    if suggests and spec.template in _SUGGESTERS:
        answers = _SUGGESTERS[spec.template](item.text)
    if suggests and (fitted := _fitted(spec, answers, item.text)):
        model = f"evenhand {__version__} {spec.template}"
        item.suggestions = [{"model": model, "answers": fitted, "score": None}]
    item.prepared = True
    item.save(update_fields=["suggestions", "descriptors", "prepared"])


def _fitted(spec: Spec, answers: Mapping[str, Any], text: str) -> Stored:
    """A study may have changed its template's questions, and gets only what still fits."""
    fitted: Stored = {}
    for question in spec.questions:
        if question.is_asked(fitted) and answers.get(question.name) is not None:
            with suppress(InputError):
                fitted[question.name] = checked(question, answers[question.name], text)
    return fitted
