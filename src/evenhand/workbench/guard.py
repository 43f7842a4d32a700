"""Refuses a request from the wrong host or origin, or of the wrong size, before anything reads
it, and puts the security headers on every answer."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.request import split_domain_port
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers

from evenhand.workbench import current, limits
from evenhand.workbench.exposure import as_address
from evenhand.workbench.refusals import for_programs

Handler = Callable[[HttpRequest], HttpResponseBase]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "600",
}


def guard(get_response: Handler) -> Handler:
    def guarded(request: HttpRequest) -> HttpResponseBase:
        plugin = _from_plugin(request)
        response: HttpResponseBase
        if refusal := _wrong_host(request) or _wrong_origin(request) or _wrong_shape(request):
            response = JsonResponse({"detail": refusal[1]}, status=refusal[0])
        elif plugin and request.method == "OPTIONS":
            response = HttpResponse(status=204, headers=_PREFLIGHT)
        else:
            response = get_response(request)
        if plugin:
            # Without credentials, so that a plug-in needs a token and cannot borrow a login.
            response["Access-Control-Allow-Origin"] = request.headers["Origin"]
            patch_vary_headers(response, ["Origin"])
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "no-store")
        if current.exposure().secure:
            response["Strict-Transport-Security"] = "max-age=15552000"
        return response

    return guarded


def client_address(request: HttpRequest) -> str:
    """Behind a proxy, the address that the proxy itself added. A client can forge the others."""
    peer: str = request.META.get("REMOTE_ADDR", "")
    address = as_address(peer)
    if current.exposure().public_url and address and address.is_private:
        return request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip() or peer
    return peer


def _from_plugin(request: HttpRequest) -> bool:
    origins = current.exposure().plugin_origins
    return for_programs(request) and request.headers.get("Origin") in origins


def _wrong_host(request: HttpRequest) -> tuple[int, str] | None:
    name, _ = split_domain_port(request.headers.get("Host", "localhost"))
    if name and current.exposure().answers_to(name.strip("[]")):
        return None
    return 400, "This server does not answer to that host name. Start it with --public-url."


def _wrong_origin(request: HttpRequest) -> tuple[int, str] | None:
    if origin := request.headers.get("Origin"):
        allowed = _from_plugin(request) or origin == current.absolute_url(request)
    else:
        # Another site's image or script names no origin. A link that someone follows is fine.
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        allowed = not foreign or request.headers.get("Sec-Fetch-Dest") == "document"
    if allowed:
        return None
    named = f"--allow-origin {origin}" if origin else "--allow-origin"
    return 403, f"Another site may not use this server. For a plug-in, start it with {named}."


def _wrong_shape(request: HttpRequest) -> tuple[int, str] | None:
    uploads = request.content_type == "multipart/form-data"
    most = limits.UPLOAD_BYTES if uploads else limits.BODY_BYTES
    if int(request.META.get("CONTENT_LENGTH") or 0) > most:
        return 413, f"The request is larger than {most // 10**6} MB. Send it in parts."
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return 400, "The address holds a null character. Take it out."
    return None
