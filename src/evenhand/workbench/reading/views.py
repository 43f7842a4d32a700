"""The four pages. Their scripts talk to api.py."""

from importlib.resources import files

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evenhand.settings.slant import LONGEST_DESCRIPTOR
from evenhand.workbench import checking
from evenhand.workbench.accounts.access import user_of
from evenhand.workbench.reading.api import allowed_phrases

_COLUMNS = ("item", "annotator", "label", "pair", "group")
# Each is named for the command's option, which an error may ask for.
_AUDIT_FIELDS = (
    ("scale", "Scale", "1-10, or low,mid,high"),
    ("positive", "Positive label", "Set against all others"),
    ("sheet", "Sheet", "Of a workbook"),
    ("question", "Question", "Of an export"),
    ("encoding", "Encoding", "Such as cp1252"),
    *((f"{name}_column", f"{name.capitalize()} column", name) for name in _COLUMNS),
)


def _page(request: HttpRequest, name: str, examples: list[str], **data: object) -> HttpResponse:
    folder = files(__package__) / "examples"
    texts = {one: (folder / f"{one}.txt").read_text("utf-8").strip() for one in examples}
    user = user_of(request)
    # Accounts that share a browser do not see each other's texts.
    data |= {"examples": texts, "owner": user.pk}
    return render(request, f"reading/{name}.html", {"data": data})


@require_safe
def editor(request: HttpRequest) -> HttpResponse:
    sensitivity = checking.options_for().style.sensitivity
    allowed = allowed_phrases(user_of(request))
    return _page(request, "editor", ["draft"], allowed=allowed, sensitivity=sensitivity)


@require_safe
def slant(request: HttpRequest) -> HttpResponse:
    return _page(request, "slant", ["border", "wages"], longest=LONGEST_DESCRIPTOR)


@require_safe
def reply(request: HttpRequest) -> HttpResponse:
    return _page(request, "reply", ["message", "mensaje"], typed=["justification", "conclusion"])


@require_safe
def audit(request: HttpRequest) -> HttpResponse:
    return render(request, "reading/audit.html", {"fields": _AUDIT_FIELDS})
