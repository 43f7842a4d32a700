"""Measures the generator on SBIC, beside always giving the commonest answer."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from evenhand.inference.generator import RATINGS, Generator
from evenhand.inference.models import GENERATOR
from evenhand.inference.store import ModelStore
from evenhand.inference.workers import map_in_order
from evenhand.training.evaluation.figures import f1
from evenhand.training.example import Split
from evenhand.training.generator_data import Pair, post_text, sbic_pairs
from evenhand.training.public_data import PublicData, Row

_FIELDS = {"group": "groups", "statement": "implied_statements"}


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def bleu_2(answer: str, reference: str) -> float:
    """Unsmoothed. An answer of one word, such as "women", is scored on that word alone."""
    given, wanted = _words(answer), _words(reference)
    if not given:
        return 0.0
    precisions = [(Counter(given) & Counter(wanted)).total() / len(given)]
    if len(given) > 1:
        shared = Counter(pairwise(given)) & Counter(pairwise(wanted))
        precisions.append(shared.total() / (len(given) - 1))
    brevity = math.exp(min(0, 1 - len(wanted) / len(given)))
    return brevity * math.pow(math.prod(precisions), 1 / len(precisions))


def rouge_l(answer: str, reference: str) -> float:
    """The F1 of the longest common subsequence of words."""
    given, wanted = _words(answer), _words(reference)
    longest = [0] * (len(wanted) + 1)
    for word in given:
        before = longest.copy()
        for at, other in enumerate(wanted):
            longest[at + 1] = before[at] + 1 if word == other else max(before[at + 1], longest[at])
    return 2 * longest[-1] / max(1, len(given) + len(wanted))


def _overlaps(answers: Sequence[Pair], rows: Sequence[Row], suffix: str) -> dict[str, float]:
    figures = {}
    for at, (field, column) in enumerate(_FIELDS.items()):
        for name, measure in (("BLEU-2", bleu_2), ("ROUGE-L", rouge_l)):
            best = [
                max((measure(answer[at], reference) for reference in row[column]), default=0.0)
                for answer, row in zip(answers, rows, strict=True)
            ]
            figures[f"{field} {name}{suffix}"] = sum(best) / len(best)
    return figures


def _commonest(data: PublicData) -> Pair:
    pairs = [pair for found in sbic_pairs(data, "train").values() for pair in found]
    group, statement = (Counter(part).most_common(1)[0][0] for part in zip(*pairs, strict=True))
    return group, statement


def evaluate_generation(
    data: PublicData, store: ModelStore, *, split: Split = "test"
) -> dict[str, float]:
    """Scores the first answer to each post that has a statement, against its best reference."""
    generator = Generator(store.fetch(GENERATOR))

    def answer(row: Row) -> tuple[dict[str, float], Pair]:
        sentence = generator.read(post_text(row["text"]))
        found = generator.implications(sentence) if row["implied_statements"] else []
        first = (found[0].group, found[0].statement) if found else ("", "")
        return generator.ratings(sentence), first

    rows = data.sbic_rows(split)
    results = list(zip(rows, map_in_order(answer, rows), strict=True))
    stated = [row for row in rows if row["implied_statements"]]
    answers = [first for row, (_, first) in results if row["implied_statements"]]
    figures = _overlaps(answers, stated, "")
    figures |= _overlaps([_commonest(data)] * len(stated), stated, ", commonest answer")
    for name in RATINGS:
        scores = [(row[name], rated[name]) for row, (rated, _) in results if row[name] is not None]
        verdicts = np.array(scores) >= 0.5
        figures[f"{name} F1"] = f1(verdicts)
        verdicts[:, 1] = True
        figures[f"{name} F1, always yes"] = f1(verdicts)
    return {name: round(value, 3) for name, value in figures.items()}
