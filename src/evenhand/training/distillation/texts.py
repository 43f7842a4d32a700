"""The sentences that the student reads. They need no labels, since the teacher gives those."""

import html
import random
import re
from collections.abc import Iterable, Iterator

from evenhand.text.sentences import split_sentences
from evenhand.training.example import Example
from evenhand.training.own_data import labelled_news, stereotype_contrasts, written_wording
from evenhand.training.public_data import PublicData

SOURCES = (
    *("allsides", "anno-lexical", "babe", "wnc", "newsmtsc", "sbic", "ud-ewt"),
    "the project's model-written sentences",
)
_TEST_SETS = (
    *("babe/test", "basil/sentences", "newsmtsc/test", "sbic/test", "hatecheck/test"),
    "ud-ewt/test",
)
_NOT_LETTERS = re.compile(r"\W+")
# The sets cut the same article into sentences differently, so a shared start or end is enough.
_END = 40


def _key(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())


def _held_out_ends(data: PublicData) -> set[str]:
    texts = [row["text"] for name in _TEST_SETS for row in data.rows(name)]
    texts += [row["biased"] for name in ("wnc/test", "wnc/dev") for row in data.rows(name)]
    texts += [example.text for example in data.babe("dev") + labelled_news(data, "dev")]
    return {end for key in map(_key, texts) for end in (key[:_END], key[-_END:])}


def _sources(data: PublicData) -> Iterator[tuple[Iterable[str], int]]:
    """Each source, and how many of its sentences are taken."""

    def texts(examples: Iterable[Example]) -> list[str]:
        return [example.text for example in examples]

    # The teacher was trained on these, and its answers are best there.
    yield texts(data.babe("train") + labelled_news(data, "train") + written_wording("train")), 9_000
    yield texts(data.newsmtsc("train")), 1_000
    yield texts(stereotype_contrasts("train")), 1_500
    yield (html.unescape(row["text"]) for row in data.sbic_rows("train")), 1_000
    yield (row["text"] for row in data.rows("ud-ewt/train")), 2_000
    yield (row["biased"] for row in data.rows("wnc/train")), 5_000
    yield (row["text"] for row in data.rows("anno-lexical/train")), 20_000
    articles = data.rows("allsides/train")
    yield (row["title"] for row in articles), 6_000
    yield (s.text for row in articles[::10] for s in split_sentences(row["content"])), 10_000


def student_texts(data: PublicData) -> list[str]:
    """Distinct sentences from training splits, in random order."""
    held_out, chance = _held_out_ends(data), random.Random(0)
    taken: dict[str, str] = {}
    for texts, most in _sources(data):
        fresh = [
            (key, " ".join(text.split()))
            for key, text in {_key(text): text for text in texts}.items()
            if key and key not in taken and held_out.isdisjoint((key[:_END], key[-_END:]))
        ]
        taken.update(chance.sample(fresh, min(most, len(fresh))))
    return chance.sample(list(taken.values()), len(taken))
