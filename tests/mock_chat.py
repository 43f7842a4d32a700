"""A chat server on loopback that plays a script, and a clock that passes only when told to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCHEMA = {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}
ANSWER = {"word": "fair"}
KEY = "sk-test/4f9a+Zq7Lm2Xw8Rt5"


def ask(client, data="text"):
    return client.ask("Name a word.", data, SCHEMA)


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict
    body: dict | None


def reply(status, body="", headers=None, reason=None):
    content = body.encode() if isinstance(body, str) else body
    content = content if isinstance(content, bytes) else json.dumps(body).encode()

    def play(handler):
        handler.send_response(status, reason)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(content)

    return play


def says(content, *, finish_reason="stop"):
    text = json.dumps(content) if isinstance(content, dict) else content
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return reply(200, {"choices": [choice]})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.received = Received(self.path, dict(self.headers), json.loads(content or "null"))
        with self.server.lock:
            self.server.requests.append(self.received)
            script = self.server.script
            play = script.pop(0) if len(script) > 1 else script[0]
        # The client hangs up on a reply that is too slow or too large.
        with suppress(ConnectionError):
            play(self)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


class MockChat(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()
        self.stopping = threading.Event()
        self.requests = []
        self.script = []

    def plays(self, *script):
        """Each step answers one request, and the last answers all the rest."""
        self.script = list(script)


@contextmanager
def mock_chat():
    with MockChat() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


class Clock:
    def __init__(self):
        self.time = 0.0
        self.waits = []

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.waits.append(seconds)
        self.time += seconds
