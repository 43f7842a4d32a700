"""Adds to the OpenAPI description what the routes do not declare.

Answers are described from the library's own records. Importing those is slow, so it waits until
someone asks for the description.
"""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from evenhand.checker.counter_report import CounterReport
from evenhand.checker.report import Report
from evenhand.counterfactuals.records import TwinSet
from evenhand.labels.agreement_records import Agreement
from evenhand.labels.audit_records import Audit

_ANSWERS: dict[str, type] = {
    "check": Report,
    "counter": CounterReport,
    "twins": TwinSet,
    "agree": Agreement,
    "agree_file": Agreement,
    "audit": Audit,
    "audit_file": Audit,
}
_REFUSALS = {
    400: "The input cannot be used.",
    401: "There is no valid token.",
    403: "The account or the origin may not do this.",
    404: "It does not exist, or is not shared with the account.",
    413: "The request is too large.",
    422: "A field is missing, unknown or of the wrong type.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
    503: "A model cannot be fetched or loaded.",
}
_REFUSAL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
_REFERENCE = "#/components/schemas/{model}"


@cache
def _records() -> tuple[dict[str, Any], dict[str, Any]]:
    """Each route's answer, and the definitions that those refer to."""
    answers, shared = TypeAdapter.json_schemas(
        [(route, "serialization", TypeAdapter(record)) for route, record in _ANSWERS.items()],
        ref_template=_REFERENCE,
    )
    # As `Twin.to_dict` spells it.
    twin = shared["$defs"]["Twin"]
    twin["properties"]["from"] = twin["properties"].pop("from_") | {"title": "From"}
    twin["properties"]["needs_review"] = {"type": "boolean"}
    twin["required"] = [name.rstrip("_") for name in twin["required"]] + ["needs_review"]
    return {route: schema for (route, _), schema in answers.items()}, shared["$defs"]


def _json(description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def complete(description: dict[str, Any]) -> None:
    answers, definitions = _records()
    components = description["components"]
    components["schemas"] |= definitions | {"Refusal": _REFUSAL}
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    # The second choice is no token, for loopback with no accounts.
    description["security"] = [{"token": []}, {}]
    refusal = {"$ref": _REFERENCE.format(model="Refusal")}
    for path in description["paths"].values():
        for operation in path.values():
            responses = operation["responses"]
            if answer := answers.get(operation["operationId"]):
                responses[200] = _json("As the command prints it.", answer)
            for status, meaning in _REFUSALS.items():
                responses.setdefault(status, _json(meaning, refusal))
