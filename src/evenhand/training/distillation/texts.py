"""The sentences that the student reads. They need no labels, since the teacher gives those."""

import html
import re
from collections.abc import Iterable, Iterator

from evenhand.text.sentences import split_sentences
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


def _taught(data: PublicData) -> Iterator[str]:
    """What the teacher was trained on, where its answers are best."""
    examples = data.babe("train") + labelled_news(data, "train") + data.newsmtsc("train")
    examples += written_wording("train") + stereotype_contrasts("train")
    yield from (example.text for example in examples)
    yield from (html.unescape(row["text"]) for row in data.sbic_rows("train"))
    yield from (row["text"] for row in data.rows("ud-ewt/train"))


def _others(data: PublicData) -> Iterator[str]:
    articles = data.rows("allsides/train")
    yield from (row["title"] for row in articles)
    yield from (row["biased"] for row in data.rows("wnc/train"))
    yield from (row["text"] for row in data.rows("anno-lexical/train"))
    for row in articles:
        yield from (sentence.text for sentence in split_sentences(row["content"]))


def student_texts(data: PublicData, most: int = 540_000) -> list[str]:
    """Distinct sentences from training splits. The teacher's own stand three times."""
    held_out, seen = _held_out_ends(data), set()

    def fresh(texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            key = _key(text)
            if key and key not in seen and held_out.isdisjoint((key[:_END], key[-_END:])):
                seen.add(key)
                yield " ".join(text.split())

    taught = list(fresh(_taught(data)))
    return taught * 3 + [text for text, _ in zip(fresh(_others(data)), range(most), strict=False)]
