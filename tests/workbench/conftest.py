"""The site in this process, a real server, and a real browser.

With DATABASE_URL set, all of them use PostgreSQL, each server in a database of its own.
"""

import atexit
import os
import secrets
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings as django_settings
from django.test import Client
from live_server import PASSWORD, Server

from evenhand.workbench.exposure import Exposure
from evenhand.workbench.startup import configure
from evenhand.workbench.workspace import open_workspace

AXE = Path(__file__).parents[2] / "build/axe/node_modules/axe-core/axe.min.js"
CHROMIUM_FLAGS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
)

# Test modules import models, so Django is set up before they are collected.
_folder = tempfile.mkdtemp(prefix="evenhand-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
configure(open_workspace(Path(_folder)), Exposure())
django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if os.environ.get("DATABASE_URL"):
    django_settings.DATABASES["default"]["TEST"]["NAME"] = f"test_{secrets.token_hex(6)}"


@pytest.fixture
def workspace(settings, tmp_path):
    from evenhand.workbench.accounts import middleware, views

    middleware.requests.clear()
    views.logins.clear()
    settings.EVENHAND_WORKSPACE = open_workspace(tmp_path / "own-workspace")
    return settings.EVENHAND_WORKSPACE


@pytest.fixture
def client(db, workspace):
    """The local person, or a stranger once there is an account."""
    return Client()


@pytest.fixture
def client_for(db, workspace):
    """Makes an account, and a client that is logged in to it. The account is `client.user`."""
    from evenhand.workbench.accounts.people import create_account

    def client_for(name, *, restricted=False, **options):
        client = Client(**options)
        client.user = create_account(name, PASSWORD, restricted=restricted)
        client.force_login(client.user)
        return client

    return client_for


@pytest.fixture
def run_jobs(db, workspace):
    """Runs the background jobs to their end, in the test's own thread."""
    from evenhand.workbench.jobs.runner import Runner

    return Runner().run_until_idle


@contextmanager
def _fresh_database():
    if not (url := os.environ.get("DATABASE_URL")):
        yield None
        return
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def _serving(folder, options=(), accounts=(), start=True):
    with _fresh_database() as database_url:
        server = Server(folder / "workspace", *options, database_url=database_url)
        try:
            for name in accounts:
                server.add_account(name)
            yield server.start() if start else server
        finally:
            server.kill()
    log = server.log.read_text() if server.log.exists() else ""
    assert "Traceback" not in log, log


@pytest.fixture
def serve(tmp_path_factory):
    """Starts a server of the test's own: `serve("--rate-limit", 0, accounts=["ada"])`."""
    with ExitStack() as stack:
        yield lambda *options, accounts=(), start=True: stack.enter_context(
            _serving(tmp_path_factory.mktemp("server"), options, accounts, start)
        )


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server with no accounts, which tests share, so that its models load once."""
    with _serving(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    """For one module only, since no other event loop can run in this thread beside Playwright's."""
    from playwright.sync_api import expect, sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own. The test fails if the page logs an error, breaks the
    content security policy or opens a dialog, unless `page.expected` holds part of the message."""
    pages = []

    def new_page(**context_options):
        page = browser.new_context(**context_options).new_page()
        page.set_default_timeout(60_000)
        page.problems, page.expected = [], []
        page.on("console", lambda m: m.type == "error" and page.problems.append(m.text))
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.on("dialog", lambda d: (page.problems.append(f"dialog: {d.message}"), d.accept()))
        pages.append(page)
        return page

    yield new_page
    for page in pages:
        page.context.close()
    assert not [
        problem
        for page in pages
        for problem in page.problems
        if not any(part in problem for part in page.expected)
    ]


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def log_in():
    def log_in(page, url, name):
        page.goto(f"{url}/login/")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_url(lambda address: "/login/" not in address)

    return log_in


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` fails on any serious or critical violation of accessibility."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed; `make test` installs it")
    source = AXE.read_text(encoding="utf-8")

    def axe(page):
        page.evaluate(source)
        violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert not [
            (violation["id"], [(n["html"], n["failureSummary"]) for n in violation["nodes"][:3]])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]

    return axe
