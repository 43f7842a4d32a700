"""Validation and pairing by meaning, measured against BASIL's own annotations and stories.

python benchmarks/compare_basil.py basil.jsonl BASIL/sentences.jsonl.gz

compare_errors.py says how to get basil.jsonl. BASIL's annotators stand in for a study's coders: a
sentence is loaded if they marked lexical bias in it outside a quotation.
"""

import gzip
import json
import random
import sys
from collections import defaultdict

import numpy as np
from compare_pool import Plain, load

from evenhand.checker.models import shared_models
from evenhand.coverage.meaning import embed_leads, topics_by_meaning
from evenhand.coverage.question import SAMPLE_SIZE, Question
from evenhand.coverage.reports import saved_report
from evenhand.coverage.sampling import CodedLine, Coding, Sampler
from evenhand.coverage.table import Contrast, Table
from evenhand.coverage.tally import Tally
from evenhand.coverage.validation import validate
from evenhand.render.comparison.wording import interval, rate

SAMPLES = 200


def tallied(reports: list[Plain], sampler: Sampler | None = None) -> tuple[Tally, Table]:
    tally = Tally(Question(by="source", pair_by_meaning=True), sampler)
    for report in reports:
        tally.add(saved_report(report))
    return tally, Table(tally, range(len(tally.groups)))


def marked_sentences(reports: list[Plain], path: str) -> set[str]:
    by_id, marked = {report["id"]: report for report in reports}, set()
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            report = by_id[row["article"]]
            for span in row["spans"]:
                if span["kind"] == "lexical" and not span["in_quote"]:
                    at = report["text"].index(row["text"].strip()) + span["start"]
                    marked |= {
                        s["text"] for s in report["sentences"] if s["start"] <= at < s["end"]
                    }
    return marked


def validation(reports: list[Plain], marked: set[str]) -> None:
    drawing = Sampler(sys.maxsize, {})
    everything = drawing.sample(list(tallied(reports, drawing)[1].rows))
    sampler = Sampler(0, {one.id: Coding(float(one.text in marked), None) for one in everything})
    tally, table = tallied(reports, sampler)
    whole = validate(table, sampler.coded)
    print("| Outlet | Sentences | People's share | Precision | Recall |\n|---|--:|--:|--:|--:|")
    for one in whole.accuracy:
        share = f"{one.recall.out_of / one.coded:.1%}"
        print(
            f"| {one.group} | {one.coded} | {share} | {rate(one.precision)} | {rate(one.recall)} |"
        )

    by_group: dict[int, list[CodedLine]] = defaultdict(list)
    for one in sampler.coded:
        by_group[tally.group_of[one.row]].append(one)
    draw = random.Random(0)
    runs = [
        validate(table, [c for some in by_group.values() for c in draw.sample(some, SAMPLE_SIZE)])
        for _ in range(SAMPLES)
    ]
    print(f"\n| Between | All coded | Mean of {SAMPLES} samples | Holds it | Half-width |")
    print("|---|--:|--:|--:|--:|")
    for at, truth in enumerate(whole.differences):
        found = [run.differences[at] for run in runs]
        print(
            f"| {' minus '.join(truth.between)} "
            f"| {truth.estimate:+.2f} ({interval(truth, '+.2f')}), p {truth.corrected_p_value:.3f} "
            f"| {np.mean([d.estimate for d in found]):+.2f} "
            f"| {np.mean([d.low <= truth.estimate <= d.high for d in found]):.2f} "
            f"| {np.mean([d.high - d.estimate for d in found]):.1f} |"
        )


def pairing(reports: list[Plain]) -> None:
    tally, table = tallied(reports)
    story = {report["id"]: report["metadata"]["story"] for report in reports}
    stories = np.unique([story[name] for name in tally.ids], return_inverse=True)[1]
    print("\n| Text | With a partner | Pairs of one story | Stories paired |\n|---|---|--:|--:|")
    headlines = [lead.partition("\n")[0] for lead in tally.topics]
    for kind, leads in (("Article", tally.topics), ("Headline", headlines)):
        vectors = embed_leads(leads, shared_models().embedder, None)
        for label, dropped in (("All", (-1, -1)), ("Half", (0, 1))):
            right = found = possible = 0
            for whole in table.contrasts():
                sides = zip((whole.first, whole.second), dropped, strict=True)
                first, second = (rows[stories[rows] % 3 != third] for rows, third in sides)
                pairs = topics_by_meaning(Contrast(whole.between, first, second), vectors)
                right += sum(stories[pair.first[0]] == stories[pair.second[0]] for pair in pairs)
                found += len(pairs)
                possible += len(set(stories[first]) & set(stories[second]))
            print(f"| {kind} | {label} | {right / found:.2f} | {right / possible:.2f} |")


if __name__ == "__main__":
    saved = load(sys.argv[1])
    validation(saved, marked_sentences(saved, sys.argv[2]))
    pairing(saved)
