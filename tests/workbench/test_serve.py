"""The real server: how it starts, whom it refuses, and what survives a kill."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
import requests
from django.core.management import call_command
from live_server import PASSWORD, until

from evenhand.errors import SettingsError
from evenhand.workbench.startup import _postgres
from evenhand.workbench.workspace import open_workspace

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {
    listen 127.0.0.1:PORT ssl;
    ssl_certificate cert.pem;
    ssl_certificate_key key.pem;
    client_max_body_size 200m;
    location / {
      proxy_pass UPSTREAM;
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-For $remote_addr;
    }
  }
}
"""


def test_each_workspace_has_a_secret_that_only_its_owner_reads(tmp_path):
    first, second = open_workspace(tmp_path / "a"), open_workspace(tmp_path / "b")
    secret = first.secret_file.read_text()
    assert open_workspace(first.folder).secret_file.read_text() == secret
    assert second.secret_file.read_text() != secret
    assert first.secret_file.stat().st_mode & 0o077 == first.folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("notes.txt", "", "holds other files"),
        ("workspace.json", '{"version": 2}', "newer"),
        ("workspace.json", "[", "damaged"),
    ],
)
def test_a_folder_that_is_not_ours_to_open_is_left_alone(tmp_path, name, content, says):
    (tmp_path / name).write_text(content)
    with pytest.raises(SettingsError, match=says):
        open_workspace(tmp_path)
    assert [path.name for path in tmp_path.glob("[!.]*")] == [name]


@pytest.mark.parametrize("url", ["mysql://a:hush@h/n", "postgres://a:hush@h:x/n", "postgres://h"])
def test_a_wrong_database_address_is_not_repeated(url):
    with pytest.raises(SettingsError, match="DATABASE_URL") as caught:
        _postgres(url)
    assert "hush" not in str(caught.value)


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize("option", ["--host=0.0.0.0", "--public-url=https://localhost"])
def test_it_refuses_to_be_reachable_without_accounts(server, run, option):
    done = run("serve", option, "--port=0", "--workspace", server.workspace, env=server.env)
    assert (done.returncode, "evenhand accounts add" in done.stderr) == (2, True)


def test_one_workspace_has_one_server(server, run):
    done = run("serve", "--port=0", "--workspace", server.workspace, env=server.env)
    assert (done.returncode, "served already" in done.stderr) == (2, True)


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(server):
    head = b"POST /api/v1/agree/file HTTP/1.1\r\nHost: localhost\r\nContent-Length: 300000000\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(head + b"\r\n")
        assert b" 413 " in connection.recv(100)


def test_a_kill_or_a_stop_during_a_job_loses_and_doubles_nothing(serve):
    server = serve()
    made = requests.post(f"{server.url}/api/v1/collections", json={"name": "A"}).json()
    url = f"{server.url}/api/v1/collections/{made['number']}"
    lines = [f"The council met for {number} hours on Tuesday." for number in range(120)]
    requests.post(f"{url}/files", {"lines": True}, files={"files": ("a.txt", "\n".join(lines))})
    first = until(lambda: requests.get(f"{url}/documents").json()["documents"])[0]["number"]
    until(lambda: requests.get(url).json()["checked"])
    comment = {"kind": "comment", "value": "Kept 😡"}
    requests.post(f"{url}/documents/{first}/annotations", json=comment).raise_for_status()
    assert requests.get(url).json()["state"] == "checking"
    server.kill()

    server.start()
    before = requests.get(url).json()["checked"]
    until(lambda: requests.get(url).json()["checked"] > before)
    server.process.terminate()
    assert server.process.wait(60) == 0

    server.start()
    until(lambda: requests.get(url).json()["state"] == "done")
    records = [json.loads(line) for line in requests.get(f"{url}/export").iter_lines()]
    assert [record["sentences"][0]["text"] for record in records] == lines
    assert records[0]["annotations"][0]["value"] == "Kept 😡"


@contextmanager
def nginx(folder, port, upstream):
    """With the settings that docs/deployment.md gives."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not (program and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed")
    certificate = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(
        NGINX.replace("PORT", str(port)).replace("UPSTREAM", upstream)
    )
    process = subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"])
    try:
        until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
        yield folder / "cert.pem"
    finally:
        process.kill()
        process.wait()


def test_login_forms_and_tokens_work_behind_a_real_https_proxy(serve, tmp_path, new_page, log_in):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Browsers send any name under .localhost to this machine.
    public = f"https://evenhand.localhost:{port}"
    server = serve("--public-url", public, accounts=["ada"])
    with nginx(tmp_path, port, server.url) as certificate:
        page = new_page(ignore_https_errors=True)
        log_in(page, public, "ada")
        assert all(cookie["secure"] for cookie in page.context.cookies())
        page.goto(f"{public}/account/")
        page.get_by_label("What will use it").fill("editor")
        page.get_by_role("button", name="Make a token").click()
        secret = page.get_by_label("Your new token").input_value()

        def status(**headers):
            url = f"https://127.0.0.1:{port}/api/v1/collections"
            return requests.get(url, headers=headers, verify=certificate).status_code

        bearer = {"Authorization": f"Bearer {secret}"}
        assert (status(), status(**bearer)) == (401, 200)
        assert status(**bearer, Host="other.test") == 400
        assert status(**bearer, Origin="https://other.test") == 403
        (account,) = json.loads(server.run("accounts", "list", "--format", "json"))
        server.run("accounts", "revoke", account["tokens"][0]["number"])
        assert status(**bearer) == 401


def test_accounts_are_managed_from_the_command_line(client, monkeypatch):
    from typer.testing import CliRunner

    from evenhand.cli import accounts

    monkeypatch.setattr(accounts, "use_workspace", lambda *arguments, **options: None)

    def run(*arguments, stdin=PASSWORD):
        return CliRunner().invoke(accounts.app, arguments, input=stdin)

    def can_log_in(password):
        return client.post("/login/", {"username": "ada", "password": password}).status_code == 302

    assert "too short" in str(run("add", "ada", stdin="tiny").exception)
    assert "cannot be a name" in str(run("add", "a b").exception)
    assert run("add", "ada").exit_code == 0
    assert "taken" in str(run("add", "ADA").exception)
    bearer = {"Authorization": f"Bearer {run('token', 'ada', '--label=cron').stdout.strip()}"}
    assert client.get("/api/v1/collections", headers=bearer).status_code == 200
    assert "cron" in run("list").stdout
    assert can_log_in(PASSWORD)
    run("disable", "ada")
    assert client.get("/api/v1/collections").status_code == 401
    assert not can_log_in(PASSWORD)
    run("password", "ada", stdin="slow river 7\n")
    assert can_log_in("slow river 7")
    assert client.get("/api/v1/collections", headers=bearer).status_code == 401
