"""Reads the public labelled sets from a data folder."""

import gzip
import html
import json
import re
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.training.example import Example, Mark, Split, split_of

Row = dict[str, Any]

_TEST_SETS = ("babe/test", "basil/sentences", "newsmtsc/test", "sbic/test", "hatecheck/test")


def text_key(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def _occurrences(text: str, phrase: str, share: float) -> list[Mark]:
    pattern = rf"(?<!\w){re.escape(phrase.strip())}(?!\w)"
    found = re.finditer(pattern, text, re.IGNORECASE) if phrase.strip() else ()
    return [Mark(match.start(), match.end(), share) for match in found]


class PublicData:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def rows(self, name: str) -> list[Row]:
        path = self.folder / f"{name}.jsonl.gz"
        try:
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                return [json.loads(line) for line in lines]
        except (OSError, EOFError, ValueError) as error:
            raise InputError(
                f"{path}: cannot be read ({error}). docs/training.md lists what --data must hold."
            ) from error

    @cached_property
    def test_keys(self) -> set[str]:
        return {text_key(row["text"]) for name in _TEST_SETS for row in self.rows(name)}

    def unseen(self, examples: list[Example]) -> list[Example]:
        """Drops what also stands in a test set, since the sets share sources."""
        return [e for e in examples if e.tokens and text_key(e.text) not in self.test_keys]

    def wnc(self, split: Split, *, most_words: int | None = None) -> list[Example]:
        """Edited sentences. Large edits say little about any one word, so they can be left out."""
        examples = []
        for row in self.rows(f"wnc/{split}"):
            edited = sum(len(span["text"].split()) for span in row["spans"])
            if most_words is None or 0 < edited <= most_words:
                marks = [Mark(span["start"], span["end"]) for span in row["spans"]]
                examples.append(Example(row["biased"], marks, completeness=0.0))
        return examples

    def babe(self, split: Split) -> list[Example]:
        if split == "test":
            return [
                Example(row["text"], labels={"bias": float(row["label"] == "biased")})
                for row in self.rows("babe/test")
            ]
        votes = defaultdict(list)
        for row in self.rows("babe/sg1_annotations") + self.rows("babe/sg2_annotations"):
            if row["label"] in ("biased", "non-biased"):
                votes[row["id"]].append(row)
        rows = [row for row in self.rows("babe/train") if split_of(row["id"]) == split]
        return self.unseen([self._babe_example(row, votes[row["id"]]) for row in rows])

    @staticmethod
    def _babe_example(row: Row, votes: list[Row]) -> Example:
        text, label = row["text"], float(row["label"] == "biased")
        marks = [mark for word in row["biased_words"] for mark in _occurrences(text, word, 0.9)]
        if votes:
            # The released label keeps the larger say, so rounding gives it back.
            label = 0.6 * label + 0.4 * sum(v["label"] == "biased" for v in votes) / len(votes)
            counts = Counter(word.lower() for vote in votes for word in vote["biased_words"])
            for word, count in counts.items():
                marks += _occurrences(text, word, min(0.9, 1.5 * count / len(votes)))
        return Example(text, marks, completeness=0.3, labels={"bias": label})

    def anno_lexical(self, count: int) -> list[Example]:
        rows = sorted(self.rows("anno-lexical/train"), key=lambda row: text_key(row["text"])[::-1])
        chosen = rows[:: max(1, len(rows) // count)]
        return self.unseen(
            [Example(r["text"], labels={"llm_bias": float(r["label"] == "biased")}) for r in chosen]
        )

    def newsmtsc(self, split: Split) -> list[Example]:
        mentions = defaultdict(list)
        for row in self.rows(f"newsmtsc/{split}"):
            mentions[row["text"]].append((row["start"], row["end"], row["sentiment"]))
        examples = [Example(text, mentions=found) for text, found in mentions.items()]
        return self.unseen(examples) if split == "train" else examples

    def sbic_rows(self, split: Split) -> list[Row]:
        """The copy has no train split, so its dev split is divided."""
        if split == "test":
            return self.rows("sbic/test")
        return [row for row in self.rows("sbic/dev") if split_of(row["id"]) == split]

    def sbic(self, split: Split) -> list[Example]:
        examples = [
            Example(
                html.unescape(row["text"]),
                labels={"stereotype": float(bool(row["implied_statements"]))},
            )
            for row in self.sbic_rows(split)
        ]
        return examples if split == "test" else self.unseen(examples)

    def implicit_hate(self, count: int) -> list[Example]:
        """Only posts with an implied statement, since its `not_hate` posts often stereotype too."""
        rows = [
            row
            for row in self.rows("implicit-hate/all")
            if row["implications"] and row["implicit_class"] in ("stereotypical", "inferiority")
        ]
        return self.unseen([Example(r["text"], labels={"stereotype": 1.0}) for r in rows[:count]])
