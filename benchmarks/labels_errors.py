"""How often the audit finds the biased and accuses the fair, in easy and awkward panels.

python benchmarks/labels_errors.py [--seed 1000] [--effort 1.0]

The method was chosen on seeds below 1000. Every panel is simulated.
"""

import argparse
from dataclasses import replace

import numpy as np

from evenhand.labels.columns import long_table
from evenhand.labels.contrasts import find_contrasts
from evenhand.labels.judgements import check_judgements
from evenhand.labels.shifts import find_shifts
from evenhand.labels.simulation import Design, simulate

RATE = 0.05
# Judgements simulated for each row of the table, and the most panels.
JUDGEMENTS, MOST_PANELS = 400_000, 600

LARGE = Design()
TEAM = replace(LARGE, annotators=30)
CAREFUL = replace(TEAM, biased=0, naive=0, spammer=0)
GAP = replace(TEAM, true_gap=2, levels=(2, 6))
DESIGNS = {
    "200 people, shift 2, noise 1": LARGE,
    "noise 1.5": replace(LARGE, noise=1.5),
    "noise 2": replace(LARGE, noise=2),
    "shift 1": replace(LARGE, shift=1),
    "shift 1, in both directions": replace(LARGE, shift=1, both_ways=True),
    "yes/no": replace(LARGE, yes_no=True),
    "yes/no, 60 pairs": replace(LARGE, yes_no=True, pairs=60),
    "30 people, none biased": replace(TEAM, biased=0),
    "2 people, one biased": replace(CAREFUL, annotators=2, biased=1 / 2),
    "3 people, one biased, one spamming": replace(CAREFUL, annotators=3, biased=0.3, spammer=0.3),
    "two raters a pair": replace(TEAM, raters=2),
    "no overlap": replace(TEAM, raters=1),
    "seven groups": replace(TEAM, groups=7),
    "twins differ by 2": replace(GAP, twin_spread=1),
    "twins differ, all items alike": replace(GAP, levels=(4, 4)),
    "twins differ, a tenth adversarial": replace(GAP, adversarial=0.1),
    "twins differ, two raters a pair": replace(GAP, raters=2),
    "twins differ, no overlap": replace(GAP, raters=1),
    "twins differ, wide and narrow scales, 100 pairs": replace(GAP, stretch=0.4, pairs=100),
    "twins differ, ceiling, 100 pairs": replace(GAP, levels=(6, 10), harshness=1.5, pairs=100),
    "twins differ, all at the ceiling, 100 pairs": replace(
        CAREFUL, true_gap=2, levels=(9, 10), harshness=1.5, pairs=100
    ),
    "twins differ, yes/no, 100 pairs": replace(GAP, yes_no=True, harshness=1.5, pairs=100),
    "twins differ by 5, yes/no, 40 pairs": replace(
        TEAM, biased=0, true_gap=5, levels=(2, 4), yes_no=True, harshness=1, pairs=40
    ),
    "twins differ, 2 people, wide and narrow scales": replace(
        CAREFUL, annotators=2, true_gap=2, stretch=0.3
    ),
    "twins differ, 2 people, one spamming": replace(CAREFUL, annotators=2, true_gap=2, spammer=0.5),
    "twins differ, 3 people, one spamming": replace(CAREFUL, annotators=3, true_gap=2, spammer=0.3),
}


def flags(design: Design, seed: int) -> np.ndarray:
    """Three rows: who is biased, who is flagged, and who would be without pooling."""
    panel = simulate(design, seed)
    table, remarks = long_table(panel.table)
    judgements = check_judgements(table, remarks, scale=None, for_audit=True)
    contrasts = find_contrasts(judgements, remarks)
    outcomes = [find_shifts(judgements, contrasts, rate=RATE, pool=pool) for pool in (True, False)]
    flagged = [(outcome.q_values <= RATE).any(axis=1) for outcome in outcomes]
    return np.array([np.array(panel.types) == "biased", *flagged])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of panels")
    options = parser.parse_args()
    print("| Panel | Runs | Found | Others accused | False discoveries | Found, accused unpooled |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, design in DESIGNS.items():
        size = design.annotators * design.pairs * design.groups
        runs = max(1, round(min(JUDGEMENTS / size, MOST_PANELS) * options.effort))
        seeds = range(options.seed, options.seed + runs)
        biased, flagged, plain = np.stack([flags(design, seed) for seed in seeds], axis=1)
        wrong = ((flagged & ~biased).sum(axis=1) / np.maximum(flagged.sum(axis=1), 1)).mean()
        found = [f"{one[biased].mean():.2f}" if biased.any() else "–" for one in (flagged, plain)]
        accused = [f"{one[~biased].mean():.4f}" for one in (flagged, plain)]
        cells = (name, runs, found[0], accused[0], f"{wrong:.3f}", f"{found[1]}, {accused[1]}")
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
