"""Who may ask what, from where, and how often."""

from base64 import b64encode

import pytest
from django.test import Client
from live_server import PASSWORD

from evenhand.errors import InputError, SettingsError
from evenhand.workbench import limits
from evenhand.workbench.accounts import throttle
from evenhand.workbench.accounts.models import Token
from evenhand.workbench.accounts.people import create_account
from evenhand.workbench.accounts.tokens import create_token
from evenhand.workbench.exposure import Exposure, exposure_from

LIST = "/api/v1/collections"
PLUGIN = "chrome-extension://abcdef"


def create(client, **headers):
    return client.post(LIST, {"name": "A"}, content_type="application/json", headers=headers)


def log_in(client, name="ada", password=PASSWORD, path="/login/", **extra):
    return client.post(path, {"username": name, "password": password}, **extra)


def test_the_local_person_needs_no_login_and_no_token(client):
    assert create(Client(enforce_csrf_checks=True)).status_code == 201
    assert client.get("/collections/").status_code == 200


def test_the_first_account_takes_over_the_local_work_and_ends_the_open_door(client, client_for):
    create(client)
    ada, ben = client_for("ada"), client_for("ben")
    assert [len(who.get(LIST).json()) for who in (ada, ben)] == [1, 0]
    assert client.get(LIST).status_code == 401
    assert client.get("/collections/").url == "/login/?next=/collections/"
    assert client.get("/healthz").status_code == 200


