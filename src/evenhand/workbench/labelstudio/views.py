"""The routes that Label Studio calls. Its requests hold passwords, so none is logged or kept."""

import json
import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_GET, require_POST

from evenhand.errors import EvenhandError, InputError
from evenhand.workbench.labelstudio import predictions
from evenhand.workbench.labelstudio.project import Target, targets_in
from evenhand.workbench.refusals import explain

_log = logging.getLogger(__name__)

Body = dict[str, Any]


def _taking_json(view: Callable[[Body], Body]) -> Callable[[HttpRequest], HttpResponse]:
    @require_POST
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            return JsonResponse(view(_body(request)))
        except EvenhandError as error:
            response = explain(request, error)
            detail = json.loads(response.content)["detail"]
            # The status line is all that Label Studio shows its user.
            response.reason_phrase = " ".join(detail.encode("ascii", "ignore").decode().split())
            return response

    return answer


def _body(request: HttpRequest) -> Body:
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError("The request is not a JSON object. Send it as Label Studio does.")
    return body


@require_GET
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "UP", "model_class": "Evenhand"})


@require_GET
def metrics(request: HttpRequest) -> HttpResponse:
    return JsonResponse({})


@_taking_json
def setup(body: Body) -> Body:
    """Label Studio waits three seconds for this, so it loads no model."""
    targets_in(body.get("schema"))
    return {"model_version": predictions.MODEL_VERSION}


@_taking_json
def predict(body: Body) -> Body:
    targets, tasks = targets_in(body.get("label_config")), body.get("tasks")
    if not isinstance(tasks, list) or not all(
        isinstance(task, dict) and isinstance(task.get("data"), dict) for task in tasks
    ):
        raise InputError("'tasks' is not a list of objects with 'data'. Correct it.")
    return {"results": [_predict_one(task, targets) for task in tasks]}


def _predict_one(task: Body, targets: list[Target]) -> Body | list[Body]:
    """A task that cannot be read gets no prediction, and the others still get theirs."""
    try:
        return predictions.predict(task["data"], targets)
    except InputError as error:
        _log.warning("Label Studio's task %.40r has no prediction: %s", task.get("id"), error)
        return []


@_taking_json
def webhook(body: Body) -> Body:
    """Told of each annotation. The models do not learn from them, and it says so."""
    return {"status": "ignored"}
