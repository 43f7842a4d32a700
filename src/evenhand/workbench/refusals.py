"""Says no: as JSON to a program, and as a page to a person."""

import logging
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from evenhand.errors import ModelError
from evenhand.workbench import limits

# Routes that take a token, and that a plug-in's origin may call.
_FOR_PROGRAMS = ("/api/", "/v2/", "/label-studio/")
_NO_MODEL = (
    "A model cannot be fetched or loaded. The server's log says why, "
    "and `evenhand models verify` checks the models."
)

_log = logging.getLogger(__name__)


def for_programs(request: HttpRequest) -> bool:
    return request.path.startswith(_FOR_PROGRAMS)


def wants_page(request: HttpRequest) -> bool:
    """A page's own script gets JSON, as a program does."""
    scripted = request.headers.get("Sec-Fetch-Dest") == "empty" or "application/json" in (
        request.content_type,
        request.headers.get("Accept"),
    )
    return not scripted and not for_programs(request)


def refuse(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/v2/"):
        # LanguageTool's clients take any JSON for a result.
        return HttpResponse(f"Error: {message}", "text/plain; charset=utf-8", status)
    if not wants_page(request):
        return JsonResponse({"detail": message}, status=status)
    context = {"heading": HTTPStatus(status).phrase.capitalize(), "message": message}
    return render(request, "refusal.html", context, status=status)


def message_for(error: Exception) -> str:
    """What a visitor may read of an `EvenhandError`. A model's names the server's files."""
    if not isinstance(error, ModelError):
        return str(error)
    _log.error("%s", error)
    return _NO_MODEL


def explain(request: HttpRequest, error: Exception) -> HttpResponse:
    """For an `EvenhandError`, whose message is written for the user."""
    return refuse(request, 503 if isinstance(error, ModelError) else 400, message_for(error))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, 403, "This page is out of date, or cookies are off. Reload it.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(
        request,
        400,
        f"The request is malformed, or has more than {limits.UPLOAD_FILES:,} files or fields.",
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, str(exception) or "Your account may not do this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 404, "There is nothing at this address, or it is not shared with you.")


def server_error(request: HttpRequest) -> HttpResponse:
    message = "Something went wrong in Evenhand. The server's log says what."
    if wants_page(request):
        # The usual page needs the database, which may be what failed.
        return HttpResponse(message, status=500, content_type="text/plain; charset=utf-8")
    return refuse(request, 500, message)
