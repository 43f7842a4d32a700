"""Times writing and reading each annotation format, on made-up items with spans and a rating.

python benchmarks/annotation_formats.py [--items 100000] [--annotators 1] [--format brat]
"""

import argparse
import gc
import os
import random
import tempfile
import time
from pathlib import Path

from evenhand.formats.annotations import exchange
from evenhand.formats.annotations.options import WRITABLE, Format
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
)

WORDS = ["gate", "plan", "town", "vote", "bill", "café", "rent", "road", "fund", "rule"]


def made_up(items, annotators):
    rng = random.Random(0)

    def judgement(name):
        starts = sorted(rng.sample(range(0, 100, 5), 2))
        spans = tuple(MarkedSpan(((start, start + 4),), "loaded") for start in starts)
        return Judgement(name, {"wording": spans, "toxicity": rng.randint(1, 10)})

    def item(number):
        judgements = tuple(judgement(f"a{index}") for index in range(annotators))
        text = " ".join(rng.choices(WORDS, k=20))
        return Item(str(number), text, {"outlet": "Post"}, judgements=judgements)

    questions = (Question("wording", Kind.SPANS), Question("toxicity", Kind.RATING, low=1, high=10))
    return Dataset(questions, tuple(map(item, range(items))))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--annotators", type=int, default=1)
    parser.add_argument("--format", type=Format, choices=WRITABLE, action="append")
    arguments = parser.parse_args()
    # As the `evenhand` command sets it.
    gc.set_threshold(200_000)
    dataset = made_up(arguments.items, arguments.annotators)
    print("format        write s  read s  read CPU s  load")
    for form in arguments.format or WRITABLE:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, exchange.file_name(dataset, form, "export"))
            began = time.perf_counter()
            exchange.write(dataset, path, form)
            written, cpu = time.perf_counter(), time.process_time()
            items = exchange.read(str(path)).dataset.items
            took, cpu = time.perf_counter() - written, time.process_time() - cpu
        assert sum(len(item.judgements) for item in items) == arguments.items * arguments.annotators
        del items
        print(f"{form:<13}{written - began:8.1f}{took:8.1f}{cpu:12.1f}{os.getloadavg()[0]:6.1f}")


if __name__ == "__main__":
    main()
