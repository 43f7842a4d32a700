"""The one API. An app adds routes by defining `router` in its `api.py`."""

from importlib import import_module

from django.apps import apps
from django.http import HttpRequest, HttpResponse
from django.utils.module_loading import module_has_submodule
from ninja import NinjaAPI

from evenhand import __version__
from evenhand.errors import EvenhandError, ModelError
from evenhand.workbench.api import texts
from evenhand.workbench.refusals import refuse

api = NinjaAPI(title="Evenhand", version=__version__, urls_namespace="api", docs_url=None)
api.add_router("", texts.router)
for _app in apps.get_app_configs():
    if _app.name.startswith("evenhand.workbench.") and module_has_submodule(_app.module, "api"):
        api.add_router("", import_module(f"{_app.name}.api").router)


@api.exception_handler(EvenhandError)
def _explain(request: HttpRequest, error: Exception) -> HttpResponse:
    return refuse(request, 503 if isinstance(error, ModelError) else 400, str(error))
