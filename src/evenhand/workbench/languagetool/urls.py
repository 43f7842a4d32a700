from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.urls import path
from django.views.decorators.http import require_http_methods

from evenhand import __version__
from evenhand.errors import EvenhandError, InputError
from evenhand.text.document import Document
from evenhand.workbench import checking
from evenhand.workbench.languagetool.markup import read_data
from evenhand.workbench.languagetool.matches import matches_of
from evenhand.workbench.refusals import explain

_LANGUAGES = {
    "en": "English",
    **{f"en-{place}": f"English ({place})" for place in ("US", "GB", "AU", "CA", "NZ", "ZA")},
}
_SOFTWARE = {
    "name": "Evenhand",
    "version": __version__,
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}


@login_not_required
@require_http_methods(["GET"])
def languages(request: HttpRequest) -> JsonResponse:
    """Open to all, since clients ask for it without their key."""
    listed = [{"name": name, "code": "en", "longCode": code} for code, name in _LANGUAGES.items()]
    return JsonResponse(listed, safe=False)


@require_http_methods(["GET", "POST"])
def check(request: HttpRequest) -> HttpResponse:
    fields = request.GET.copy()
    fields.update(request.POST)
    try:
        language, document = _language(fields), _document(fields)
        sensitivity = "high" if fields.get("level") == "picky" else None
        options = checking.options_for(only=("wording", "stereotypes"), sensitivity=sensitivity)
        report = checking.checker_for(options).check(document)
    except EvenhandError as error:
        return explain(request, error)
    foreign = any(sentence.skipped == "not-english" for sentence in report.sentences)
    answer = {
        "software": _SOFTWARE,
        "warnings": {"incompleteResults": foreign},
        "language": {**language, "detectedLanguage": language},
        "matches": [m for m in matches_of(report, document) if _wanted(m["rule"], fields)],
    }
    return JsonResponse(answer)


def _language(fields: QueryDict) -> dict[str, str]:
    asked = fields.get("language", "auto")
    for code, name in _LANGUAGES.items():
        if asked.lower().replace("_", "-") in (code.lower(), "auto"):
            return {"name": name, "code": code}
    raise InputError(f"language: {asked[:40]!r} is not offered. Evenhand reads English: send en.")


def _document(fields: QueryDict) -> Document:
    if ("text" in fields) == ("data" in fields):
        raise InputError("send either `text` or `data`, as a form field.")
    if "data" in fields:
        return read_data(fields.get("data", ""))
    return checking.document_of(fields.get("text", ""))


def _wanted(rule: dict[str, Any], fields: QueryDict) -> bool:
    def listed(prefix: str) -> bool:
        ids = {"Rules": rule["id"], "Categories": rule["category"]["id"]}
        return any(name in fields.get(prefix + key, "").split(",") for key, name in ids.items())

    return listed("enabled") or not (listed("disabled") or fields.get("enabledOnly") == "true")


urlpatterns = [path("check", check), path("languages", languages)]
