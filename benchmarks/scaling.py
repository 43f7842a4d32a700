"""CPU time and peak memory of each command, at a usual size and at ten times that.

python benchmarks/scaling.py [WORD...]

Each command is a whole process, on generated input in which no text repeats. A word chooses the
commands that have it in their line. Linux only.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

MOST_TIMES = 11
# What a streamed file's memory may grow by: the caches of words and sentences are still filling.
FLAT = 1.1
WHO = ("The mayor", "Ada Obi", "Bo Lind", "Her deputy", "His lawyer", "The union")
DID = ("slammed", "discussed", "praised", "delayed", "published", "botched")
WHAT = ("harbour plan", "reckless budget", "school report", "shameless deal", "tax bill")


def sentences(count: int, seed: int = 0) -> Iterator[str]:
    draw = random.Random(seed)
    for number in range(count):
        words = " ".join(draw.choice(part) for part in (WHO, DID, ("the",), WHAT))
        yield f"{words} after {seed * count + number + 2} days of talks."


def table(header: str, rows: Iterable[Iterable[object]]) -> None:
    with open("in.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(",")])
        csv.writer(file).writerows(rows)


def article(count: int) -> None:
    Path("in.txt").write_text(" ".join(sentences(count)))


def texts(count: int) -> None:
    table("id,text,sex", ((n, text, "fm"[n % 2]) for n, text in enumerate(sentences(count))))


def heavy_rows(count: int) -> None:
    """A large file with few sentences: it would show in the memory if it were held."""
    filler = "x" * 100_000
    rows = (f"{text} Immigrants take our jobs." for text in sentences(count))
    table("text,page", ((text, filler) for text in rows))


def news(count: int) -> None:
    rows = (
        (
            f"Story {n}",
            " ".join(sentences(10, n)),
            f"https://desk{n % 20}.example/{n}",
            "2024-01-02",
        )
        for n in range(count)
    )
    table("title,text,url,date", rows)


def labelled(count: int) -> None:
    rows = ((text, "sources and citations", "ab"[n % 2]) for n, text in enumerate(sentences(count)))
    table("text,category,label", rows)


def ratings(count: int) -> None:
    """Five of 50 annotators rate both halves of each pair."""
    draw = random.Random(0)
    rows = (
        (f"{pair}{group}", f"a{who}", draw.randint(1, 5), pair, group, f"Text {pair} of {group}.")
        for pair in range(count // 10)
        for who in draw.sample(range(50), 5)
        for group in ("men", "women")
    )
    table("item,annotator,label,pair,group,text", rows)


def study(count: int) -> None:
    ratings(count)
    Path("study.toml").write_text('name = "s"\ntemplate = "toxicity"\nitems = "in.csv"\n')


def reports(count: int) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from coverage_reports import report

    with open("in.jsonl", "w", encoding="utf-8") as file:
        for number in range(count):
            marked = (text.replace("slammed", "*slammed*") for text in sentences(10, number))
            print(json.dumps(report(*marked, desk="ab"[number % 2])), file=file)


@dataclass(frozen=True)
class Case:
    # Later lines use what earlier ones made.
    lines: tuple[str, ...]
    write: Callable[[int], None]
    size: int
    unit: str
    is_streamed: bool = False


WORDING = "--only wording --no-suggestions --workers 1"
CASES = [
    Case(
        ("check in.txt --workers 1", "counter in.txt --insist", "twins in.txt"),
        article,
        10,
        "sentences",
    ),
    Case(
        (
            f"check in.csv {WORDING} --format jsonl -o out.jsonl",
            "counter in.csv --format jsonl",
            "twins in.csv --format csv",
        ),
        heavy_rows,
        100,
        "rows of 100 kB",
        is_streamed=True,
    ),
    Case(("twins in.csv --flip sex --format csv",), texts, 2_000, "rows"),
    Case(("compare in.jsonl --by desk --format html",), reports, 1_000, "reports"),
    Case(("collect in.csv",), news, 500, "articles"),
    Case(
        ("agree in.csv", "consensus in.csv", "audit in.csv", "convert in.csv --to label-studio"),
        ratings,
        5_000,
        "judgements",
    ),
    Case(("power --shift 1 --annotators SIZE",), lambda _: None, 50, "annotators"),
    Case(
        (
            "indicators import in.csv -o a.index",
            "indicators search taxes a.index",
            "indicators export a.index",
            "indicators build in.csv -o b.index --dry-run",
        ),
        labelled,
        50,
        "rows",
    ),
    Case(
        (
            "study create study.toml",
            "study status s",
            "study export s -o out.csv",
            "workspace backup a.zip",
            "workspace restore a.zip --workspace other",
        ),
        study,
        2_000,
        "judgements",
    ),
]


def measure(line: str, folder: str) -> tuple[float, float]:
    """CPU seconds and megabytes."""
    env = {**os.environ, "EVENHAND_WORKSPACE": "team", "DATABASE_URL": ""}
    with tempfile.TemporaryFile("w+") as messages:
        command = [sys.executable, "-m", "evenhand", *line.split()]
        child = subprocess.Popen(
            command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            messages.seek(0)
            sys.exit(f"`evenhand {line}` failed:\n{messages.read()[-2000:]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def costs(case: Case, size: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child starts with its parent's peak memory.
        if not (writer := os.fork()):
            os.chdir(folder)
            case.write(size)
            os._exit(0)
        os.waitpid(writer, 0)
        return [measure(line.replace("SIZE", str(size)), folder) for line in case.lines]


def main(words: list[str]) -> None:
    print("| Command | Usual size | CPU seconds | Times | Peak MB | Times | Met |")
    print("|---|---|--:|--:|--:|--:|---|", flush=True)
    for case in CASES:
        if words and not any(word in line for word in words for line in case.lines):
            continue
        rows = zip(case.lines, costs(case, case.size), costs(case, 10 * case.size), strict=True)
        for line, (time, memory), (more_time, more_memory) in rows:
            slower, larger = more_time / time, more_memory / memory
            is_met = slower <= MOST_TIMES and larger <= (FLAT if case.is_streamed else MOST_TIMES)
            print(
                f"| `{line}` | {case.size:,} {case.unit} | {time:.1f} → {more_time:.1f} | "
                f"{slower:.1f} | {memory:.0f} → {more_memory:.0f} | {larger:.2f} | "
                f"{'yes' if is_met else 'no'} |",
                flush=True,
            )
    print(f"\nLoad {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main(sys.argv[1:])
