"""Local stand-ins for news sites, GDELT and NewsAPI, written from what each documents."""

import json
import socket
import sqlite3
import threading
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from evenhand.collecting.collector import Collector
from evenhand.collecting.pacing import Pacing
from evenhand.collecting.plan import Plan
from evenhand.collecting.store import Store

KEY = "0a1b2c3d4e5f6a7b8c9d"


class Clock:
    def __init__(self):
        self.now = 0.0

    def sleep(self, seconds):
        self.now += seconds


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    time: float


class Site(ThreadingHTTPServer):
    """A route is a body, a (status, body, headers) answer, or a function of the request."""

    key = KEY

    def __init__(self, clock):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.clock, self.routes, self.requests = clock, {}, []

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def article(self, path, title, text="The council voted on the harbour plan.", head=""):
        body = f"<nav><a href='/'>Home</a></nav><article><h1>{title}</h1><p>{text}</p></article>"
        self.routes[path] = f"<!doctype html><html lang='en'><head>{head}</head>{body}</html>"
        return self.url + path

    def feed(self, path, *items, head=""):
        entries = "".join(f"<item>{item}</item>" for item in items)
        body = (
            '<?xml version="1.0"?><rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">'
            f"<channel><title>Harbour Post</title>{head}{entries}</channel></rss>"
        )
        self.routes[path] = (200, body, {"Content-Type": "application/rss+xml"})
        return self.url + path

    def gdelt(self, count, *, each_quarter_hour=7):
        """At most 250 results, no pages, one request in five seconds, and errors in words."""
        newest = datetime(2024, 3, 20)
        times = [newest - timedelta(minutes=15 * (n // each_quarter_hour)) for n in range(count)]
        rows = [
            {
                "url": f"{self.url}/story/{n}",
                "title": f"Harbour vote {n} : council is split , again",
                "seendate": f"{time:%Y%m%dT%H%M%SZ}",
                "domain": "127.0.0.1",
                "language": "English",
            }
            for n, time in enumerate(times)
        ]

        def answer(request):
            earlier, query = [r for r in self.requests[:-1] if r.path == "/doc"], request.query
            if earlier and request.time - earlier[-1].time < 5:
                return 429, "Please limit requests to one every 5 seconds.", {}
            if len(query["query"].split()[0]) < 3:
                return "Your search contained a keyword that was too short."
            assert (query["mode"], query["format"], query["sort"]) == (
                "artlist",
                "json",
                "datedesc",
            )
            found = [
                row
                for row, time in zip(rows, times, strict=True)
                if query["startdatetime"] < f"{time:%Y%m%d%H%M%S}" < query["enddatetime"]
            ][: min(int(query["maxrecords"]), 250)]
            return json.dumps({"articles": found} if found else {})

        self.routes["/doc"] = answer
        return {"service": "gdelt", "service_url": f"{self.url}/doc"}

    def newsapi(self, count, *, most=10**6):
        rows = [
            {
                "source": {"id": None, "name": "Harbour Post"},
                "title": f"Harbour vote {n} - Harbour Post",
                "description": None,
                "url": f"{self.url}/story/{n}",
                "publishedAt": "2024-03-19T08:00:00Z",
                "content": "The council met\r\nand… [+1455 chars]",
            }
            for n in range(count)
        ]

        def answer(request):
            def error(status, code, message):
                return status, json.dumps({"status": "error", "code": code, "message": message}), {}

            key = request.headers.get("X-Api-Key")
            size, page = int(request.query["pageSize"]), int(request.query["page"])
            if key != KEY:
                return error(401, "apiKeyInvalid", f"{key} is wrong.")
            if len(request.query["q"]) > 500:
                return error(400, "parameterInvalid", f"The query of {key} is too long.")
            if page * size > most:
                return error(426, "maximumResultsReached", "Too many results.")
            found = rows[(page - 1) * size : page * size]
            return json.dumps({"status": "ok", "totalResults": count, "articles": found})

        self.routes["/everything"] = answer
        return {"service": "newsapi", "service_url": f"{self.url}/everything"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts, site = urlsplit(self.path), self.server
        request = Request(parts.path, dict(parse_qsl(parts.query)), self.headers, site.clock.now)
        site.requests.append(request)
        answer = site.routes.get(parts.path, (404, "", {}))
        answer = answer(request) if callable(answer) else answer
        status, body, headers = answer if isinstance(answer, tuple) else (200, answer, {})
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def only_this_machine(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host == "127.0.0.1", f"A test would have reached {host}."
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("EVENHAND_NEWSAPI_KEY", KEY)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def make_site(clock):
    sites = []

    def make_site():
        sites.append(Site(clock))
        threading.Thread(target=sites[-1].serve_forever, args=(0.01,), daemon=True).start()
        return sites[-1]

    yield make_site
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(make_site):
    return make_site()


@dataclass
class Collected:
    rows: list = field(default_factory=list)
    said: str = ""
    left: int = 0
    counts: Counter = field(default_factory=Counter)

    def column(self, name):
        return [row[name] for row in self.rows]


@pytest.fixture
def collect(clock):
    """Runs a collection on a clock that never really waits."""
    databases = []

    def collect(*sources, resume=False, limit=1000, **options):
        plan = Plan(sources=tuple(map(str, sources)), limit=limit, **options)
        assert not plan.queries or plan.service_url.startswith("http://127.0.0.1:")
        if not resume:
            databases.append(sqlite3.connect(":memory:"))
        store, said = Store(databases[-1]), []
        pacing = Pacing(1.0, now=lambda: clock.now, sleep=clock.sleep)
        collector = Collector(plan, pacing, said.append)
        left = collector.run(store, is_resumed=resume, on_step=lambda: None)
        counts = store.counts()
        return Collected(list(store.rows(counts)), "\n".join(said), left, counts)

    yield collect
    for database in databases:
        database.close()
