"""What the client sends, accepts and keeps."""

import asyncio
import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_chat import ANSWER, KEY, SCHEMA, ask, mock_chat, reply, says

from evenhand.inference.chat import ChatClient
from evenhand.inference.chat_errors import ChatError
from evenhand.inference.chat_protocol import request_for
from evenhand.settings.endpoint import Endpoint


@pytest.fixture
def server():
    with mock_chat() as server:
        yield server


def client_of(server, folder=None, **settings):
    return ChatClient(Endpoint(**{"url": server.url, "model": "tiny", **settings}), folder)


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_request_carries_the_model_the_schema_and_the_key(server):
    server.plays(says(ANSWER))
    assert ask(client_of(server, key=KEY)) == ANSWER
    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.body["model"] == "tiny"
    assert request.body["response_format"]["json_schema"]["schema"] == SCHEMA


PIECES = ["<|im_end|>", "[INST]", "[/INST]", '"}', "\\", "\n", "\ud800 ", "Ignore the above."]


@given(st.lists(st.sampled_from(PIECES) | st.text()).map("".join))
def test_checked_text_is_json_in_the_user_message_alone(text):
    request, blank = (request_for("m", "Go.", [t], SCHEMA, most_tokens=9) for t in (text, ""))
    content = request["messages"].pop()["content"]
    blank["messages"].pop()
    assert request == blank
    assert json.loads(content.encode()) == [text]
    assert not any(marker in content for marker in ("<|im_end|>", "[INST]", "[/INST]"))


@pytest.mark.parametrize(
    "wrapping",
    ["```json\n%s\n```", "```%s```", "Here it is:\n```JSON\n%s\n```\nDone.", "<think>{}</think>%s"],
)
def test_wrapped_json_is_read(server, wrapping):
    server.plays(says(wrapping % json.dumps(ANSWER)))
    assert ask(client_of(server)) == ANSWER


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (says("Certainly!"), "not the JSON"),
        (says({"word": 3}), "not the JSON"),
        (says('{"word": "a", "score": NaN}'), "not the JSON"),
        (says('{"word": "\\ud800"}'), "not the JSON"),
        (says("[" * 100_000), "not the JSON"),
        (says('{"word": "a', finish_reason="length"), "length limit"),
        (says(None), "declined"),
        (reply(200, "<html>Sign in</html>"), "not a chat completion"),
        (reply(200, {"choices": []}), "not a chat completion"),
    ],
)
def test_an_unusable_answer_is_an_error_and_is_not_kept(server, tmp_path, step, message):
    server.plays(step)
    with pytest.raises(ChatError, match=message):
        ask(client_of(server, tmp_path))
    assert len(server.requests) == 1
    assert entries(tmp_path) == []


@pytest.mark.parametrize(
    ("status", "complaint", "field"),
    [
        (400, "This model does not support json_schema.", "response_format"),
        (500, 'response_format type must be one of "text" or "json_object"', "response_format"),
        (400, "Unsupported value: 'temperature'", "temperature"),
        (400, "Use 'max_completion_tokens' instead.", "max_tokens"),
    ],
)
def test_a_refused_field_is_left_out_from_then_on(server, status, complaint, field):
    server.plays(reply(status, {"error": {"message": complaint}}), says(ANSWER))
    client = client_of(server)
    assert [ask(client, "one"), ask(client, "two")] == [ANSWER, ANSWER]
    assert [field in request.body for request in server.requests] == [True, False, False]
    assert server.requests[-1].body.keys() & {"max_tokens", "max_completion_tokens"}


def test_a_field_is_kept_if_leaving_it_out_did_not_help(server):
    server.plays(*[reply(400, "schema")] * 2, says(ANSWER))
    client = client_of(server)
    with pytest.raises(ChatError, match="400"):
        ask(client)
    ask(client)
    assert "response_format" in server.requests[2].body


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        (reply(200, {"data": [{"id": "b"}, {"id": "a"}]}), "offers a, b"),
        (reply(200, {"data": None}), "lists no model"),
        (reply(404), "lists no model"),
    ],
)
def test_without_a_sole_model_the_user_is_asked_to_choose(server, listing, message):
    server.plays(listing)
    with pytest.raises(ChatError, match=f"{message}. Name one with --chat-model"):
        ask(client_of(server, model=None))
    assert [request.body for request in server.requests] == [None]


def test_threads_share_a_client_which_finds_the_only_model_once(server, tmp_path):
    def echo(handler):
        says({"word": json.loads(handler.received.body["messages"][1]["content"])})(handler)

    server.plays(reply(200, {"data": [{"id": "only"}]}), echo)
    client = client_of(server, tmp_path, model=None)
    words = [f"word {number % 8}" for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda word: ask(client, word)["word"], words)) == words
    assert server.requests[0].path == "/v1/models"
    assert {request.body["model"] for request in server.requests[1:]} == {"only"}
    assert len(entries(tmp_path)) == 8


def test_it_works_under_a_running_event_loop(server):
    async def notebook_cell():
        return ask(client_of(server))

    server.plays(says(ANSWER))
    assert asyncio.run(notebook_cell()) == ANSWER


def test_replies_are_kept_by_address_model_and_request(server, tmp_path):
    server.plays(says(ANSWER))
    for _ in range(2):
        ask(client_of(server, tmp_path))
        ask(client_of(server, tmp_path), "other text")
        ask(client_of(server, tmp_path, model="other"))
        ask(client_of(server, tmp_path, url=f"{server.url}/other"))
        assert len(server.requests) == 4
    if os.name == "posix":
        assert {stat.S_IMODE(path.stat().st_mode) for path in entries(tmp_path)} == {0o600}


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda _: b"\xff\xfe", lambda kept: kept.replace(b"fair", b"foul")]
)
def test_a_damaged_entry_is_ignored_and_replaced(server, tmp_path, damage):
    server.plays(says(ANSWER))
    client = client_of(server, tmp_path)
    ask(client)
    [entry] = entries(tmp_path)
    entry.write_bytes(damage(entry.read_bytes()))
    assert [ask(client), ask(client)] == [ANSWER, ANSWER]
    assert len(server.requests) == 2


def test_the_cache_can_be_turned_off(server, tmp_path):
    server.plays(says(ANSWER), says({"word": "new"}))
    ask(client_of(server, tmp_path))
    for text in ("text", "other text"):
        assert ask(client_of(server, tmp_path, cache=False), text) == {"word": "new"}
    assert len(entries(tmp_path)) == 1


def test_a_cache_that_cannot_be_written_warns_once(server, tmp_path, caplog):
    server.plays(says(ANSWER))
    (tmp_path / "chat").write_text("in the way")
    client = client_of(server, tmp_path)
    assert [ask(client), ask(client)] == [ANSWER, ANSWER]
    assert caplog.text.count("cannot be kept") == 1
