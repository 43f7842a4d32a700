from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.urls import include, path

from evenhand import __version__
from evenhand.workbench import refusals
from evenhand.workbench.api.root import api


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "no database", "version": __version__}, status=503)
    return JsonResponse({"status": "ok", "version": __version__})


urlpatterns = [
    path("healthz", health),
    path("api/v1/", api.urls),
    path("v2/", include("evenhand.workbench.languagetool.urls")),
    path("collections/", include("evenhand.workbench.collections.urls")),
    path("studies/", include("evenhand.workbench.studies.urls")),
    path("compare/", include("evenhand.workbench.comparing.urls")),
    path("label-studio/", include("evenhand.workbench.labelstudio.urls")),
    path("", include("evenhand.workbench.accounts.urls")),
    path("", include("evenhand.workbench.reading.urls")),
]
handler400 = refusals.bad_request
handler403 = refusals.forbidden
handler404 = refusals.not_found
handler500 = refusals.server_error
