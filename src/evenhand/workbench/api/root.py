"""The one API. An app adds routes by defining `router` in its `api.py`."""

from importlib import import_module
from typing import Any

from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.module_loading import module_has_submodule
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.openapi.schema import OpenAPISchema

from evenhand import __version__
from evenhand.errors import EvenhandError
from evenhand.workbench import refusals
from evenhand.workbench.api import tables, texts

_MOST_PROBLEMS = 5


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return str(operation.view_func.__name__)

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        from evenhand.workbench.api.description import complete

        schema = super().get_openapi_schema(**options)
        complete(schema)
        return schema


api = _Api(
    title="Evenhand",
    version=__version__,
    description="Offsets are code points into the text as given, and the end is exclusive.",
    urls_namespace="api",
    # Its viewer would load from another host.
    docs_url=None,
)
api.add_router("", texts.router)
api.add_router("", tables.router)
for _app in apps.get_app_configs():
    if _app.name.startswith("evenhand.workbench.") and module_has_submodule(_app.module, "api"):
        api.add_router("", import_module(f"{_app.name}.api").router)


def _explain(request: HttpRequest, error: Any) -> HttpResponse:
    return refusals.explain(request, error)


def _explain_fields(request: HttpRequest, error: Any) -> HttpResponse:
    problems = [
        f"{'.'.join(str(part) for part in problem['loc'][1:] if part != 'body') or 'body'}: "
        f"{problem['msg']}."
        for problem in error.errors[:_MOST_PROBLEMS]
    ]
    return refusals.refuse(request, 422, " ".join(problems))


def _turn_away(request: HttpRequest, error: Any) -> HttpResponse:
    return (refusals.not_found if isinstance(error, Http404) else refusals.forbidden)(
        request, error
    )


api.add_exception_handler(EvenhandError, _explain)
api.add_exception_handler(ValidationError, _explain_fields)
api.add_exception_handler(Http404, _turn_away)
api.add_exception_handler(PermissionDenied, _turn_away)
