"""Servers that are slow, down, busy or indiscreet."""

import gzip
import logging
import socket
import time
import traceback
from email.utils import formatdate
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_chat import ANSWER, KEY, Clock, ask, mock_chat, reply, says

from evenhand.inference.chat import ChatClient
from evenhand.inference.chat_errors import ChatError, quotable
from evenhand.inference.chat_http import ATTEMPTS, MOST_REPLY_BYTES
from evenhand.inference.chat_pacing import FIRST_PAUSE, MOST_FAILURES, Pacing
from evenhand.settings.endpoint import Endpoint


@pytest.fixture
def server():
    with mock_chat() as server:
        yield server


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def connect(server, clock, tmp_path):
    def connect(**settings):
        endpoint = Endpoint(**{"url": server.url, "model": "tiny", "key": KEY, **settings})
        return ChatClient(endpoint, tmp_path, pacing=Pacing(now=clock.now, sleep=clock.sleep))

    return connect


def fails(client, message, *, times=1):
    for _ in range(times):
        with pytest.raises(ChatError, match=message):
            ask(client)


def raw(content):
    return lambda handler: handler.wfile.write(content)


def trickle(start):
    def play(handler):
        handler.wfile.write(start)
        while not handler.server.stopping.wait(0.02):
            handler.wfile.write(b"a")

    return play


@pytest.mark.parametrize(
    "fault",
    [reply(429), reply(500), reply(503), raw(b""), reply(200, "{", {"Content-Length": 99})],
)
def test_a_passing_fault_is_retried_after_growing_waits(server, connect, clock, fault):
    server.plays(fault, fault, says(ANSWER))
    assert ask(connect()) == ANSWER
    assert 0.5 <= clock.waits[0] < 1 <= clock.waits[1] <= 1.5


def test_a_server_that_is_not_running_is_given_up_on(connect, clock):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        fails(connect(url=f"http://127.0.0.1:{deaf.getsockname()[1]}"), "cannot be reached")
    assert len(clock.waits) == ATTEMPTS - 1


def test_https_to_a_plain_server_is_a_plain_error(server, connect):
    fails(connect(url=server.url.replace("http", "https"), timeout=2), "The chat server at https")
    assert server.requests == []


@pytest.mark.parametrize("status", [400, 401, 403, 404, 413, 422])
def test_a_refusal_is_not_retried(server, connect, status):
    server.plays(reply(status))
    fails(connect(), f"answered {status}")
    assert len(server.requests) == 1


@pytest.mark.parametrize(("header", "least"), [("7", 7), ("soon", 0), ("-3", 0), ("nan", 0)])
def test_retry_after_is_honoured(server, connect, clock, header, least):
    server.plays(reply(429, headers={"Retry-After": header}), says(ANSWER))
    assert ask(connect()) == ANSWER
    assert least <= clock.waits[0] < least + 1


def test_a_distant_retry_after_pauses_the_client_and_holds_nobody_up(server, connect, clock):
    date = formatdate(time.time() + 600, usegmt=True)
    server.plays(reply(429, headers={"Retry-After": date}), says(ANSWER))
    client = connect()
    fails(client, "429")
    clock.time = 300
    fails(client, "429")
    assert (len(server.requests), clock.waits) == (1, [])
    clock.time = 601
    assert ask(client) == ANSWER


@pytest.mark.parametrize(
    "slow",
    [
        lambda handler: handler.server.stopping.wait(),
        trickle(b"HTTP/1.1 200 OK\r\nX-Slow: "),
        trickle(b"HTTP/1.1 200 OK\r\n\r\n"),
    ],
    ids=["silence", "headers", "body"],
)
def test_the_time_out_covers_the_whole_reply(server, connect, clock, slow):
    server.plays(slow)
    fails(connect(timeout=0.3), "within 0.3 s")
    assert clock.waits == []


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_reply_that_is_too_large_is_refused(server, connect, encoding):
    body = b" " * (MOST_REPLY_BYTES + 1)
    body = gzip.compress(body) if encoding == "gzip" else body
    server.plays(reply(200, body, {"Content-Encoding": encoding}))
    fails(connect(), "more than 4 MiB")


def test_a_redirect_is_not_followed(server, connect):
    server.plays(reply(307, headers={"Location": f"{server.url}/elsewhere"}), says(ANSWER))
    fails(connect(), "redirects are not followed")
    assert len(server.requests) == 1


def test_a_local_server_is_not_reached_through_a_proxy(server, connect, monkeypatch):
    server.plays(says(ANSWER))
    with mock_chat() as proxy:
        proxy.plays(reply(502))
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert ask(connect()) == ANSWER
    assert proxy.requests == []


def test_a_failing_server_is_left_alone_for_longer_and_longer(server, connect, clock):
    server.plays(says(ANSWER), reply(404))
    client = connect()
    ask(client, "kept")
    fails(client, "404", times=20)
    assert len(server.requests) == 1 + MOST_FAILURES
    assert ask(client, "kept") == ANSWER

    for _ in range(2):
        clock.time += FIRST_PAUSE
        fails(client, "404", times=5)
        assert len(server.requests) == 2 + MOST_FAILURES

    server.plays(says(ANSWER))
    clock.time += FIRST_PAUSE
    assert [ask(client, "one"), ask(client, "two")] == [ANSWER, ANSWER]


@pytest.mark.parametrize("step", [says("Certainly!"), reply(400, "The text is too long.")])
def test_questions_that_go_wrong_do_not_pause_the_client(server, connect, step):
    server.plays(step)
    fails(connect(), "Try|Check", times=MOST_FAILURES + 2)
    assert len(server.requests) == MOST_FAILURES + 2


@pytest.mark.parametrize(
    "echo",
    [
        reply(401, {"error": {"message": f"Wrong key: {KEY}"}}),
        reply(400, {"error": f"Bearer {KEY}"}),
        reply(404, f"?key={quote(KEY, safe='')} or {KEY[:20]}..."),
        reply(500, "x" * 280 + KEY, {"X-Echo": KEY}, reason=KEY),
        reply(200, {"data": [{"id": KEY}]}),
        raw(f"{KEY}\r\n\r\n".encode()),
        says({"word": KEY}),
        says(f'{{"word": "\\u0073{KEY[1:]}"}}'),
        says(KEY),
    ],
)
@pytest.mark.parametrize("model", ["tiny", None])
def test_an_echoed_key_reaches_no_error_log_or_file(server, connect, tmp_path, caplog, echo, model):
    caplog.set_level(logging.DEBUG)
    server.plays(echo)
    client = connect(url=f"{server.url}/{KEY}", model=model)
    with pytest.raises(ChatError) as raised:
        ask(client)
    assert "4f9a" not in "".join(traceback.format_exception(raised.value)) + caplog.text
    assert list(tmp_path.iterdir()) == []


@given(st.text(), st.text())
def test_a_servers_words_become_one_short_line_without_the_key(before, after):
    line = quotable(f"{before}\x1b[2J{KEY}{after}", KEY)
    assert line.isprintable() and len(line) <= 301 and KEY not in line
