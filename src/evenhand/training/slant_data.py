"""AllSides articles, grouped by the outlet that published them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evenhand.slant.cleaning import CleanSentence, clean_sentences
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.training.public_data import PublicData

FOLDS = 6
OPENING_WORDS = 100

# One outlet's pages put a politician's full name and three headlines after each mention.
_HOVER_CARD = re.compile(
    r"(?<=[a-z]) (?:[A-Z(][\w.'()-]* ){1,3}[A-Z]\w*[a-z][A-Z'‘\d].{20,420}? MORE"
)


@dataclass(frozen=True)
class Article:
    title: str
    body: str
    label: str
    # The site, since a columnist is listed as a source apart from the paper.
    outlet: str

    @property
    def text(self) -> str:
        return f"{self.title}\n\n{self.body}"

    @property
    def opening(self) -> str:
        """The title with the first hundred words."""
        words = re.match(rf"(?:\s*\S+){{0,{OPENING_WORDS}}}", self.body)
        return f"{self.title}\n\n{words[0] if words else ''}"


def sentences_of(text: str) -> list[CleanSentence]:
    return clean_sentences(Passage(Document(text)))


def _outlet(url: str) -> str:
    return ".".join((urlsplit(url).hostname or "").removesuffix(".uk").split(".")[-2:])


def articles(data: PublicData, split: str, *, most: int | None = None) -> list[Article]:
    """In a fixed shuffled order, with no more than `most` from one outlet."""
    kept = []
    counts: Counter[str] = Counter()
    for row in sorted(data.rows(f"allsides/{split}"), key=lambda r: crc32(str(r["id"]).encode())):
        counts[outlet := _outlet(row["url"])] += 1
        if most is None or counts[outlet] <= most:
            body = row["content"]
            if split == "train" and " MORE" in body:
                body = _HOVER_CARD.sub("", body)
            kept.append(Article(row["title"], body, row["label"], outlet))
    return kept


def folds_of(found: Sequence[Article]) -> NDArray[np.int64]:
    """Each article's fold. An outlet stays whole, and each leaning's outlets are dealt evenly."""
    sizes: Counter[tuple[str, int]] = Counter()
    fold: dict[str, int] = {}
    for (outlet, label), count in Counter((a.outlet, a.label) for a in found).most_common():
        if outlet not in fold:
            fold[outlet] = min(range(FOLDS), key=lambda number: sizes[label, number])
        sizes[label, fold[outlet]] += count
    return np.array([fold[article.outlet] for article in found])


def balanced_weights(found: Sequence[Article], *, ample: int = 100) -> NDArray[np.float64]:
    """The leanings weigh the same, and no outlet weighs more than `ample` articles."""
    sizes = Counter(article.outlet for article in found)
    weights = np.array([min(1.0, ample / sizes[article.outlet]) for article in found])
    labels = np.array([article.label for article in found])
    for label in np.unique(labels):
        weights[labels == label] /= weights[labels == label].sum()
    weights /= weights.mean()
    return weights
