"""Agreement, consensus and the audit on public ratings, beside other tools' answers.

python benchmarks/labels_public.py --data FOLDER

Needs the extras `test` and `benchmark`. docs/figures.md lists the files in FOLDER.
"""

import argparse
import gzip
import json
import time
import warnings
from collections import Counter
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene

from evenhand.labels.agreement import agree
from evenhand.labels.audit import audit
from evenhand.labels.consensus import consensus
from evenhand.labels.simulation import Design, simulate


def read(path: Path) -> list[dict]:
    with gzip.open(path.with_suffix(".jsonl.gz"), "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def rating_tables(data: Path) -> dict[str, pd.DataFrame]:
    tables = {
        name: [(row[item], row[who], row["label"]) for row in read(data / path)]
        for name, path, item, who in (
            ("HateCheck", "hatecheck/ratings", "item_id", "annotator_id"),
            ("MBIC", "mbic/annotations", "id", "annotator"),
            ("BABE SG2", "babe/sg2_annotations", "id", "annotator"),
        )
    }
    for name, folder in (("HS-Brexit", "hs-brexit"), ("MD-Agreement", "md-agreement")):
        tables[name] = [
            (row["id"], rating["annotator_id"], rating["label"])
            for split in ("train", "dev", "test")
            for row in read(data / folder / split)
            for rating in row["ratings"]
        ]
    # The other tools would count repeated ratings, which Evenhand rejects.
    return {
        name: pd.DataFrame(rows, columns=["task", "worker", "label"])
        .dropna()
        .astype(str)
        .drop_duplicates(["task", "worker"])
        for name, rows in tables.items()
    }


def simulated_table() -> pd.DataFrame:
    columns = simulate(Design(pairs=125, raters=5, yes_no=True), seed=1000).table.columns
    return pd.DataFrame(
        {"task": columns["item"], "worker": columns["annotator"], "label": columns["label"]}
    )


def reference_value(case: dict) -> float:
    grid, variant = case["data"], case["variant"]
    if case["layout"] == "raters_by_items":
        items = list(zip(*grid, strict=True))
    elif case["layout"] == "items_by_category_counts":
        items = [np.repeat(range(len(counts)), counts) for counts in grid]
    else:
        items = [cell for cell, count in np.ndenumerate(np.array(grid)) for _ in range(count)]
    rows = [
        {"item": item, "annotator": annotator, "label": label}
        for item, labels in enumerate(items)
        for annotator, label in enumerate(labels)
    ]
    if case["metric"] == "krippendorff_alpha":
        return agree(rows, level=variant).alpha.value
    key = "weighted_kappa" if variant == "linear" else case["metric"]
    return getattr(agree(rows, level="interval"), key).value


def timed(work):
    """The result, and the least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)


def compare_tools(name: str, table: pd.DataFrame) -> None:
    alpha = agree(table).alpha
    counts = pd.crosstab(table["task"], table["label"]).to_numpy()
    oracle = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    ours, our_time = timed(lambda: consensus(table, method="dawid-skene"))
    model, their_time = timed(lambda: DawidSkene().fit(table))
    # crowd-kit stops once its loss falls, which can happen long before EM has settled.
    settled = DawidSkene(tol=-np.inf).fit_predict(table)
    same = [
        np.mean([str(one.label) == labels[one.item] for one in ours.items])
        for labels in (model.labels_.to_dict(), settled.to_dict())
    ]
    print(
        f"| {name} | {len(table):,} | {alpha.value:.3f} ({alpha.low:.3f} to {alpha.high:.3f}) | "
        f"{abs(alpha.value - oracle):.0e} | {same[0]:.4f} | {len(model.loss_history_)} | "
        f"{same[1]:.4f} | {their_time / our_time:.1f} |"
    )


def audit_hatecheck(data: Path) -> None:
    rows = [row for row in read(data / "hatecheck/ratings") if row["target"]]
    result = audit(rows, columns={"pair": "template_id", "group": "target"})
    print(
        f"\nHateCheck: {len(rows):,} ratings with a target, {len(result.rejected):,} with no twin."
    )
    print(dict(Counter(one.verdict for one in result.annotators)))
    for one in result.annotators:
        shift, gold = one.shifts[0], one.measures.gold_accuracy_by_group.values()
        print(
            f"{one.pairs} pairs, bias score {one.bias_score:.3f}, q {shift.q_value:.2g}, "
            f"{shift.higher} up, {shift.lower} down, gold {one.measures.gold_accuracy:.3f} "
            f"(lowest group {min(gold):.3f}). {one.summary}"
        )
    print(*(shift.summary for shift in result.panel if shift.size.excludes_zero), sep="\n")

    # A known shift in real ratings: one person at a time lets some hate at one group pass.
    names = [one.annotator for one in result.annotators if one.verdict != "biased"]
    random = np.random.default_rng(0)
    for share in (0.1, 0.2):
        found = accused = 0
        for name in names:
            changed = [
                {**row, "label": "non-hateful"}
                if (row["annotator_id"], row["target"]) == (name, "women")
                and random.random() < share
                else row
                for row in rows
            ]
            flagged = audit(changed, columns={"pair": "template_id", "group": "target"}).flagged
            found, accused = (
                found + (name in flagged),
                accused + len(set(flagged) - {name, *result.flagged}),
            )
        print(f"{share:.0%} turned: {found} of {len(names)} found, {accused} newly accused.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    data = parser.parse_args().data
    warnings.simplefilter("ignore")
    cases = read(data / "agreement-reference/cases")
    worst = max(abs(reference_value(case) - case["recomputed"]) for case in cases)
    print(f"{len(cases)} textbook cases: the largest difference is {worst:.0e}.\n")
    print("| Set | Judgements | Alpha | Off by | Same | Rounds | Same at 100 | Speed |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for name, table in {**rating_tables(data), "Simulated": simulated_table()}.items():
        compare_tools(name, table)
    audit_hatecheck(data)


if __name__ == "__main__":
    main()
