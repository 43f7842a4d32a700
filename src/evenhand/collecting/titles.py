"""Takes an outlet's name off its headlines, where it would give the outlet away to a reader."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from evenhand.formats.news_articles import Article

_MOST_ENDINGS = 5
_ENDING = re.compile(r"(.*\S) +(?:[-–—|•·»]|::) +(\S.{0,60})")
_FILLER = re.compile(r"^the|(?:online|news|com)+$")
# An ending that is not plainly the outlet's name must close this many of its headlines, and half.
_LEAST_REPEATS = 3


def squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


class Titles:
    """Learns from all the articles which endings their sites add."""

    def __init__(self, articles: Iterable[Article]) -> None:
        totals = Counter[str | None]()
        heads: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        for article in articles:
            totals[article.domain] += 1
            if parts := _ENDING.fullmatch(article.title):
                heads[article.domain, parts[2]].add(parts[1])
        self._usual = {
            (domain, ending)
            for (domain, ending), seen in heads.items()
            if domain and len(seen) >= max(_LEAST_REPEATS, totals[domain] / 2)
        }

    def clean(self, article: Article) -> str:
        title = article.title
        for _ in range(_MOST_ENDINGS):
            parts = _ENDING.fullmatch(title)
            if not parts or not (
                (article.domain, parts[2]) in self._usual or _names_outlet(parts[2], article)
            ):
                break
            title = parts[1]
        return title


def _names_outlet(ending: str, article: Article) -> bool:
    domain = article.domain or ""
    # A feed is often called "Outlet - Section".
    outlet = re.split(r" [-–—|>] |: ", article.outlet or "")
    names = {_core(name) for name in (*outlet, domain, *domain.split(".")[:-1])}
    return len(_core(ending)) > 1 and _core(ending) in names - {"co", "org"}


def _core(name: str) -> str:
    return _FILLER.sub("", squeezed(name))
