"""The owner's pages: items, twins, settings, and opening and closing."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evenhand.errors import EvenhandError, InputError
from evenhand.formats.annotations.values import to_number
from evenhand.text.names import counted
from evenhand.workbench import uploads
from evenhand.workbench.accounts.access import user_of
from evenhand.workbench.jobs.queue import cancel
from evenhand.workbench.reading_options import ItemsForm, for_page
from evenhand.workbench.studies import aids, creation, forms, tasks, twins
from evenhand.workbench.studies.importing import Added, import_file
from evenhand.workbench.studies.models import Member, Role, Study
from evenhand.workbench.studies.progress import progress_of
from evenhand.workbench.studies.views.access import as_sentence, go, needs, page

_TWINS_A_PAGE = 25
_MOST_PAIRS = 100_000


@needs(Role.OWNER)
def setup(request: HttpRequest, member: Member) -> HttpResponse:
    from evenhand.counterfactuals.vocabulary import shipped_vocabulary

    study = member.study
    team, shift = (to_number(request.GET.get(key)) for key in ("team", "shift"))
    need, problem = None, ""
    try:
        need = twins.audit_need(study, team=int(team) if team else None, shift=shift)
    except EvenhandError as error:
        problem = as_sentence(error)
    values = {
        "progress": progress_of(study),
        "obstacles": creation.obstacles(study),
        "reading": ItemsForm(),
        "need": need,
        "need_problem": problem,
        "more_pairs": max(need.pairs - twins.count_pairs(study), 1) if need else 1,
        "attributes": shipped_vocabulary().attributes,
        "making_twins": tasks.is_making_twins(study),
        "fell_short": tasks.fell_short(study),
        "has_model": aids.has_model(study.spec),
    }
    return page(request, member, "setup", values)


def report_import(request: HttpRequest, added: Added, upload: uploads.Upload) -> None:
    messages.success(request, added.summary)
    for note in added.notes:
        messages.warning(request, for_page(upload.plain(note)))


@needs(Role.OWNER, "POST", back="setup")
def import_items(request: HttpRequest, member: Member) -> HttpResponse:
    if not (files := request.FILES.getlist("file")):
        raise InputError("Choose a file first.")
    options = ItemsForm(request.POST).options()
    with uploads.saved(files[0]) as upload:
        report_import(request, import_file(member.study, upload.path, options=options), upload)
    tasks.start_preparing(member.study, user_of(request))
    return go(member, "setup")


@needs(Role.OWNER, "POST", back="setup")
def make_twins(request: HttpRequest, member: Member) -> HttpResponse:
    if "stop" in request.POST:
        if member.study.job and tasks.is_making_twins(member.study):
            cancel(member.study.job)
        return go(member, "setup")
    pairs = to_number(request.POST.get("pairs"))
    if not isinstance(pairs, int) or not 0 < pairs <= _MOST_PAIRS:
        raise InputError(f"Give a number of pairs from 1 to {_MOST_PAIRS:,}.")
    attributes = [name for name in request.POST.getlist("attribute") if name.isalpha()]
    tasks.start_twins(member.study, user_of(request), pairs, attributes)
    return go(member, "setup")


@needs(Role.OWNER, "GET", "POST", back="twins")
def review_twins(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if request.method == "POST":
        approved: dict[str, str | None] = {}
        rejected = []
        for twin in twins.under_review(study):
            verdict = request.POST.get(f"verdict-{twin.pk}")
            if verdict == "approve":
                approved[twin.key] = request.POST.get(f"text-{twin.pk}")
            elif verdict == "reject":
                rejected.append(twin.key)
        twins.review(study, approved, rejected)
        summary = f"Approved {counted(len(approved), 'twin')}, and rejected {len(rejected):,}."
        messages.success(request, summary)
        return go(member, "twins" if twins.under_review(study).exists() else "setup")
    shown = Paginator(twins.under_review(study), _TWINS_A_PAGE).get_page(request.GET.get("page"))
    pairs = [
        (original, twin, twins.swaps_between(original.text, twin.text))
        for twin in shown
        for original in [twins.original_of(twin)]
    ]
    return page(request, member, "twins", {"page": shown, "pairs": pairs, "tab": "setup"})


@needs(Role.OWNER, "GET", "POST")
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    spec = member.study.spec
    sent = request.POST if request.method == "POST" else None
    form = forms.SettingsForm(sent, initial=forms.settings_shown(spec))
    shown: list[Any] = [] if sent else [forms.question_shown(q) for q in spec.questions]
    questions = forms.QuestionForms(sent, initial=shown, prefix="question")
    error = ""
    if sent is not None:
        try:
            if not (form.is_valid() and questions.is_valid()):
                raise InputError("Some fields are not filled in correctly. They are marked below.")
            changed = forms.spec_from_forms(spec, form.cleaned_data, questions.cleaned_data)
            creation.update_study(member.study, changed)
        except EvenhandError as problem:
            error = as_sentence(problem)
        else:
            tasks.start_preparing(member.study, user_of(request))
            messages.success(request, "The settings are saved.")
            return go(member, "setup")
    values = {"sections": form.sections(), "questions": questions, "error": error}
    return page(request, member, "settings", values, 400 if error else 200)


@needs(Role.OWNER, "POST", back="setup")
def change_state(request: HttpRequest, member: Member) -> HttpResponse:
    if request.POST.get("state") == Study.State.CLOSED:
        creation.close_study(member.study)
        messages.success(request, "The study is closed, and takes no more answers.")
        return go(member, "home")
    if tasks.is_making_twins(member.study):
        raise InputError("Twins are still being made. Review them first.")
    creation.open_study(member.study)
    tasks.start_preparing(member.study, user_of(request))
    messages.success(request, "The study is open. Invite your annotators.")
    return go(member, "team")


@needs(Role.OWNER, "POST", back="setup")
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    creation.delete_study(member.study)
    messages.success(request, f"“{member.study.title}” is deleted.")
    return redirect("studies:list")
