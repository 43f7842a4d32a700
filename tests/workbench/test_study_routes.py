"""Every route of a study, tried as each role and as a stranger."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from study_people import Annotator, client_of, items, lead, make_study

from evenhand.formats.annotations.records import Item, Judgement
from evenhand.workbench.accounts.models import User
from evenhand.workbench.copying import own_models
from evenhand.workbench.studies import team, twins
from evenhand.workbench.studies.models import Role

# Each may do all that those before it may, except that `outsider` is a full account.
LADDER = ["stranger", "guest", "outsider", "annotator", "reviewer", "owner"]
LOWEST = {
    **dict.fromkeys(["join", "enter"], "stranger"),
    "list": "guest",
    **dict.fromkeys(["home", "label", "consent", "survey", "next", "save", "finish"], "annotator"),
    **dict.fromkeys(["agreement", "audit", "audit-report", "consensus"], "reviewer"),
    **dict.fromkeys(["item", "decide"], "reviewer"),
    **dict.fromkeys(["export", "setup", "settings", "import", "twins", "make-twins"], "owner"),
    **dict.fromkeys(["state", "delete", "team", "member", "revoke"], "owner"),
}
FULL_ACCOUNTS_ONLY = {"new"}
# Of another annotator, of an item's hidden side, and of a twin that has not gone out.
SECRETS = ("SECRET-NAME", "SECRET-ANSWER", "SECRET-ID", "SECRET-META", "SECRET-TWIN", "SECRETCODE")
FORM = {"action": "erase", "role": "owner", "state": "closed", "pairs": 1}
FORM |= {"contents": "judgements", "format": "csv", "accepted": "judgements csv"}


def patterns_in(resolver, names=()):
    for entry in resolver.url_patterns:
        own = (*names, *entry.pattern.regex.groupindex)
        yield from patterns_in(entry, own) if isinstance(entry, URLResolver) else [(entry, own)]


ROUTES = {
    pattern.name: arguments
    for pattern, arguments in patterns_in(get_resolver())
    if pattern.callback.__module__.startswith("evenhand.workbench.studies")
}


def test_every_route_has_an_entry():
    assert ROUTES.keys() == LOWEST.keys() | FULL_ACCOUNTS_ONLY


@pytest.fixture
def world(client):
    answers = {"toxicity": 3, "why": "SECRET-ANSWER"}
    judged = [
        Item(f"SECRET-ID{one.id}", one.text, {"x": "SECRET-META"}, one.pair, one.group, judgements)
        for one in items(3, pairs=2)
        for judgements in [(Judgement("SECRET-NAME", answers), Judgement("b", {"toxicity": 8}))]
    ]
    questions = [
        {"name": "toxicity", "kind": "rating", "high": 10},
        {"name": "why", "kind": "text"},
    ]
    settings = {"twins": {"gap": 1}, "prolific": {"completion_code": "SECRETCODE"}}
    study = make_study([*judged, *items(1)], questions=questions, title="TITLE", **settings)
    twins.add_twin(study, study.items.get(key="p0"), "SECRET-TWIN", ("men", "women"), [])
    other = make_study(items(1), name="other")
    clients = {
        "stranger": Client(),
        # The owner of another study.
        "guest": Annotator(other, "guest", Role.OWNER).client,
        "outsider": client_of(User.objects.create(username="outsider")),
        "annotator": Annotator(study, "ana").client,
        "reviewer": Annotator(study, "rui", Role.REVIEWER).client,
        "owner": lead(),
    }
    return study, clients, team.invite(study, Role.ANNOTATOR)


def address(study, token, route, name=None):
    numbers = {"member": study.members.get(name="b"), "revoke": study.invitations.first()}
    number = numbers.get(route, study.items.first()).pk
    values = {"name": name or study.name, "number": number, "token": token, "key": study.entry_key}
    return reverse(f"studies:{route}", kwargs={key: values[key] for key in ROUTES[route]})


def everything():
    return [list(model.objects.order_by("pk").values()) for model in own_models()]


def attempts(client, path):
    """Each by itself, since some delete the study."""
    for send in (
        lambda: client.get(path),
        lambda: client.post(path, FORM),
        lambda: client.post(path, {"answers": None}, content_type="application/json"),
    ):
        with transaction.atomic():
            response = send()
            yield response, response.getvalue().decode()
            transaction.set_rollback(True)


@pytest.mark.parametrize("role", LADDER)
def test_a_role_reaches_its_own_routes_and_no_others(world, role):
    study, clients, token = world
    before, seen = everything(), ""
    for route in ROUTES:
        if route in FULL_ACCOUNTS_ONLY:
            allowed = role in ("outsider", "owner")
        else:
            allowed = LADDER.index(role) >= LADDER.index(LOWEST[route])
        for response, text in attempts(clients[role], address(study, token, route)):
            status, seen = response.status_code, seen + text
            refused = status in (401, 403, 404) or "/login/" in response.get("Location", "")
            assert refused != allowed and status < 500, (route, status)
            if not allowed and response.request["REQUEST_METHOD"] == "POST":
                assert everything() == before, route
            if not allowed and role in LADDER[:3]:
                assert "TITLE" not in text and (status != 403 or route == "new"), route
    found = {secret for secret in SECRETS if secret in seen}
    expected = {"owner": set(SECRETS), "reviewer": set(SECRETS[:3])}
    assert found == expected.get(role, set())


def test_an_owner_cannot_reach_another_studys_rows_through_their_own(world):
    study, clients, token = world
    before = everything()
    for route in (route for route, arguments in ROUTES.items() if "number" in arguments):
        for response, _ in attempts(clients["guest"], address(study, token, route, "other")):
            assert response.status_code in (400, 404, 405), route
            assert everything() == before


def test_a_change_needs_the_pages_own_token(world):
    study, _, token = world
    client = Client(enforce_csrf_checks=True)
    client.force_login(User.objects.get(username="lead"))
    assert {client.post(address(study, token, one), FORM).status_code for one in ROUTES} == {403}
