"""Tries each limit on input just below and above, then files that expand, then odd repetitions.

python benchmarks/limits.py [WORD...]

Each file is read and cut into sentences by a process of its own, which is stopped at 3 GB of
memory or 120 s of CPU time. A word chooses the files that have it in their name. Linux only.
"""

import os
import resource
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from limit_cases import BOMBS, LIMITS, REPEATS, reader_of, save

from evenhand.errors import EvenhandError

CAPS = {resource.RLIMIT_DATA: 3 * 10**9, resource.RLIMIT_CPU: 120, resource.RLIMIT_CORE: 0}
OUTCOMES = {0: "read", 2: "refused"}
REPEATED = (20_000, 200_000)


@dataclass(frozen=True)
class Cost:
    outcome: str
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.outcome}, {self.seconds:.2f} s, {self.megabytes:,} MB"


def apart(work: Callable[[], object]) -> Cost:
    sys.stdout.flush()
    if not (child := os.fork()):
        for kind, most in CAPS.items():
            resource.setrlimit(kind, (most, most))
        try:
            work()
        except BaseException as error:
            os._exit(2 if isinstance(error, EvenhandError) else 1)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    outcome = OUTCOMES.get(os.waitstatus_to_exitcode(status), "FAILED")
    return Cost(outcome, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def trial(name: str, build: Callable[[], str | bytes], read: Callable[[Path], object]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        # Built apart too, since a child starts with its parent's memory.
        if apart(lambda: save(Path(folder, name), build())).outcome != "read":
            sys.exit(f"{name} could not be built.")
        return apart(lambda: read(Path(folder, name)))


def repeated(size: int, start: str, unit: str) -> str:
    return start + unit * (size // len(unit)) + ("" if unit[-1].isalpha() else "a")


def main(words: list[str]) -> None:
    def is_chosen(name: str) -> bool:
        return not words or any(word in name for word in words)

    for module in ("docx", "html", "markdown", "parquet", "pdf", "workbook"):
        import_module(f"evenhand.formats.{module}")
    faults = 0
    print("| Limit | File | Below | Above |\n|---|---|---|---|")
    for limit in (limit for limit in LIMITS if is_chosen(limit.file)):
        below, above = (
            trial(limit.file, partial(limit.build, n), limit.read) for n in limit.sizes()
        )
        faults += (below.outcome, above.outcome) != ("read", "refused")
        print(f"| {limit.name} | {limit.file} | {below} | {above} |")
    print("\n| File that expands | Outcome |\n|---|---|")
    for name in filter(is_chosen, BOMBS):
        cost = trial(name, partial(BOMBS[name], 1), reader_of(name))
        faults += cost.outcome != "refused"
        print(f"| {name} | {cost} |")
    print("\n| Repeated | {:,} characters | {:,} | Times |\n|---|---|---|--:|".format(*REPEATED))
    for name in filter(is_chosen, REPEATS):
        builds = (partial(repeated, size, *REPEATS[name]) for size in REPEATED)
        short, long = (trial(name, build, reader_of(name)) for build in builds)
        # The square would be 100 times. A loaded machine's timings vary by half.
        faults += "FAILED" in (short.outcome, long.outcome) or long.seconds > 20 * short.seconds
        print(f"| {name} | {short} | {long} | {long.seconds / short.seconds:.1f} |")
    print(f"\n{faults} faults. Load {os.getloadavg()[0]:.1f}.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(sys.argv[1:])
