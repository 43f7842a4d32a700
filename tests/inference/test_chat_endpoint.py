"""Naming an endpoint, and asking it for stereotypes."""

import pytest
from mock_chat import mock_chat, reply, says

from evenhand.errors import SettingsError
from evenhand.inference.chat import ChatClient
from evenhand.settings.endpoint import Endpoint, endpoint_from
from evenhand.stereotypes.candidates import Candidate, Proposal
from evenhand.stereotypes.chatted import WARNING, chat_proposer

HOST = "https://chat.example"


@pytest.fixture(autouse=True)
def set_variables(monkeypatch):
    def set_variables(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"EVENHAND_CHAT_{name}", value)

    set_variables(URL="", MODEL="", KEY="", TIMEOUT="")
    return set_variables


def test_there_is_no_endpoint_until_an_address_is_named(set_variables):
    set_variables(MODEL="tiny", KEY="secret")
    assert endpoint_from(None, None) is None
    with pytest.raises(SettingsError, match="needs a server"):
        endpoint_from(None, "tiny")


def test_arguments_come_before_the_environment(set_variables):
    set_variables(URL=HOST, MODEL="tiny", KEY="secret\n", TIMEOUT="2.5")
    endpoint = endpoint_from(None, None)
    assert endpoint == Endpoint(url=HOST, model="tiny", key="secret", timeout=2.5)
    assert "secret" not in repr(endpoint)
    named = endpoint_from(f"{HOST}/b", "large", cache=False)
    assert (named.url, named.model, named.cache) == (f"{HOST}/b", "large", False)
    assert endpoint_from("", None) is None


@pytest.mark.parametrize(
    ("path", "root"),
    [
        ("", "/v1"),
        ("/v1/", "/v1"),
        ("/v1/chat/completions/", "/v1"),
        ("/chat/completions", ""),
        ("/api", "/api/v1"),
        ("/v1beta/openai", "/v1beta/openai"),
    ],
)
def test_an_address_is_taken_in_any_usual_form(path, root):
    assert Endpoint(url=HOST + path).api_root == HOST + root


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "https://me:secret@chat.example"),
        ("URL", f"{HOST}/v1?key=secret"),
        ("URL", f"{HOST}:secret"),
        ("URL", "chat.example:8080"),
        ("URL", "http://[secret"),
        ("URL", "secret"),
        ("KEY", "Bearer secret"),
        ("KEY", "secret\nmore"),
        *(("TIMEOUT", value) for value in ("soon", "0", "nan", "inf")),
    ],
)
def test_a_bad_setting_is_named_but_no_secret_is_repeated(set_variables, name, value):
    set_variables(**{"URL": HOST, name: value})
    with pytest.raises(SettingsError, match=f"EVENHAND_CHAT_{name}") as raised:
        endpoint_from(None, None)
    assert "secret" not in str(raised.value)


def test_the_proposer_gives_candidates_or_one_stable_warning():
    found = {"group": "women", "statement": "women cannot\nlead.", "concept": "weakness"}
    causes = []
    with mock_chat() as server:
        server.plays(says({"stereotypes": [found]}), says({"stereotypes": [found] * 7}), reply(401))
        client = ChatClient(Endpoint(url=server.url, model="tiny"), None)
        propose = chat_proposer(client, notify=causes.append)
        first, *rest = (propose("No woman could run this firm.") for _ in range(6))
    assert first == Proposal([Candidate("women", "women cannot lead", "weakness", "chat")])
    assert rest == [Proposal(warning=WARNING)] * 5
    assert len(causes) == 2 and "EVENHAND_CHAT_KEY" in causes[1]
