"""How fast `counter` is, and how many hateful arguments get two strategies or more.

python benchmarks/counter_speed.py --data FOLDER [--split dev] [--language en] [--sample 50]

FOLDER holds asohmo/LANGUAGE/SPLIT.jsonl.gz, with `text` and `argumentative`.
Speed is timed on the split's first pass, after other messages have loaded the models.
"""

import argparse
import os
import random
import time
from pathlib import Path

from evenhand.api_counter import counter_many
from evenhand.inference.workers import worker_count
from evenhand.training.public_data import PublicData

WARMING = 30


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", default="dev", choices=["train", "dev", "test"])
    parser.add_argument("--language", default="en", choices=["en", "es"])
    parser.add_argument("--sample", type=int, default=0, help="Print this many drafts, to read.")
    parser.add_argument("--seed", type=int, default=0, help="Which drafts are drawn.")
    options = parser.parse_args()
    data = PublicData(options.data)
    rows = list(data.rows(f"asohmo/{options.language}/{options.split}"))
    others = list(data.rows(f"asohmo/{options.language}/train"))[-WARMING:]
    list(counter_many([row["text"] for row in others], chat_url=""))

    started, worked = time.perf_counter(), time.process_time()
    reports = list(counter_many([row["text"] for row in rows], chat_url=""))
    seconds, worked = time.perf_counter() - started, time.process_time() - worked
    print(
        f"{len(rows) / seconds:.1f} messages a second on {worker_count()} cores, "
        f"{1000 * worked / len(rows):.0f} ms of processor time each, load {os.getloadavg()[0]:.1f}"
    )

    arguing = [report for report, row in zip(reports, rows, strict=True) if row["argumentative"]]
    counts = [len({draft.type for draft in report.counter_narratives}) for report in arguing]
    answered = sum(count >= 2 for count in counts)
    print(f"Two strategies or more: {answered / len(arguing):.2f} ({answered} of {len(arguing)})")
    for advice in ("no-hate-detected", "report"):
        print(f"  triaged as {advice}: {sum(report.advice == advice for report in arguing)}")
    print(f"  found to make no argument: {counts.count(1)}")

    drafts = [(report, draft) for report in reports for draft in report.counter_narratives]
    drawn = random.Random(options.seed).sample(drafts, min(options.sample, len(drafts)))
    for number, (report, draft) in enumerate(drawn, 1):
        print(f"\n{number}. {' '.join(report.text.split())}\n   {draft.type}: {draft.text}")


if __name__ == "__main__":
    main()
