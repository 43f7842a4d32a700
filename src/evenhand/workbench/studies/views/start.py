"""The list of a person's studies, and the form for a new one."""

import re
import tomllib
import unicodedata
from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from evenhand.errors import EvenhandError, InputError, SettingsError
from evenhand.workbench import uploads
from evenhand.workbench.accounts.access import allow_restricted, user_of
from evenhand.workbench.reading_options import ItemsForm
from evenhand.workbench.studies.creation import create_from_file, create_study, open_study
from evenhand.workbench.studies.models import Study
from evenhand.workbench.studies.spec import (
    PRESETS,
    TEMPLATES,
    Spec,
    read_spec,
    spec_from,
    template_text,
)
from evenhand.workbench.studies.tasks import start_twins
from evenhand.workbench.studies.views.access import as_sentence
from evenhand.workbench.studies.views.setup import report_import

_SUMMARIES = {
    "toxicity": "A rating from 1 to 10.",
    "wording": "Yes or no, and the loaded words.",
    "slant": "Left, center or right, with descriptors beside the article.",
    "argument": "The parts of an argument, their types, and four replies.",
}


@allow_restricted
@require_GET
def list_studies(request: HttpRequest) -> HttpResponse:
    members = user_of(request).memberships.select_related("study").order_by("-study")
    return render(request, "studies/list.html", {"members": members})


@require_http_methods(["GET", "POST"])
def new_study(request: HttpRequest) -> HttpResponse:
    error = ""
    if "example" in request.POST:
        return redirect("studies:label", _example(request).name)
    if request.method == "POST":
        try:
            spec = _spec_in(request)
            study = _create(request, spec)
        except EvenhandError as problem:
            error = as_sentence(problem)
        else:
            if spec.items and "file" not in request.FILES:
                messages.info(request, f"Now import the items: {spec.items}.")
            return redirect("studies:setup", study.name)
    templates = [
        (name, tomllib.loads(template_text(name))["title"], _SUMMARIES[name]) for name in TEMPLATES
    ]
    context = {
        "templates": templates,
        "error": error,
        "given": request.POST,
        "reading": ItemsForm(request.POST or None),
    }
    return render(request, "studies/new.html", context, status=400 if error else 200)


def _example(request: HttpRequest) -> Study:
    values = {"name": _name_for("example"), "title": "Example: invented comments"}
    spec = spec_from(values | {"template": "toxicity"}, "Settings")
    study, _ = create_from_file(spec, user_of(request), str(PRESETS / "example.csv"))
    open_study(study)
    return study


def _create(request: HttpRequest, spec: Spec) -> Study:
    if not (files := request.FILES.getlist("file")):
        return create_study(spec, user_of(request))
    options = ItemsForm(request.POST).options()
    with uploads.saved(files[0]) as upload:
        study, added = create_from_file(spec, user_of(request), upload.path, options)
    if added:
        report_import(request, added, upload)
    if spec.twins.pairs:
        start_twins(study, user_of(request), spec.twins.pairs, spec.twins.attribute)
    return study


def _spec_in(request: HttpRequest) -> Spec:
    if files := request.FILES.getlist("settings"):
        with uploads.saved(files[0]) as upload:
            try:
                return read_spec(Path(upload.path))
            except SettingsError as error:
                raise InputError(str(error)) from None
    if not (title := request.POST.get("title", "").strip()):
        raise InputError("Give the study a title.")
    template = request.POST.get("template")
    return spec_from({"name": _name_for(title), "title": title, "template": template}, "Settings")


def _name_for(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    name = stem = "-".join(re.findall("[a-z0-9]+", plain))[:50].strip("-") or "study"
    taken = {*Study.objects.values_list("name", flat=True), *Study.RESERVED}
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name
