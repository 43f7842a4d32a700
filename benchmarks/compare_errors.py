"""How often `compare` finds a difference that is not there, and one that is.

evenhand check BASIL/articles.jsonl.gz --no-suggestions --format jsonl -o basil.jsonl
python benchmarks/compare_errors.py basil.jsonl [--more]

Any saved reports of whole articles will do. `--more` adds harder splits, which need the column
`story`, and takes twice as long.
"""

import argparse
import random
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from compare_pool import Plain, load, report_of, sentences_of

from evenhand.coverage import topics
from evenhand.coverage.differences import overall_differences
from evenhand.coverage.question import Question
from evenhand.coverage.records import Difference
from evenhand.coverage.reports import saved_report
from evenhand.coverage.table import Table
from evenhand.coverage.tally import Tally

SPLITS, PLANTED = 200, 100
# How alike the sentences of one document are: its share of loaded ones is Beta distributed.
CONCENTRATION = 9


def tallied(reports: Iterable[Plain], **options: str) -> tuple[Tally, Table]:
    tally = Tally(Question(by="side", **options))
    for report in reports:
        tally.add(saved_report(report))
    return tally, Table(tally, range(len(tally.groups)))


def show(name: str, run: Callable[[np.random.Generator], Sequence[Difference]]) -> None:
    runs = [run(np.random.default_rng(seed)) for seed in range(SPLITS)]
    false = np.mean([any(difference.significant for difference in found) for found in runs])
    ends = [(d.low, d.high) for found in runs for d in found if d.measure == "loaded-words"]
    covered = np.mean([low <= 0 <= high for low, high in ends])
    print(f"| {name} | {false:.3f} | {covered:.3f} |", flush=True)


def splits(reports: list[Plain], *, more: bool) -> None:
    print("| Random split | Any significant | Loaded words' interval holds 0 |\n|---|--:|--:|")
    alike = [report | {"metadata": report["metadata"] | {"side": "all"}} for report in reports]
    tally, table = tallied(alike, **({"pair_by": "story"} if more else {}))
    count = len(tally.ids)

    def split(first: int, second: int) -> Callable[[np.random.Generator], Sequence[Difference]]:
        def run(generator: np.random.Generator) -> Sequence[Difference]:
            rows = generator.permutation(count)
            table.rows = {"a": rows[:first], "b": rows[first : first + second]}
            return overall_differences(table)

        return run

    show(f"{count // 2} against {count - count // 2}", split(count // 2, count - count // 2))
    if not more:
        return
    show(f"15 against {count - 15}", split(15, count - 15))
    show("10 against 10", split(10, 10))
    stories = np.unique(tally.topics, return_inverse=True)[1]

    def within(generator: np.random.Generator) -> Sequence[Difference]:
        is_first = generator.random(count) < 0.5
        table.rows = {"a": np.flatnonzero(is_first), "b": np.flatnonzero(~is_first)}
        (contrast,) = table.contrasts()
        shared = topics.topics_by_column(contrast, tally.topics)
        return topics.within_topics(table, contrast, shared, is_clustered=False)

    def whole(generator: np.random.Generator) -> Sequence[Difference]:
        is_first = (generator.random(count) < 0.5)[stories]
        table.rows = {"a": np.flatnonzero(is_first), "b": np.flatnonzero(~is_first)}
        return overall_differences(table)

    show("Halves, within stories", within)
    show("Whole stories, without `--cluster`", whole)
    table.cluster_of = stories
    show("Whole stories, with `--cluster story`", whole)


def planted(reports: list[Plain], gap: float) -> None:
    pool = sentences_of(reports)
    plain, loaded = ([s for s in pool if s["is_loaded"] == kind] for kind in (False, True))
    base, found = len(loaded) / len(pool), 0
    for seed in range(PLANTED):
        draw, made = random.Random(seed), []
        for side, share in (("a", base + gap), ("b", base)):
            for number in range(200):
                own = draw.betavariate(CONCENTRATION * share, CONCENTRATION * (1 - share))
                ten = [draw.choice(loaded if draw.random() < own else plain) for _ in range(10)]
                made.append(report_of(ten, draw.choice(reports), f"{side}{number}", {"side": side}))
        differences = overall_differences(tallied(made)[1])
        (one,) = (d for d in differences if d.measure == "loaded-sentences")
        found += one.significant and one.estimate > 0
    print(f"| {100 * gap:.0f} points over {base:.0%} | {found / PLANTED} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports")
    parser.add_argument("--more", action="store_true")
    arguments = parser.parse_args()
    reports = load(arguments.reports)
    splits(reports, more=arguments.more)
    print("\n| Planted gap | Found |\n|---|--:|")
    planted(reports, 0.15)


if __name__ == "__main__":
    main()
