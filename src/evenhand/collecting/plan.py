"""What a collection is asked for, and the steps in which it is done."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Literal

from evenhand.formats.news_articles import Article
from evenhand.text.dates import DateOrder

Kind = Literal["file", "address", "older-entries", "full-text", "gdelt", "newsapi"]


@dataclass(frozen=True, kw_only=True)
class Plan:
    # Addresses and saved files.
    sources: tuple[str, ...] = ()
    queries: tuple[str, ...] = ()
    service: Literal["gdelt", "newsapi"] | None = None
    service_url: str | None = None
    since: date | None = None
    until: date | None = None
    date_order: DateOrder | None = None
    # The most results of one query or feed.
    limit: int
    full_text: bool = False

    @property
    def key(self) -> str:
        asked = asdict(self)
        if self.date_order is None:
            del asked["date_order"]  # Progress files from before the option still resume.
        return hashlib.sha256(json.dumps(asked, default=str).encode()).hexdigest()

    def is_in_period(self, article: Article) -> bool:
        """An article with no date is kept."""
        day = article.date and date.fromisoformat(article.date[:10])
        return not day or (self.since or date.min) <= day <= (self.until or date.max)


@dataclass(frozen=True, slots=True)
class Step:
    """One request or one file. It is kept in the progress file, so it holds no key."""

    kind: Kind
    # A path, an address or a query.
    target: str
    # How many results the earlier pages gave.
    seen: int = 0
    page: int = 1
    # The period that is still to be searched, in ISO 8601.
    start: str | None = None
    end: str | None = None
    # For a full text, the article that it belongs to.
    article: str | None = None


@dataclass
class Harvest:
    """What a step gave."""

    articles: list[Article] = field(default_factory=list)
    next_steps: list[Step] = field(default_factory=list)
    # Signs that results were cut short.
    shortfalls: list[str] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)

    def take(self, articles: list[Article | None], name: str, *, room: int) -> None:
        taken = articles[:room]
        self.articles += filter(None, taken)
        if wordless := taken.count(None):
            self.rejections.append(f"{name}: {wordless:,} of its results have no title or text.")

    def stopped_at(self, limit: int, name: str) -> None:
        self.shortfalls.append(f"{name}: stopped at {limit:,} results. Raise --limit for more.")
