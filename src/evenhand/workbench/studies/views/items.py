"""One item with everybody's answers and their history, where a reviewer decides it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from pydantic import BaseModel

from evenhand.workbench.studies.answers import complete, from_json, in_words
from evenhand.workbench.studies.models import Item, Member, Role, Study
from evenhand.workbench.studies.turns import changing
from evenhand.workbench.studies.views.access import needs, page
from evenhand.workbench.studies.views.work import body_of, questions_of


class _Decision(BaseModel):
    # None withdraws it.
    answers: dict[str, Any] | None


def _lines(study: Study, stored: dict[str, Any], text: str) -> list[tuple[str, str]]:
    answers = from_json(stored)
    asked = (question.name for question in study.spec.questions if question.name in answers)
    return [(name, in_words(answers[name], text)) for name in asked]


@needs(Role.REVIEWER)
def item(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    study = member.study
    shown = get_object_or_404(study.items, pk=number)
    saved = shown.assignments.filter(revision__gt=0).select_related("member").order_by("pk")
    judgements = [
        {
            "assignment": one,
            "lines": _lines(study, one.answers, shown.text),
            "history": [
                (save, _lines(study, save.answers, shown.text))
                for save in one.saves.order_by("revision")
            ],
        }
        for one in saved
    ]
    setup = {
        "questions": questions_of(study),
        "text": shown.text,
        "answers": shown.decision or {},
        "given": [one.answers for one in saved],
        "decide": reverse("studies:decide", args=[study.name, shown.pk]),
        "back": reverse("studies:agreement", args=[study.name]),
    }
    values = {"item": shown, "judgements": judgements, "setup": setup, "tab": "agreement"}
    return page(request, member, "item", values)


@needs(Role.REVIEWER, "POST")
def decide(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    given = body_of(request, _Decision).answers
    with changing(member.study_id) as study:
        decided: Item = get_object_or_404(study.items, pk=number)
        decided.decision = None if given is None else complete(study.spec, given, decided.text)
        decided.decided_by = None if given is None else member
        decided.save(update_fields=["decision", "decided_by"])
    outcome = "withdrawn" if given is None else "saved"
    messages.success(request, f"The decision on {decided.key} is {outcome}.")
    return JsonResponse({"answers": decided.decision})
