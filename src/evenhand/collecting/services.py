"""Asks GDELT's DOC 2.0 API and NewsAPI for one page of a search, newest first."""

import json
import os
import re
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from typing import Any
from urllib.parse import urlencode

from evenhand.collecting.addresses import check_named, is_loopback
from evenhand.collecting.plan import Harvest, Plan, Step
from evenhand.collecting.web import LaterError, Reply, Web
from evenhand.errors import InputError, SettingsError
from evenhand.formats.news_articles import Article, article_of
from evenhand.formats.news_exports import GDELT_PAGE
from evenhand.inference.chat_errors import quotable

ADDRESSES = {
    "gdelt": "https://api.gdeltproject.org/api/v2/doc/doc",
    "newsapi": "https://newsapi.org/v2/everything",
}
KEY_VARIABLE = "EVENHAND_NEWSAPI_KEY"
GDELT_GAP = 5.0
GDELT_PERIOD = timedelta(days=90)
NEWSAPI_PAGE = 100

_SECOND = timedelta(seconds=1)
# GDELT refuses a period much shorter than this.
_SHORTEST_PERIOD = timedelta(hours=1)
_GDELT_BUSY = b"limit requests"
# GDELT leaves the backslashes of a title unescaped.
_BACKSLASH = re.compile(r'\\(["\\/bfnrt]|u[0-9a-fA-F]{4})?')


