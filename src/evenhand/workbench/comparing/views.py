"""The pages for comparisons."""

import json
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evenhand.errors import EvenhandError, InputError
from evenhand.workbench.accounts.access import user_of
from evenhand.workbench.collections.keeping import readable, visible_to
from evenhand.workbench.comparing import keeping
from evenhand.workbench.comparing.forms import QuestionForm
from evenhand.workbench.comparing.models import Run
from evenhand.workbench.comparing.tasks import SUMMARY_FILE
from evenhand.workbench.jobs.models import Job
from evenhand.workbench.reading_options import ReadingForm, for_page

EXAMPLE = Path(__file__).with_name("invented-headlines.csv")
_EXAMPLE_QUESTION = {"subjects": "Ada Obi=Obi\nNora Lind=Lind", "pair_by": "topic"}
_RUNS_A_PAGE = 20
# The report and the charts carry their own styles, and no script.
_STANDALONE = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_DOWNLOADS = {
    "report.html": "Report (HTML)",
    "differences.csv": "Differences (CSV)",
    "documents.csv": "A row a document (CSV)",
    "left-out.csv": "What was left out (CSV)",
    "methods.txt": "Methods (text)",
    "comparison.json": "Every figure (JSON)",
}
_CHARTS = {
    "differences": "Differences between the groups, with intervals",
    "circles": "Nested circles of sentiment, group and type of bias",
    "trend": "Loaded words and sentiment over time",
}


def _own(request: HttpRequest, number: int) -> Run:
    return get_object_or_404(Run, owner=user_of(request), pk=number)


def _summary(run: Run) -> dict[str, Any] | None:
    path = run.results / SUMMARY_FILE
    is_done = run.job and run.job.state == Job.State.DONE and path.is_file()
    return json.loads(path.read_text("utf-8")) if is_done else None


@require_http_methods(["GET", "HEAD", "POST"])
def list_runs(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), QuestionForm()
    if request.method == "POST":
        form = QuestionForm(_EXAMPLE_QUESTION if "example" in request.POST else request.POST)
        try:
            if form.is_valid():
                return redirect("comparing:run", _create(request, form).pk)
        except EvenhandError as error:
            form.add_error(None, for_page(str(error)))
    runs = Run.objects.filter(owner=user).select_related("job").order_by("-pk")
    context = {
        "form": form,
        "reading": ReadingForm(request.POST or None),
        "page": Paginator(runs, _RUNS_A_PAGE).get_page(request.GET.get("page")),
        "collections": visible_to(user),
        "chosen": request.POST.get("collection") or request.GET.get("collection"),
    }
    return render(request, "comparing/list.html", context, status=400 if form.errors else 200)


def _create(request: HttpRequest, form: QuestionForm) -> Run:
    user, files = user_of(request), request.FILES.getlist("files")
    chosen = request.POST.get("collection", "")
    if "example" in request.POST:
        files = [SimpleUploadedFile(EXAMPLE.name, EXAMPLE.read_bytes())]
    if files and not chosen:
        return keeping.from_files(
            user, files, ReadingForm(request.POST).options(), form.cleaned_data
        )
    if chosen.isdecimal() and len(chosen) < 19 and not files:
        return keeping.from_collection(user, readable(user, int(chosen)), form.cleaned_data)
    raise InputError("Choose either a collection, or files to upload.")


@require_http_methods(["GET", "HEAD", "POST"])
def show_run(request: HttpRequest, number: int) -> HttpResponse:
    run = _own(request, number)
    form = QuestionForm(request.POST or None, initial=run.asked)
    if form.is_valid():
        # Other groups have another sample, of which the study's coding says nothing.
        if {"subjects", "by", "about"} & set(form.changed_data):
            run.study = None
        run.asked = form.cleaned_data
        keeping.start(run)
        return redirect("comparing:run", run.pk)
    summary = _summary(run)
    files = summary["files"] if summary else ()
    charts = {f"{name}.svg": label for name, label in _CHARTS.items() if f"{name}.svg" in files}
    context = {
        "run": run,
        "form": form,
        "summary": summary,
        "charts": charts,
        "downloads": _DOWNLOADS,
        "pictures": [name for name in files if name not in _DOWNLOADS],
    }
    return render(request, "comparing/run.html", context, status=400 if form.errors else 200)


@require_safe
def send_file(request: HttpRequest, number: int, name: str) -> FileResponse:
    run = _own(request, number)
    if not (summary := _summary(run)) or name not in summary["files"]:
        raise Http404("This comparison has no such file.")
    response = FileResponse((run.results / name).open("rb"), as_attachment="save" in request.GET)
    response["Content-Security-Policy"] = _STANDALONE
    return response


@require_POST
def validate(request: HttpRequest, number: int) -> HttpResponse:
    """First makes the study, and from then on applies its coding."""
    run = _own(request, number)
    try:
        if run.study:
            keeping.apply_coding(run)
        else:
            keeping.create_coding_study(run)
            messages.success(request, "The study is ready. Open it, and invite people to code it.")
    except EvenhandError as error:
        messages.error(request, str(error))
    return redirect("comparing:run", run.pk)


@require_POST
def delete(request: HttpRequest, number: int) -> HttpResponse:
    _own(request, number).delete()
    messages.success(request, "Deleted the comparison.")
    return redirect("comparing:list")
