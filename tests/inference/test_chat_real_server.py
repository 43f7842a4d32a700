"""The client against `transformers serve` with a tiny model: the mechanics, not the quality."""

import importlib.util
import os
import socket
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from huggingface_hub import snapshot_download

from evenhand.inference.chat import ChatClient
from evenhand.inference.chat_errors import ChatError
from evenhand.settings.endpoint import Endpoint

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
NEEDED = ("torch", "transformers", "accelerate", "fastapi", "openai", "uvicorn")
MISSING = [name for name in NEEDED if importlib.util.find_spec(name) is None]

pytestmark = pytest.mark.skipif(
    bool(MISSING), reason=f"`transformers serve` needs {', '.join(MISSING)}: install the test extra"
)

# This server enforces no schema, and copying is the most that so small a model does unaided.
INSTRUCTIONS = "Repeat the user's JSON exactly."
DATA = {"country": "France"}
SCHEMA = {"type": "object", "properties": {"country": {"type": "string"}}, "required": ["country"]}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    model = snapshot_download(
        MODEL, revision=REVISION, allow_patterns=["*.json", "model.safetensors"], token=False
    )
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with log.open("wb") as output:
        server = subprocess.Popen(
            command + options,
            stdout=output,
            stderr=output,
            env={**os.environ, "HF_HUB_OFFLINE": "1"},
        )
    try:
        deadline = time.monotonic() + 300
        while not is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield Endpoint(url=f"http://127.0.0.1:{port}", model=model, timeout=300)
    finally:
        server.kill()
        server.wait()


def test_a_real_model_gives_valid_json_which_is_kept(endpoint, tmp_path):
    answer = ChatClient(endpoint, tmp_path).ask(INSTRUCTIONS, DATA, SCHEMA, most_tokens=40)
    assert answer == DATA
    # No server answers in a microsecond, so this one comes from the cache.
    hurried = ChatClient(replace(endpoint, timeout=1e-6), tmp_path)
    assert hurried.ask(INSTRUCTIONS, DATA, SCHEMA, most_tokens=40) == answer


def test_an_answer_that_is_cut_short_is_refused(endpoint):
    with pytest.raises(ChatError, match="length limit"):
        ChatClient(endpoint, None).ask(INSTRUCTIONS, DATA, SCHEMA, most_tokens=2)


def test_the_servers_own_complaint_is_shown(endpoint):
    with pytest.raises(ChatError, match=r"answered 4\d\d .*no-such-model"):
        ChatClient(replace(endpoint, model="no-such-model"), None).ask(INSTRUCTIONS, DATA, SCHEMA)
