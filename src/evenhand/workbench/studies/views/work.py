"""An annotator's way through a study: consent, survey, labelling and the end."""

from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from pydantic import BaseModel, ValidationError

from evenhand.errors import InputError
from evenhand.workbench.studies import labelling
from evenhand.workbench.studies.models import Member, Role, Study
from evenhand.workbench.studies.turns import changing
from evenhand.workbench.studies.views.access import go, needs, page

Body = TypeVar("Body", bound=BaseModel)
Standing = Member.Standing

_COMPLETION = "https://app.prolific.com/submissions/complete?cc="
_markdown = MarkdownIt("js-default").disable("image")


def as_html(markdown: str) -> SafeString:
    """Any HTML in it stays text."""
    return SafeString(_markdown.render(markdown))


def questions_of(study: Study) -> list[dict[str, Any]]:
    return [question.model_dump(mode="json") for question in study.spec.questions]


@needs(Role.ANNOTATOR)
def label(request: HttpRequest, member: Member) -> HttpResponse:
    study, spec = member.study, member.study.spec
    if _is_survey_due(member):
        return go(member, "survey")
    if member.standing != Standing.ACTIVE or study.state != Study.State.OPEN:
        return _end(request, member)
    guidelines = as_html(spec.guidelines)
    if labelling.step_before_work(study, member):
        texts = {"guidelines": guidelines, "consent": as_html(spec.consent)}
        return page(request, member, "consent", texts)
    setup = {
        "seat": member.pseudonym,
        "warns": bool(spec.warning),
        "questions": questions_of(study),
        "next": reverse("studies:next", args=[study.name]),
        "save": reverse("studies:save", args=[study.name]),
    }
    must_finish = bool(member.prolific) or _has_closing_survey(member)
    values = {"setup": setup, "guidelines": guidelines, "must_finish": must_finish}
    return page(request, member, "label", values)


def _end(request: HttpRequest, member: Member) -> HttpResponse:
    code = None
    if member.prolific and (prolific := member.study.spec.prolific):
        was_cut_short = member.standing == Standing.ACTIVE and member.done > 0
        if member.standing == Standing.FINISHED or was_cut_short:
            code = prolific.completion_code
        elif member.standing == Standing.SCREENED_OUT:
            code = prolific.screen_out_code
    return page(request, member, "end", {"code": code, "link": f"{_COMPLETION}{code}"})


@needs(Role.ANNOTATOR, "POST")
def consent(request: HttpRequest, member: Member) -> HttpResponse:
    with changing(member.study_id):
        Member.objects.filter(pk=member.pk, consented=None).update(consented=timezone.now())
    return go(member, "label")


def _has_closing_survey(member: Member) -> bool:
    survey = member.study.spec.survey
    return bool(survey.statements) and survey.when == "closing" and member.survey_answers is None


@needs(Role.ANNOTATOR, "POST")
def finish(request: HttpRequest, member: Member) -> HttpResponse:
    """It comes before the closing survey, whose statements could make somebody change answers."""
    with changing(member.study_id) as study:
        member.refresh_from_db()
        if labelling.may_work(study, member) and labelling.is_through(member):
            member.standing, member.expires = Standing.FINISHED, None
            member.save(update_fields=["standing", "expires"])
    return go(member, "label")


def _is_survey_due(member: Member) -> bool:
    if member.standing == Standing.FINISHED:
        return _has_closing_survey(member)
    is_open = member.standing == Standing.ACTIVE and member.study.state == Study.State.OPEN
    return is_open and labelling.step_before_work(member.study, member) == "survey"


@needs(Role.ANNOTATOR, "GET", "POST")
def survey(request: HttpRequest, member: Member) -> HttpResponse:
    if not _is_survey_due(member):
        return go(member, "label")
    settings = member.study.spec.survey
    points = [str(point) for point in range(1, settings.points + 1)]
    given = [request.POST.get(f"statement-{n + 1}", "") for n in range(len(settings.statements))]
    if request.method == "POST" and all(rating in points for rating in given):
        ratings = [int(rating) for rating in given]
        with changing(member.study_id):
            waiting = Member.objects.filter(pk=member.pk, survey_answers__isnull=True)
            waiting.update(survey_answers=ratings, survey_score=settings.score(ratings))
        return go(member, "label")
    is_wrong = request.method == "POST"
    statements = list(zip(settings.statements, given, strict=True))
    values = {"statements": statements, "points": points, "is_wrong": is_wrong}
    return page(request, member, "survey", values, 400 if is_wrong else 200)


def body_of(request: HttpRequest, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(request.body)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "body"
        raise InputError(f"{place}: {first['msg']}.") from None


@needs(Role.ANNOTATOR, "POST")
def next_item(request: HttpRequest, member: Member) -> HttpResponse:
    return JsonResponse(labelling.show(member, body_of(request, labelling.Asked).position))


@needs(Role.ANNOTATOR, "POST")
def save(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        return JsonResponse(labelling.save(member, body_of(request, labelling.Submission)))
    except labelling.Refused as refusal:
        return JsonResponse({"detail": str(refusal), "stored": refusal.screen}, status=409)
