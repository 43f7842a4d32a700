"""A collection's steps and articles, in its progress file. A step is saved whole or not at all."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from typing import Any

import msgspec

from evenhand.collecting.addresses import identity_of
from evenhand.collecting.plan import Step
from evenhand.collecting.titles import Titles, squeezed
from evenhand.formats.news_articles import Article, Extent

COLUMNS = ("id", *(field.name for field in fields(Article)), "query")

_TABLES = """
CREATE TABLE IF NOT EXISTS steps (step TEXT UNIQUE, identity TEXT UNIQUE, is_done INTEGER);
CREATE TABLE IF NOT EXISTS articles (id TEXT UNIQUE, article TEXT, queries TEXT);
CREATE TABLE IF NOT EXISTS messages (kind TEXT, message TEXT);
CREATE TABLE IF NOT EXISTS counts (name TEXT PRIMARY KEY, count INTEGER);
"""
_ORDER = list(Extent)


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.executescript(_TABLES)
        self._verify()

    def _verify(self) -> None:
        """SQLite keeps no checksums, so all that an earlier run left is read before it is used."""
        shapes: dict[str, Any] = {
            "SELECT step FROM steps": Step,
            "SELECT article FROM articles": Article,
            "SELECT queries FROM articles": list[str],
            "SELECT message FROM messages": str,
            "SELECT json_array(name, count) FROM counts": tuple[str, int],
        }
        try:
            for query, shape in shapes.items():
                for (saved,) in self.database.execute(query):
                    msgspec.convert(values := json.loads(saved), shape)
                    if isinstance(values, dict):
                        shape(**values)
        except (ValueError, TypeError) as error:
            raise sqlite3.DatabaseError from error

    def add_step(self, step: Step) -> None:
        """An address is fetched once, so a feed whose pages form a ring ends."""
        text = json.dumps(asdict(step))
        identity = json.dumps(step.target) if step.kind in ("address", "older-entries") else text
        self.database.execute("INSERT OR IGNORE INTO steps VALUES (?, ?, 0)", (text, identity))

    def waiting(self) -> Iterator[tuple[int, Step]]:
        """Each step that is not done, once, with those that are added meanwhile."""
        query = "SELECT rowid, step FROM steps WHERE rowid > ? AND NOT is_done ORDER BY rowid"
        number = 0
        while row := self.database.execute(f"{query} LIMIT 1", (number,)).fetchone():
            number = row[0]
            yield number, Step(**json.loads(row[1]))

    def finish(self, number: int) -> None:
        self.database.execute("UPDATE steps SET is_done = 1 WHERE rowid = ?", (number,))

    def named_addresses(self) -> Iterator[str]:
        steps = (json.loads(step) for (step,) in self.database.execute("SELECT step FROM steps"))
        return (step["target"] for step in steps if step["kind"] == "address")

    def add_article(self, article: Article, query: str | None, *, known_as: str | None) -> str:
        """Joins it to any earlier copy, and gives its id."""
        words = f"{article.outlet} {article.title} {article.text}"
        name = known_as or _short_hash(identity_of(article.url) if article.url else words)
        queries = {query} if query else set()
        if earlier := self._find(name):
            # A search's pages overlap, which is no duplicate of the user's making.
            if not known_as and not (query and query in earlier[1]):
                self.count("duplicates")
            article, queries = _joined(earlier[0], article), queries | earlier[1]
        self.database.execute(
            "INSERT INTO articles VALUES (?1, ?2, ?3) "
            "ON CONFLICT (id) DO UPDATE SET article = ?2, queries = ?3",
            (name, json.dumps(asdict(article)), json.dumps(sorted(queries))),
        )
        return name

    def count(self, name: str) -> None:
        self.database.execute(
            "INSERT INTO counts VALUES (?, 1) ON CONFLICT (name) DO UPDATE SET count = count + 1",
            (name,),
        )

    def counts(self) -> Counter[str]:
        return Counter(dict(self.database.execute("SELECT name, count FROM counts")))

    def add_message(self, kind: str, message: str) -> None:
        self.database.execute("INSERT INTO messages VALUES (?, ?)", (kind, json.dumps(message)))

    def messages(self) -> list[tuple[str, str]]:
        rows = self.database.execute("SELECT kind, message FROM messages ORDER BY rowid")
        return [(kind, json.loads(message)) for kind, message in rows]

    @property
    def is_empty(self) -> bool:
        return self.database.execute("SELECT 1 FROM articles LIMIT 1").fetchone() is None

    def rows(self, counts: Counter[str]) -> Iterator[dict[str, Any]]:
        """In the order of finding. One site's copies of one day's headline are joined."""
        titles = Titles(article for _, article in self._all())
        copies: dict[str, list[str]] = {}
        for name, article in self._all():
            title, day = squeezed(titles.clean(article)), (article.date or "")[:10]
            is_comparable = title and day and article.domain
            story = _short_hash(f"{article.domain} {day} {title}") if is_comparable else name
            copies.setdefault(story, []).append(name)
        for names in copies.values():
            (article, queries), *others = filter(None, map(self._find, names))
            for other, other_queries in others:
                article, queries = _joined(article, other), queries | other_queries
            title = titles.clean(article)
            counts.update({"duplicates": len(others), "suffixes": int(title != article.title)})
            counts.update({"articles": 1, article.extent: 1, "undated": int(not article.date)})
            article = replace(article, title=title, outlet=article.outlet or article.domain)
            yield {"id": names[0], **asdict(article), "query": "; ".join(sorted(queries)) or None}

    def _all(self) -> Iterator[tuple[str, Article]]:
        rows = self.database.execute("SELECT id, article FROM articles ORDER BY rowid")
        return ((name, _article(article)) for name, article in rows)

    def _find(self, name: str) -> tuple[Article, set[str]] | None:
        query = "SELECT article, queries FROM articles WHERE id = ?"
        row = self.database.execute(query, (name,)).fetchone()
        return (_article(row[0]), set(json.loads(row[1]))) if row else None


def _article(saved: str) -> Article:
    values = json.loads(saved)
    return Article(**values | {"extent": Extent(values["extent"])})


def _joined(first: Article, second: Article) -> Article:
    """The first, with its gaps filled, and with the fuller of the two texts."""
    filled = {name: value or getattr(second, name) for name, value in asdict(first).items()}
    fuller = max(first, second, key=lambda article: _ORDER.index(article.extent))
    return replace(Article(**filled), text=fuller.text, extent=fuller.extent)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
