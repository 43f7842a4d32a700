"""A full disk, a closed pipe, Ctrl-C and a read-only home."""

import multiprocessing
import os
import signal
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from evenhand.corpus.processes import _Pool
from evenhand.files import replacing
from evenhand.inference.models import EMBEDDER
from evenhand.inference.store import ModelStore

# One command for each way of writing a result.
WRITERS = [
    "agree ratings.csv",
    "collect news.csv",
    "compare reports.jsonl --by desk --no-reread",
    "convert ratings.csv --to csv",
]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)


@pytest.mark.parametrize(
    "line",
    [
        *(f"{line} --output old.csv" for line in WRITERS),
        "agree ratings.csv --output new.gz",
        "convert ratings.csv --to csv --output new.zip",
        "convert ratings.csv --to csv --output folder",
        "workspace restore old.zip --workspace restored",
    ],
)
def test_a_full_disk_is_told_and_leaves_no_half_file(call, inputs, tmp_path, line, request):
    inputs()
    (tmp_path / "old.csv").write_text("kept")
    (tmp_path / "old.zip").symlink_to(request.path.parents[1] / "workbench/workspace-v1.zip")
    before = files_in(tmp_path)
    ended = call(line, room=100)
    assert ended.status == 2 and ended.err.splitlines()[-1].startswith("error: ")
    assert "too large" in ended.err or "space" in ended.err
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("line", ["agree --help", *WRITERS[:2]])
def test_standard_output_may_be_full_or_closed(call, inputs, line):
    inputs()
    full, closed = call(line, out="full"), call(line, out="closed")
    assert full.status == 2 and "No space left" in full.err
    assert (closed.status, closed.err) == (141, "")


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_the_interpreter_adds_no_complaint_as_it_exits(redirection):
    command = f'"$0" -m evenhand study template slant {redirection}'
    ended = subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, text=True)
    assert ended.returncode == 2
    assert ended.stderr.startswith("error: standard output") and ended.stderr.count("\n") == 1


def test_a_full_log_loses_no_result(call, inputs):
    inputs()
    ended = call("collect news.csv", err="full")
    assert ended.status == 0 and "Rain" in ended.out


def test_a_workspace_that_fills_up_keeps_what_it_had(call, inputs, tmp_path):
    inputs()
    assert call("study create study.toml --workspace team").status == 0
    rows = "".join(f"n{n},{'word ' * 400}\n" for n in range(500))
    (tmp_path / "more.csv").write_text(f"id,text\n{rows}")
    full = call("study import s more.csv --workspace team", room=100_000)
    assert full.status == 2 and "free space" in full.err
    with closing(sqlite3.connect(tmp_path / "team" / "evenhand.sqlite3")) as database:
        assert database.execute("SELECT count(*) FROM studies_item").fetchone() == (12,)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_command_leaves_nothing(call, tmp_path, models, number):
    def stop(process, stdin):
        # Enough to be read, while the rest is waited for.
        stdin.write(f"It rained.{' ' * 70_000}\n")
        stdin.write(" " * 70_000)
        wait_for(lambda: any(tmp_path.glob(".*.part")))
        os.kill(process.pid, number)

    ended = call("twins --lines --output out.txt", meanwhile=stop)
    assert (ended.status, ended.err, files_in(tmp_path)) == (128 + number, "", {})


def test_ctrl_c_does_not_stop_a_worker_that_is_still_loading():
    """A terminal sends it to every process, and each would print a traceback."""
    before = set(multiprocessing.active_children())
    with closing(_Pool(SimpleNamespace(order=None), 1)) as pool:
        pool.add([])
        (worker,) = set(multiprocessing.active_children()) - before
        os.kill(worker.pid, signal.SIGINT)
        # It lived to find that it has no order, where a dead one breaks the pool.
        assert isinstance(pool.pending[0][1].exception(), AttributeError)


@pytest.mark.parametrize("command", ["agree", "audit", "consensus"])
def test_no_result_takes_the_place_of_its_input(call, inputs, command):
    inputs()
    assert "is also an input" in call(f"{command} ratings.csv --output ratings.csv").err


def test_a_name_that_belies_the_view_is_noted(call, inputs):
    inputs()
    assert "add --format csv" in call("consensus ratings.csv --output labels.csv").err


def test_a_write_follows_a_link_and_never_replaces_a_pipe(tmp_path):
    (tmp_path / "link").symlink_to("file")
    with replacing(tmp_path / "link") as partial:
        partial.write_text("new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "file").read_text() == "new"
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not a plain file"), replacing(tmp_path / "pipe"):
        pass
    assert stat.S_ISFIFO((tmp_path / "pipe").stat().st_mode)


@pytest.fixture
def at_home(call, tmp_path):
    """Calls the command with a home folder that cannot be written."""
    home = tmp_path / "home"
    home.mkdir(mode=0o555)
    unset = dict.fromkeys(("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), "")
    variables = unset | {"HOME": str(home), "EVENHAND_CACHE": "", "HF_HUB_OFFLINE": "1"}
    yield lambda line, **env: call(line, env=variables | env, unprivileged=True)
    assert not any(home.iterdir())


def test_a_read_only_home_names_the_way_round(at_home, inputs):
    inputs()
    ended = at_home("models fetch embedder")
    assert ended.status == 2 and "Permission denied" in ended.err and "EVENHAND_CACHE" in ended.err
    ended = at_home("study create study.toml")
    assert ended.status == 2 and "--workspace" in ended.err
    ended = at_home("collect news.csv --output home/news.jsonl")
    assert ended.status == 2 and "read-only" in ended.err


def test_a_ready_cache_need_not_be_writable(at_home, inputs, tmp_path, models):
    built = ModelStore().fetch(EMBEDDER).folder
    copy = tmp_path / "cache" / "graphs" / built.name
    copy.mkdir(parents=True)
    for file in built.iterdir():
        (copy / file.name).symlink_to(file)
    for folder in (copy, *copy.parents[:2]):
        folder.chmod(0o555)
    inputs()
    ended = at_home("indicators import indicators.csv -o a.index", EVENHAND_CACHE="cache")
    assert ended.status == 0 and (tmp_path / "a.index").exists()


@pytest.mark.parametrize("err", ["terminal", "pipe"])
def test_only_a_person_is_told_what_went_into_the_file(call, err):
    ended = call("check --only wording --text 'It rained.' --format json -o out.json", err=err)
    assert ("Checked 1 sentence" in ended.err) == (err == "terminal")