def test_a_reachable_server_has_no_local_person_even_without_accounts(client, settings):
    assert client.get(LIST, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 401
    settings.EVENHAND_EXPOSURE = Exposure(host="0.0.0.0")
    assert client.get(LIST).status_code == 401


@pytest.mark.parametrize(
    ("bound", "host", "status"),
    [
        *(("127.0.0.1", host, 200) for host in ("localhost:8000", "127.0.0.1", "[::1]:1")),
        *(("127.0.0.1", host, 400) for host in ("other.test", "localhost.other.test", "a b", "")),
        ("127.0.0.1", "192.0.2.7", 400),
        ("0.0.0.0", "192.0.2.7:8000", 200),
        ("0.0.0.0", "other.test", 400),
    ],
)
def test_only_the_servers_own_names_are_answered(client, settings, bound, host, status):
    settings.EVENHAND_EXPOSURE = Exposure(host=bound)
    assert client.get("/healthz", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("origin", ["https://other.test", "null", "http://testserver:81", PLUGIN])
def test_another_page_cannot_use_the_local_server(client, origin):
    response = create(client, Origin=origin)
    assert response.status_code == 403
    assert "Access-Control-Allow-Origin" not in response
    assert client.get(LIST).json() == []


def test_another_page_may_link_here_but_not_embed(client):
    def get(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return client.get("/collections/", headers=headers).status_code

    assert (get("document"), get("image"), get("iframe")) == (200, 403, 403)


def test_a_named_plugin_may_call_the_api_and_nothing_else(client, settings):
    settings.EVENHAND_EXPOSURE = exposure_from("127.0.0.1", None, [PLUGIN + "/"], 0)
    asked = client.options("/v2/check", headers={"Origin": PLUGIN})
    assert (asked.status_code, asked["Access-Control-Allow-Origin"]) == (204, PLUGIN)
    assert "Access-Control-Allow-Credentials" not in asked
    assert create(client, Origin=PLUGIN).status_code == 201
    assert client.get("/collections/", headers={"Origin": PLUGIN}).status_code == 403


@pytest.mark.parametrize("given", ["*", "example.org", "https://*.a.org", "https://a.org/b"])
def test_an_origin_must_be_exact(given):
    with pytest.raises(SettingsError, match="--allow-origin"):
        exposure_from("127.0.0.1", None, [given], 0)


def test_a_public_address_must_be_https():
    assert exposure_from("::1", "HTTPS://A.org:443/", [], 0).public_url == "https://a.org"
    with pytest.raises(SettingsError, match="unencrypted"):
        exposure_from("::1", "http://a.org", [], 0)


def test_a_token_works_in_each_form_until_it_is_revoked(client, client_for):
    ada = client_for("ada")
    secret = ada.post("/account/tokens/", {"name": "editor"}).context["secret"]
    basic = b64encode(f"any:{secret}".encode()).decode()
    forms = [f"Bearer {secret}", f"Token {secret}", f"Basic {basic}"]
    strict = Client(enforce_csrf_checks=True)
    assert [create(strict, Authorization=form).status_code for form in forms] == [201] * 3
    assert client.get("/collections/", headers={"Authorization": forms[0]}).status_code == 302
    token = Token.objects.get()
    assert secret not in str(vars(token)) + ada.get("/account/").text

    client_for("ben").post(f"/account/tokens/{token.pk}/revoke/")
    assert create(strict, Authorization=forms[0]).status_code == 201
    ada.post(f"/account/tokens/{token.pk}/revoke/")
    assert create(strict, Authorization=forms[0]).status_code == 401


def test_a_login_needs_the_csrf_token_in_the_api_too(client_for):
    ada = client_for("ada", enforce_csrf_checks=True)
    assert create(ada).status_code == 403
    assert create(ada, Authorization="Bearer wrong").status_code == 401
    assert ada.post("/account/tokens/", {"name": "x"}).status_code == 403
    token = str(ada.get("/account/").context["csrf_token"])
    assert create(ada, **{"X-CSRFToken": token}).status_code == 201


def test_a_restricted_account_reaches_only_studies_and_its_own_password(client_for):
    guest = client_for("guest", restricted=True)
    for path in ("/collections/", LIST, "/api/v1/openapi.json", "/v2/check?text=a"):
        assert guest.get(path).status_code == 403
    assert guest.post("/account/tokens/", {"name": "x"}).status_code == 403
    assert guest.get("/account/").status_code == 200
    with pytest.raises(InputError, match="studies only"):
        create_token(guest.user, "x")


@pytest.mark.parametrize(
    ("target", "reached"), [("/account/", "/account/"), ("//other.test", "/"), ("logout", "/")]
)
def test_login_leads_back_only_within_the_site(client, target, reached):
    create_account("Ada", PASSWORD)
    assert log_in(client, " ADA ", path=f"/login/?next={target}").url == reached


def test_wrong_passwords_slow_one_address_and_do_not_lock_the_owner_out(client):
    create_account("ada", PASSWORD)
    assert {log_in(client).status_code for _ in range(8)} == {302}
    assert [log_in(client, password="x\0").status_code for _ in range(6)] == [400] * 5 + [429]
    assert log_in(client).status_code == 429
    assert log_in(client, HTTP_X_FORWARDED_FOR="192.0.2.9").status_code == 429
    assert log_in(client, REMOTE_ADDR="192.0.2.9").status_code == 302


def test_a_new_password_ends_other_logins(client, client_for):
    ada = client_for("ada")
    log_in(client)
    assert ada.post("/account/password/", {"old": "no", "new": "slow river 7"}).status_code == 400
    assert ada.post("/account/password/", {"old": PASSWORD, "new": "short"}).status_code == 400
    ada.post("/account/password/", {"old": PASSWORD, "new": "slow river 7"})
    assert (ada.get(LIST).status_code, client.get(LIST).status_code) == (200, 401)


def test_each_account_has_its_own_rate(client_for, settings):
    settings.EVENHAND_EXPOSURE = Exposure(requests_a_minute=2)
    ada, ben = client_for("ada"), client_for("ben")
    answers = [ada.get(LIST) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[2]["Retry-After"]) <= 30
    assert ben.get(LIST).status_code == 200


def test_an_allowance_refills_with_time(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(throttle.time, "monotonic", lambda: now[0])
    limit = throttle.Throttle(60)
    assert [limit.spend("a", 2) for _ in range(4)] == [0, 0, 30, 30]
    now[0] = 30
    assert [limit.spend("a", 2) for _ in range(2)] == [0, 30]


def test_a_large_body_is_refused_by_its_declared_size(client):
    length = str(limits.BODY_BYTES + 1)
    response = client.post(LIST, "{}", content_type="application/json", CONTENT_LENGTH=length)
    assert (response.status_code, "10 MB" in response.json()["detail"]) == (413, True)


@pytest.mark.parametrize("path", ["/collections/", "/nowhere/", LIST, "/collections/?q=%00"])
def test_every_answer_has_a_strict_policy(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
