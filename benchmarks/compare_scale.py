"""Time and memory of `compare` on 100,000 saved reports. Linux only.

python benchmarks/compare_scale.py basil.jsonl [--sentences 10] [--subjects "Obama" "Romney"]

The reports are made of sentences drawn from the given ones; compare_errors.py says how to
get those. With --subjects, every report opens with a sentence that names one of them.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
from compare_pool import load, report_of, sentences_of


def write(path: Path, arguments: argparse.Namespace) -> None:
    reports, draw = load(arguments.reports), random.Random(0)
    pool = sentences_of(reports)
    naming = [s for s in pool if any(name in s["text"] for name in arguments.subjects)] or pool
    with path.open("wb") as file:
        for number in range(arguments.count):
            sentences = [draw.choice(naming), *draw.choices(pool, k=arguments.sentences - 1)]
            like = draw.choice(reports)
            report = report_of(sentences, like, str(number), like["metadata"])
            # No two are the same text, or they would count once.
            report["text"] += f" {number}"
            file.write(msgspec.json.encode(report) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--sentences", type=int, default=10)
    parser.add_argument("--subjects", nargs="*", default=[])
    parser.add_argument("--write", type=Path, help="Only write the reports, to this file.")
    arguments = parser.parse_args()
    if arguments.write:
        return write(arguments.write, arguments)
    groups = [f"--subject={name}" for name in arguments.subjects] or ["--by=source"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reports.jsonl")
        # In a process of its own, since a child starts with its parent's peak memory.
        subprocess.run([sys.executable, *sys.argv, "--write", path], check=True)
        command = [sys.executable, "-m", "evenhand", "compare", path, *groups, "--format=json"]
        start = time.perf_counter()
        child = subprocess.Popen([*command, "--output", Path(folder, "result.json")])
        _, status, usage = os.wait4(child.pid, 0)
        seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        if status:
            sys.exit("`evenhand compare` failed.")
        result = msgspec.json.decode(Path(folder, "result.json").read_bytes())
        counted = sum(group["documents"] for group in result["groups"])
        print(
            f"{path.stat().st_size / 1e6:,.0f} MB, {counted:,} documents counted: {seconds:.1f} s, "
            f"{cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB, load {os.getloadavg()[0]:.1f}"
        )
    return None


if __name__ == "__main__":
    main()
