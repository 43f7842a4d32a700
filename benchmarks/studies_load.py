"""Studies at scale, on a real server: an import, the time of a save, and a crowd through a crash.

    python benchmarks/studies_load.py
    .ci/postgres python benchmarks/studies_load.py --annotators 200

DATABASE_URL must name an empty database, if it is set.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import study_crowd
from live_server import Server


def time_saves(server, folder, items, saves):
    """A tenth of the items are in pairs, and there is gold, so that a save does all it can."""
    pairs, gold = items // 20, items // 200
    plain = items - 2 * pairs - gold
    before = os.times()
    seconds = study_crowd.make_study(server, folder, "large", plain=plain, pairs=pairs, gold=gold)
    used = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"import of {items:,} items: {seconds:.1f} s ({used:.1f} s of CPU, with `open`)")
    process = psutil.Process(server.process.pid)
    workers = study_crowd.enrol(server, "large", 5)
    before = process.cpu_times()
    for number in range(saves):
        assert workers[number % len(workers)].step()
    used = sum(process.cpu_times()[:2]) - sum(before[:2])
    times = sorted(1000 * one for worker in workers for one in worker.seconds)
    print(
        f"save and next item, {saves:,} in turn: median {statistics.median(times):.0f} ms, "
        f"95th percentile {times[int(0.95 * len(times))]:.0f} ms "
        f"({1000 * used / saves:.0f} ms of the server's CPU each)"
    )


def crash(server, folder, annotators, each):
    """A small gap, so that the first to arrive cannot set all the items aside."""
    items = annotators * each // 3
    pairs = items // 10
    plain, gap = items - 2 * pairs, "[twins]\ngap = 1"
    study_crowd.make_study(server, folder, "crowd", plain=plain, pairs=pairs, gold=20, settings=gap)
    workers = study_crowd.enrol(server, "crowd", annotators)
    study_crowd.work_through_a_crash(server, workers, kill_after=annotators * each // 2)
    counts = study_crowd.tally(server, workers, folder, wanted=3)
    print(f"{annotators} annotators at once on {items:,} items, killed midway:")
    print("  " + ", ".join(f"{name} {count:,}" for name, count in counts.items()))
    return counts["lost"] + counts["doubled"] + counts["unacknowledged"] + counts["over-assigned"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=100_000, help="0 leaves this part out")
    parser.add_argument("--saves", type=int, default=500)
    parser.add_argument("--annotators", type=int, default=50, help="0 leaves this part out")
    parser.add_argument("--each", type=int, default=15, help="saves for each annotator")
    options = parser.parse_args()
    url = os.environ.get("DATABASE_URL")
    print(f"{'PostgreSQL' if url else 'SQLite'}, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        server = Server(folder / "workspace", "--rate-limit", 0, database_url=url).start()
        try:
            if options.items:
                time_saves(server, folder, options.items, options.saves)
            if options.annotators and crash(server, folder, options.annotators, options.each):
                sys.exit(1)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
