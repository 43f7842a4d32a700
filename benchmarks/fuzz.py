"""Feeds mutations of a sound file to each parser. Only an EvenhandError may come out.

python benchmarks/fuzz.py [--seconds 2] [--seed 0] [NAME...]

Each kind of file gets so many seconds of CPU time. A fault is printed once, with the seed that
gives it again.
"""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from fuzzing import TARGETS, is_refused


def fuzz(name: str, first: int, seconds: float, folder: str) -> tuple[int, int]:
    """How many files were tried, and how many different faults they showed."""
    end, seed, refused, faults = time.process_time() + seconds, first, 0, set()
    while time.process_time() < end:
        try:
            refused += is_refused(name, seed, folder)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            if (place := f"{Path(ours.filename).name}:{ours.lineno}") not in faults:
                faults.add(place)
                print(f"FAULT {name}, seed {seed}, at {place}: {error!r:.200}")
        seed += 1
    print(f"{name}: {seed - first:,} tried, {refused:,} refused", flush=True)
    return seed - first, len(faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        counts = [fuzz(name, given.seed, given.seconds, folder) for name in given.names or TARGETS]
    tried, faults = map(sum, zip(*counts, strict=True))
    print(f"{tried:,} files of {len(counts)} kinds, {faults} faults.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
