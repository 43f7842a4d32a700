"""Every example in the manual runs, or says why not and is parsed."""

import ast
import doctest
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from doc_pages import PAGES, ROOT, agrees, blocks_in, command_for, steps_in, text_of
from typer.testing import CliRunner

from evenhand.cli.main import make_app
from evenhand.settings.config import load_style
from evenhand.workbench.studies.spec import read_spec

SHELLS = {"sh", "console", "powershell"}
PYTHONS = {"python", "pycon"}
DATA = {"text", "csv", "json", "toml", "yaml", "xml", "nginx", "ini"}
# These set Django up, which a process can do only once.
OWN_PROCESS = {"study", "accounts", "workspace"}
# These would train, serve, fetch or change the cache.
NEVER_RUN = {"models", "train", "evaluate", "serve", "collect", "--chat-url", "--engine"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """As a clone, to a reader whose environment names no database or server."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "data").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENHAND_WORKSPACE", str(tmp_path / "workspace"))
    for name in ("DATABASE_URL", "EVENHAND_CHAT_URL"):
        monkeypatch.delenv(name, raising=False)


def parse(step):
    if step.arguments is None:
        scripts = [word for word in step.words if word.startswith(("benchmarks/", "tests/"))]
        assert all((ROOT / script).exists() for script in scripts), "There is no such script."
        return
    command, rest = command_for(step.arguments)
    is_group = hasattr(command, "commands")
    assert not (is_group and rest and not rest[0].startswith("-")), "There is no such command."
    try:
        command.make_context("evenhand", rest)
    except typer.Exit as stop:
        assert stop.exit_code == 0


def run(step):
    arguments, words = step.arguments, step.words
    assert arguments and not NEVER_RUN & {*arguments}, "Mark it: <!-- not run: REASON -->"
    stdin = Path(words[1]).read_bytes() if words[0] == "cat" else b""
    if arguments[0] in OWN_PROCESS:
        command = [sys.executable, "-m", "evenhand", *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ)
        status, printed, told = done.returncode, done.stdout, done.stderr
    else:
        done = CliRunner().invoke(make_app(arguments[:1]), arguments, stdin, catch_exceptions=False)
        status, printed, told = done.exit_code, done.stdout_bytes, done.stderr_bytes
    assert status == step.status, told.decode()
    if ">" in words:
        Path(words[-1]).write_bytes(printed)
    if step.shown:
        output = (told + printed).decode()
        assert agrees(step.shown, output), f"It printed:\n{output}"


def run_python(block, names):
    if block.language == "python":
        exec(block.code, names)
        return
    session, complaints = doctest.DocTestParser().get_doctest(block.code, {}, "", None, 0), []
    session.globs = names
    doctest.DocTestRunner().run(session, out=complaints.append, clear_globs=False)
    assert not complaints, "".join(complaints)


def try_block(block, names):
    assert block.language in SHELLS | PYTHONS | DATA, "Name the block's language."
    if block.language in SHELLS:
        for step in steps_in(block):
            (run if block.runs else parse)(step)
    elif block.language in PYTHONS:
        run_python(block, names) if block.runs else ast.parse(block.code)
    elif block.language == "toml":
        (path := Path("example.toml")).write_text(block.code, "utf-8")
        (read_spec if "[[questions]]" in block.code else load_style)(path)


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in text_of(page)])
def test_a_pages_examples_work_in_their_order(page, folder):
    names = {}
    for block in blocks_in(text_of(page)):
        try:
            try_block(block, names)
        except Exception as error:
            error.add_note(f"In the example at {page}:{block.line}")
            raise


@pytest.mark.parametrize(
    ("example", "complaint"),
    [
        ("```console\n$ evenhand power --shift 2 --annotators 4\n99 pairs\n...\n```", "It printed"),
        ("```sh\nevenhand power --shift 2 --annotators 4  # exits with 1\n```", "0 == 1"),
        ("```sh\nevenhand agree absent.csv\n```", "absent.csv"),
        ("```sh\nevenhand models list\n```", "Mark it"),
        ("```\nevenhand check\n```", "language"),
        ("<!-- not run: slow -->\n```sh\nevenhand serve --prot 80\n```", "--prot"),
        ("<!-- not run: slow -->\n```sh\nevenhand check --format yaml\n```", "yaml"),
        ("<!-- not run: slow -->\n```sh\nevenhand study lst\n```", "no such command"),
        ("<!-- not run: slow -->\n```sh\npython benchmarks/absent.py\n```", "no such script"),
        ("```pycon\n>>> 1 + 1\n3\n```", "Expected"),
        ("```toml\nalow = []\n```", "alow"),
    ],
    ids=lambda value: value if "`" not in value else "example",
)
def test_a_wrong_example_fails(example, complaint, folder):
    with pytest.raises(Exception, match=complaint):
        try_block(*blocks_in(example), {})
