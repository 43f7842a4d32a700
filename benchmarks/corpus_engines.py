"""Speed of `evenhand check` on whole articles, with one worker, two, and Ray.

Usage: python benchmarks/corpus_engines.py --data FOLDER [--articles N] [--fast] [RUN...]

Each run is the whole command, start-up included. On a busy machine only CPU seconds mean anything.
"""

import argparse
import gzip
import hashlib
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from threading import Event, Thread

import msgspec
import psutil

from evenhand.checker.report import Report
from evenhand.formats.parquet_reports import write_parquet
from evenhand.render.data import json_line
from evenhand.training.public_data import PublicData

CORPUS = 10_000_000
RUNS = {
    "one": ["--workers", "1"],
    "two": ["--workers", "2"],
    "ray": ["--workers", "2", "--engine", "ray"],
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: bytes


def timed(command):
    """Ray's workers are nobody's children to wait for, so every process's time is sampled."""
    used, peaks, done = {}, [0], Event()

    def sample(process):
        while not done.wait(0.5):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                used.update({one.pid: sum(one.cpu_times()[:2]) for one in family})
                peaks.append(sum(one.memory_info().rss for one in family))

    start = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        Thread(target=sample, args=(process,)).start()
        output = process.stdout.read()
    done.set()
    if process.returncode:
        sys.exit(f"The run ended with {process.returncode}.")
    return Timing(time.perf_counter() - start, sum(used.values()), max(peaks), output)


def print_cost(timing, start_up, count):
    reports = [msgspec.json.decode(line, type=Report) for line in timing.output.splitlines()]
    began = time.process_time()
    sum(len(json_line(report)) for report in reports)
    writing = (time.process_time() - began) / count
    write_parquet(reports, parquet := io.BytesIO())
    sizes = {
        "JSON Lines": len(timing.output),
        "gzipped": len(gzip.compress(timing.output, 6)),
        "Parquet": parquet.tell(),
    }
    each = (timing.cpu_seconds - start_up.cpu_seconds) / count
    sentences = sum(len(report.sentences) for report in reports) / count
    print(f"An article: {sentences:.0f} sentences, {each:.3f} CPU s, {writing:.4f} s to write")
    print(f"{CORPUS:,} articles: {each * CORPUS / 3600:,.0f} core-hours")
    for name, size in sizes.items():
        print(f"  {size / count * CORPUS / 1e9:,.0f} GB as {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--articles", type=int, default=30)
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("runs", nargs="*", default=list(RUNS))
    arguments = parser.parse_args()
    rows = islice(PublicData(arguments.data).rows("basil/articles"), arguments.articles)
    articles = [{key: row[key] for key in ("id", "title", "content")} for row in rows]
    check = [sys.executable, "-m", "evenhand", "check", "--format", "jsonl"]
    check += ["--fast"] * arguments.fast

    timings = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "articles.jsonl")
        path.write_text("\n".join(map(json.dumps, articles)), encoding="utf-8")
        start_up = timed([*check, "--text", "The vote passed on Monday."])
        for name in arguments.runs:
            timings[name] = one = timed([*check, path, *RUNS[name]])
            print(
                f"{name}: {one.seconds:.1f} s, {one.cpu_seconds:.1f} CPU s, "
                f"{one.peak_bytes / 1e6:,.0f} MB, load {os.getloadavg()[0]:.1f}, "
                f"output {hashlib.sha256(one.output).hexdigest()[:12]}",
                flush=True,
            )
    if len(timings) > 1:
        print(f"The same output: {len({timing.output for timing in timings.values()}) == 1}")
    for new, old, cores in (("two", "one", 2), ("ray", "two", 1)):
        if new in timings and old in timings:
            by_clock = timings[old].seconds / timings[new].seconds
            by_cpu = cores * timings[old].cpu_seconds / timings[new].cpu_seconds
            print(f"{new} against {old}: {by_clock:.2f} times; {by_cpu:.2f} by CPU time")
    print_cost(next(iter(timings.values())), start_up, len(articles))


if __name__ == "__main__":
    main()
