"""Backup and restore, and the workspace of format version 1 that every release must open whole.

Never rebuild `workspace-v1.zip`. If a change breaks these tests, it needs a migration.
"""

import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from live_server import PASSWORD

V1 = Path(__file__).with_name("workspace-v1.zip")
APPS = ("accounts", "jobs", "collections", "reading", "studies", "comparing")
# Runs in a process of its own, since Django opens one workspace a process.
_USE = """
import json, sys
from pathlib import Path
from evenhand.workbench.startup import start
start(Path(sys.argv[1]), create=False)
from django.test import Client
lead, ana = Client(), Client()
assert lead.login(username="ada", password=sys.argv[2])
assert ana.login(username="ana", password=sys.argv[2])
pages = {path: lead.get(path).getvalue().decode() for path in sys.argv[3:]}
screen = ana.post("/studies/forum/next/", {}, content_type="application/json").json()
seat = ana.get("/studies/forum/label/").text.partition('"seat": "')[2].partition('"')[0]
sent = {"seat": seat, "key": "a-new-save", "position": screen["position"], "revision": 0}
saved = ana.post("/studies/forum/save/", sent | {"answers": {"toxicity": 2}}, "application/json")
print(json.dumps({"pages": pages, "done": [screen["done"], saved.json()["done"]]}))
"""
PAGES = {
    "/collections/1/": "Obi squanders the city budget",
    "/api/v1/collections/1/documents/1": "Check the figure",
    "/compare/1/files/comparison.json": "Herald",
    "/studies/forum/": "Forum comments",
    "/studies/forum/audit/": "3 annotators: 3 too-few-pairs",
    "/studies/parts/consensus/?question=components": "conclusion: Close the gate keep it shut",
}


def contents(archive, folder):
    """The rows of Evenhand's own tables, and the files."""
    with zipfile.ZipFile(archive) as opened:
        files = {name: opened.read(name) for name in opened.namelist() if name.startswith("files/")}
        database = opened.extract("evenhand.sqlite3", folder)
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        names = [
            row[0]
            for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        tables = {
            name: [plain(row) for row in connection.execute(f"SELECT * FROM {name} ORDER BY 1")]
            for name in names
            if name.startswith(APPS)
        }
    return tables, files


def plain(row):
    """PostgreSQL reorders the keys of JSON."""
    values = dict(row)
    for key, value in values.items():
        if isinstance(value, str) and value.startswith(('{"', "[{", "[[")):
            values[key] = json.loads(value)
    return values


def test_the_workspace_of_version_1_opens_whole_and_goes_on(serve, tmp_path):
    server = serve(start=False)
    server.run("workspace", "restore", V1)
    server.run("workspace", "backup", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").stat().st_mode & 0o077 == 0 or sys.platform == "win32"
    old_tables, old_files = contents(V1, tmp_path / "old")
    tables, files = contents(tmp_path / "again.zip", tmp_path / "new")
    assert files == old_files and files
    assert {name.partition("_")[0] for name, rows in old_tables.items() if rows} == set(APPS)
    for name, old_rows in old_tables.items():
        # A later release may add columns.
        kept = [{key: row[key] for key in old_rows[0]} for row in tables[name]]
        assert kept == old_rows, name

    command = [sys.executable, "-c", _USE, server.workspace, PASSWORD, *PAGES]
    used = json.loads(subprocess.check_output(command, env=server.env))
    assert [path for path, words in PAGES.items() if words not in used["pages"][path]] == []
    assert used["done"] == [5, 6]

    with pytest.raises(AssertionError, match="is not empty"):
        server.run("workspace", "restore", V1)
    if server.env["DATABASE_URL"]:
        server.workspace = tmp_path / "elsewhere"
        with pytest.raises(AssertionError, match="the database holds a workspace"):
            server.run("workspace", "restore", V1)
        assert not server.workspace.exists()


def rewritten(path, changes):
    with zipfile.ZipFile(V1) as old, zipfile.ZipFile(path, "w") as new:
        for name, content in ({one: old.read(one) for one in old.namelist()} | changes).items():
            if content is not None:
                new.writestr(name, content)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: None, "cannot be read"),
        (lambda path: path.write_bytes(V1.read_bytes()[:9000]), "not a whole ZIP file"),
        (lambda path: path.write_bytes(b"x" * 900 + V1.read_bytes()[900:]), "is damaged"),
        (lambda path: rewritten(path, {"evenhand.sqlite3": None}), "is not a backup"),
        (lambda path: rewritten(path, {"workspace.json": '{"version": 2}'}), "newer Evenhand"),
    ],
)
def test_a_bad_backup_is_named_and_leaves_nothing(tmp_path, spoil, message):
    from evenhand.errors import EvenhandError
    from evenhand.workbench.backup import restore

    spoil(tmp_path / "bad.zip")
    with pytest.raises(EvenhandError, match=rf"bad\.zip: .*{message}"):
        restore(tmp_path / "bad.zip", tmp_path / "restored")
    assert not (tmp_path / "restored").exists()
