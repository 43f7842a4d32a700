"""Works through a collection's steps, saving each as it ends."""

import io
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from evenhand.collecting.addresses import check_named, server_of
from evenhand.collecting.pacing import Pacing
from evenhand.collecting.plan import Harvest, Plan, Step
from evenhand.collecting.services import Service
from evenhand.collecting.store import Store
from evenhand.collecting.web import LaterError, Reply, Web
from evenhand.errors import InputError
from evenhand.formats.decoding import is_binary, is_encoding, preview
from evenhand.formats.news_articles import Article, Extent
from evenhand.formats.news_exports import Address, Shortfall, read_saved_news
from evenhand.formats.news_feed import is_feed, read_feed
from evenhand.formats.news_page import read_page
from evenhand.formats.source import Source

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_CHARSET = re.compile(r"charset=[\"']?([\w-]+)", re.IGNORECASE)
# Servers claim these by default, and the page's own bytes tell better.
_IDLE_CHARSETS = ("utf-8", "utf8", "iso-8859-1", "latin1", "us-ascii")


class Collector:
    def __init__(self, plan: Plan, pacing: Pacing, notify: Callable[[str], None]) -> None:
        """Refuses a plan that is sure to fail, before any request."""
        self._plan = plan
        self._notify = notify
        self._web = Web(pacing)
        self._service = Service(plan) if plan.queries else None
        self._first_steps = []
        for number, source in enumerate(plan.sources, start=1):
            if is_address := _SCHEME.match(source):
                check_named(source, f"Source {number}")
            self._first_steps.append(Step("address" if is_address else "file", source))
        if self._service:
            self._first_steps += map(self._service.first_step, plan.queries)
            self._web.named.add(self._service.server)

    def run(self, store: Store, *, is_resumed: bool, on_step: Callable[[], None]) -> int:
        """Gives the number of steps that are left for a later run."""
        with store.database:
            for step in () if is_resumed else self._first_steps:
                store.add_step(step)
        for kind, message in store.messages():
            self._notify(f"{kind}: {message}")
        self._web.named.update(filter(None, map(server_of, store.named_addresses())))
        left = 0
        with closing(self._web):
            for number, step in store.waiting():
                try:
                    with store.database:
                        self._do(step, store)
                        store.finish(number)
                except LaterError as error:
                    left += 1
                    self._notify(f"unfinished: {_name(step)}: {error}")
                on_step()
        return left

    def _do(self, step: Step, store: Store) -> None:
        try:
            if step.kind == "file":
                self._read_file(step.target, store)
                return
            harvest = self._fetch(step)
        except LaterError:
            raise
        except InputError as error:
            name, message = _name(step), str(error)
            message = (
                message if step.kind == "file" or message.startswith(name) else f"{name}: {message}"
            )
            self._tell(store, "error" if step.kind == "file" else "rejected", message)
            return
        for article in harvest.articles:
            self._keep(article, step, store)
        for next_step in harvest.next_steps:
            store.add_step(next_step)
        for message in harvest.shortfalls:
            self._tell(store, "cut short", message)
        for message in harvest.rejections:
            self._tell(store, "rejected", message)

    def _read_file(self, path: str, store: Store) -> None:
        entries = read_saved_news(
            path, lambda note: self._notify(f"note: {note}"), date_order=self._plan.date_order
        )
        for entry in entries:
            if isinstance(entry, Article):
                self._keep(entry, Step("file", path), store)
            elif isinstance(entry, Address):
                try:
                    self._web.named.add(check_named(entry.url, entry.place))
                    store.add_step(Step("address", entry.url))
                except InputError as error:
                    self._tell(store, "rejected", str(error))
            else:
                kind = "cut short" if isinstance(entry, Shortfall) else "rejected"
                self._tell(store, kind, entry.message)

    def _fetch(self, step: Step) -> Harvest:
        if self._service and step.kind in ("gdelt", "newsapi"):
            return self._service.ask(self._web, step)
        reply = self._web.page(step.target)
        if step.kind != "full-text" and is_feed(reply.body):
            return self._feed(step, reply)
        if step.kind == "older-entries":
            raise InputError("is named as a feed's next page, but is no feed.")
        return Harvest([_page(step.target, reply)])

    def _feed(self, step: Step, reply: Reply) -> Harvest:
        name, limit, harvest = step.target, self._plan.limit, Harvest()
        kind = reply.headers.get("Content-Type", "")
        feed = read_feed(reply.body, name, url=reply.url, content_type=kind)
        harvest.take(feed.articles, name, room=limit - step.seen)
        seen = step.seen + len(feed.articles)
        if feed.is_malformed:
            harvest.shortfalls.append(f"{name}: is not well-formed XML, so entries may be missing.")
        since = self._plan.since.isoformat() if self._plan.since else ""
        is_wanted = any(a and (a.date or since) >= since for a in feed.articles)
        if seen > limit or (seen == limit and feed.next_page):
            harvest.stopped_at(limit, name)
        elif feed.next_page and is_wanted:
            harvest.next_steps.append(
                replace(step, kind="older-entries", target=feed.next_page, seen=seen)
            )
        return harvest

    def _keep(self, article: Article, step: Step, store: Store) -> None:
        if article.is_withdrawn:
            store.count("withdrawn")
        elif not step.article and not self._plan.is_in_period(article):
            store.count("outside")
        else:
            query = step.target if step.kind in ("gdelt", "newsapi") else None
            name = store.add_article(article, query, known_as=step.article)
            is_fetched = step.article or article.url == step.target
            is_partial = article.extent is not Extent.FULL and not is_fetched
            if self._plan.full_text and article.url and is_partial:
                store.add_step(Step("full-text", article.url, article=name))

    def _tell(self, store: Store, kind: str, message: str) -> None:
        store.add_message(kind, message)
        self._notify(f"{kind}: {message}")


def _name(step: Step) -> str:
    return f"'{step.target}'" if step.kind in ("gdelt", "newsapi") else step.target


def _page(name: str, reply: Reply) -> Article:
    kind = reply.headers.get("Content-Type", "").lower()
    declared = _CHARSET.search(kind)
    charset = declared[1] if declared and declared[1] not in _IDLE_CHARSETS else None
    encoding = charset if charset and is_encoding(charset) else None
    source = Source(io.BytesIO(reply.body), name, None)
    if (kind and "html" not in kind) or is_binary(preview(source, encoding)):
        raise InputError("is neither a web page nor a feed. Save it, and give the file.")
    return read_page(source, url=reply.url, encoding=encoding)
