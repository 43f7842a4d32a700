"""Schemathesis sends each route what its description allows, and what it does not."""

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from live_server import until
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
TEXT = "The disgraced chairman told his wife that women are too emotional to lead."


def checked_document(url):
    """The numbers that take a route past 404."""
    number = requests.post(f"{url}/collections", json={"name": "Schema"}).json()["number"]
    url = f"{url}/collections/{number}"
    requests.post(f"{url}/files", files={"files": ("a.txt", TEXT)})
    until(lambda: requests.get(url).json()["checked"])
    (document,) = requests.get(f"{url}/documents").json()["documents"]
    return {"collection": number, "document": document["number"]}


def statuses_of(operation, numbers):
    statuses = set()
    known = {name: number for name, number in numbers.items() if f"{{{name}}}" in operation.path}

    def send(strategy, count):
        @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=HealthCheck)
        @given(strategy)
        def run(case):
            case.path_parameters = {**case.path_parameters, **known}
            statuses.add(case.call_and_validate(checks=CHECKS, timeout=300).status_code)

        run()

    if examples := operation.get_strategies_from_examples():
        send(st.one_of(examples), 1)
    send(operation.as_strategy(), 6)
    if operation.body or operation.query:
        send(operation.as_strategy(schemathesis.GenerationMode.NEGATIVE), 4)
    return statuses


def test_every_route_answers_as_described(server):
    url = f"{server.url}/api/v1"
    schema = schemathesis.openapi.from_url(f"{url}/openapi.json", timeout=120)
    numbers = checked_document(url)
    operations = [result.ok() for result in schema.get_all_operations()]
    # Deleting the collection comes last.
    operations.sort(key=lambda operation: (operation.method == "delete", -len(operation.path)))
    statuses = {operation.label: statuses_of(operation, numbers) for operation in operations}
    for route in ("check", "counter", "twins", "agree", "audit"):
        assert 200 in statuses[f"POST /api/v1/{route}"], statuses