class Service:
    def __init__(self, plan: Plan) -> None:
        """Refuses what is sure to fail, before any request."""
        if plan.service is None:
            raise SettingsError("A query needs a service. Add --service gdelt or newsapi.")
        self._plan, self._name = plan, plan.service
        self._url = plan.service_url or ADDRESSES[plan.service]
        self.server = check_named(self._url, "--service-url")
        if "?" in self._url:
            raise SettingsError("--service-url has a query in it. Give what stands before the '?'.")
        self._key = self._read_key() if plan.service == "newsapi" else None
        # After an answer that every other query would get too.
        self._refusal: str | None = None

    def first_step(self, query: str) -> Step:
        """The period is fixed here, so that later pages and later runs search the same one."""
        plan, now = self._plan, datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        end = min(datetime.combine(plan.until, time(23, 59, 59)), now) if plan.until else now
        start = datetime.combine(plan.since, time()) if plan.since else None
        if self._name == "gdelt":
            start = start or end - min(GDELT_PERIOD, end - datetime.min)
        return Step(
            self._name, query, start=start.isoformat() if start else None, end=end.isoformat()
        )

    def ask(self, web: Web, step: Step) -> Harvest:
        if self._refusal:
            raise LaterError(self._refusal)
        return self._gdelt(web, step) if self._name == "gdelt" else self._newsapi(web, step)

    def _read_key(self) -> str:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise SettingsError(f"NewsAPI needs a key. Set {KEY_VARIABLE} to the key alone.")
        if not self._url.lower().startswith("https:") and not is_loopback(self.server[0]):
            raise SettingsError("--service-url would send the key in the clear. Use https://.")
        return key

    def _gdelt(self, web: Web, step: Step) -> Harvest:
        """GDELT has no pages, so each request ends where the last one's oldest result stands."""
        start, end = (datetime.fromisoformat(moment or "") for moment in (step.start, step.end))
        language = "" if "sourcelang:" in step.target.lower() else " sourcelang:english"
        query = {
            "query": step.target + language,
            "mode": "artlist",
            "format": "json",
            "sort": "datedesc",
            "maxrecords": GDELT_PAGE,
            "startdatetime": f"{min(start, end - _SHORTEST_PERIOD):%Y%m%d%H%M%S}",
            "enddatetime": f"{end:%Y%m%d%H%M%S}",
        }
        web.pacing.keep_gap(self.server, GDELT_GAP)
        reply = web.get(f"{self._url}?{urlencode(query)}", is_busy=_is_gdelt_busy)
        answer = _decoded(reply)
        if reply.status != 200 or answer is None:
            # It explains a bad query in plain words, with the status 200.
            said = quotable(reply.body.decode(errors="replace"), None)
            raise InputError(f"GDELT answered {reply.status} ({said}). Correct the query.")
        articles, harvest, name = _articles(answer), Harvest(), f"'{step.target}'"
        room = self._plan.limit - step.seen
        harvest.take(articles, name, room=room)
        if len(articles) < GDELT_PAGE and len(articles) <= room:
            return harvest
        times = [_moment(article.date) for article in articles if article and article.date]
        oldest = min(times, default=end)
        # Those of the oldest moment come again, with any that did not fit.
        later, next_end = sum(moment > oldest for moment in times), oldest + _SECOND
        if len(articles) > room:
            harvest.stopped_at(self._plan.limit, name)
        elif not times or oldest > end:
            harvest.shortfalls.append(
                f"{name}: GDELT gave {GDELT_PAGE} results, and no older ones."
            )
        else:
            if next_end >= end or not later:
                harvest.shortfalls.append(
                    f"{name}: GDELT has over {GDELT_PAGE} results at {oldest:%Y-%m-%d %H:%M}, and "
                    "gives no more of them. Narrow the query."
                )
                later, next_end = len(articles), oldest - _SECOND
            if next_end > start:
                step = replace(step, seen=step.seen + later, end=next_end.isoformat())
                harvest.next_steps.append(step)
        return harvest

    def _newsapi(self, web: Web, step: Step) -> Harvest:
        query = {"q": step.target, "language": "en", "sortBy": "publishedAt", "to": step.end}
        query |= {"pageSize": str(NEWSAPI_PAGE), "page": str(step.page)}
        query |= {"from": step.start} if step.start else {}
        reply = web.get(f"{self._url}?{urlencode(query)}", headers={"X-Api-Key": self._key or ""})
        answer, harvest, name = _decoded(reply) or {}, Harvest(), f"'{step.target}'"
        if answer.get("code") == "maximumResultsReached":
            harvest.shortfalls.append(
                f"{name}: NewsAPI stopped at {step.seen:,} results, the most for your plan. "
                "Search shorter periods, with --since and --until."
            )
            return harvest
        if reply.status != 200 or answer.get("status") != "ok":
            raise self._newsapi_error(reply, answer)
        articles, total = _articles(answer), answer.get("totalResults")
        harvest.take(articles, name, room=self._plan.limit - step.seen)
        seen = step.seen + len(articles)
        total = total if isinstance(total, int) else seen
        if seen >= self._plan.limit < total:
            harvest.stopped_at(self._plan.limit, name)
        elif articles and step.page * NEWSAPI_PAGE < total:
            harvest.next_steps.append(replace(step, seen=seen, page=step.page + 1))
        elif seen < total:
            harvest.shortfalls.append(f"{name}: NewsAPI gave {seen:,} of its {total:,} results.")
        return harvest

    def _newsapi_error(self, reply: Reply, answer: dict[str, Any]) -> InputError:
        code = quotable(str(answer.get("code", "no code")), self._key)
        answered = f"NewsAPI answered {reply.status} ({code})."
        if reply.status in (401, 403) or code.startswith("apiKey"):
            self._refusal = f"{answered} Check {KEY_VARIABLE}, and its quota."
            return LaterError(self._refusal)
        said = quotable(str(answer.get("message", "Check --service-url.")), self._key)
        return InputError(f"{answered} {said}")


def _is_gdelt_busy(reply: Reply) -> bool:
    return reply.is_busy or (_GDELT_BUSY in reply.body[:200] and _decoded(reply) is None)


def _decoded(reply: Reply) -> dict[str, Any] | None:
    text = reply.body.decode("utf-8-sig", "replace")
    mended = _BACKSLASH.sub(lambda escape: escape[0] if escape[1] else r"\\", text)
    try:
        value = json.loads(mended, strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _articles(answer: dict[str, Any]) -> list[Article | None]:
    records = answer.get("articles")
    records = records if isinstance(records, list) else []
    return [article_of(record) if isinstance(record, dict) else None for record in records]


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text.removesuffix("Z"))
