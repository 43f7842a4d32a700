"""Time and memory of the commands on a million simulated judgements by 5,000 annotators.

python benchmarks/labels_scale.py

Each command runs as a user would run it, reading a CSV file. Linux only.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from evenhand.labels.simulation import Design, simulate

COMMANDS = ("agree", "agree --level ordinal", "consensus --method dawid-skene", "audit")


def write_table(path: str) -> None:
    columns = simulate(Design(annotators=5_000, pairs=100, raters=5), seed=1000).table.columns
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def main() -> None:
    print("| Command | Seconds | CPU seconds | Peak MB |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        table = str(Path(folder, "ratings.csv"))
        # In a process of its own, since a child starts with its parent's peak memory.
        subprocess.run([sys.executable, __file__, table], check=True)
        for command in COMMANDS:
            arguments = [sys.executable, "-m", "evenhand", *command.split(), table, "--format=json"]
            start = time.perf_counter()
            child = subprocess.Popen(
                arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"`evenhand {command}` failed.")
            seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
            print(f"| `{command}` | {seconds:.1f} | {cpu:.1f} | {usage.ru_maxrss / 1024:.0f} |")


if __name__ == "__main__":
    write_table(sys.argv[1]) if sys.argv[1:] else main()
