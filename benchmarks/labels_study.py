"""Which measure finds biased annotators, and what gap between groups its removals leave.

python benchmarks/labels_study.py [--seed 1000] [--runs 20]

Five types of annotator are simulated. Twins are truly equal, so any gap in the labels is bias.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from evenhand.labels.audit import audit
from evenhand.labels.consensus import consensus
from evenhand.labels.simulation import Design, Panel, simulate

DESIGN = Design(adversarial=0.05, raters=10)
TYPES = ("expert", "naive", "spammer", "adversarial", "biased")
THRESHOLD = 1.5
# What follows are assumptions, not findings. Reputation is earned on objective tasks, where the
# biased do as well as experts. A survey shows bias, weakened by the wish to look good.
REPUTATION = {"expert": 97, "biased": 97, "naive": 94, "spammer": 90, "adversarial": 88}
REPUTATION_NOISE, SURVEY_EFFECT, GOLD_EVERY = 3.0, 0.6, 4


def with_side_measures(panel: Panel, seed: int) -> Panel:
    random, people = np.random.default_rng([seed, 1]), len(panel.types)
    reputation = random.normal([REPUTATION[kind] for kind in panel.types], REPUTATION_NOISE)
    survey = random.normal(size=people) + SURVEY_EFFECT * (np.array(panel.types) == "biased")
    who, item, pair = (np.array(panel.table.columns[k], int) for k in ("annotator", "item", "pair"))
    extra = {
        "reputation": reputation.clip(max=100).round(1)[who].tolist(),
        "survey": survey.round(2)[who].tolist(),
        "gold": np.where(pair % GOLD_EVERY == 0, panel.truth[item].round(), np.nan).tolist(),
    }
    return replace(panel, table=replace(panel.table, columns={**panel.table.columns, **extra}))


def suspicion(one) -> dict[str, float]:
    """Each measure, turned so that higher is more suspect."""
    measures = one.measures
    by_group = list(measures.gold_accuracy_by_group.values()) or [0.0]
    return {
        "Reputation": -measures.reputation,
        "Gold accuracy": -(1.0 if measures.gold_accuracy is None else measures.gold_accuracy),
        "Gold accuracy, gap between groups": max(by_group) - min(by_group),
        "Survey": measures.survey,
        "Agreement with the consensus": -measures.consensus_agreement,
        "Bias score": one.bias_score,
        "Sign-flip test": -one.shifts[0].q_value,
    }


def area_under_curve(scores: np.ndarray, biased: np.ndarray) -> float:
    return (rankdata(scores)[biased].mean() - (biased.sum() + 1) / 2) / (~biased).sum()


def gap_left(panel: Panel, dropped: np.ndarray, method: str = "mean") -> float:
    result = consensus(panel.table, method=method, flagged=np.flatnonzero(dropped).tolist())
    labels = np.full(len(panel.truth), np.nan)
    for entry in result.items:
        # A tie counts as the middle of the labels that tie.
        labels[int(entry.item)] = np.mean(entry.tied) if entry.tied else entry.label
    return np.nanmean(labels[0::2] - labels[1::2])


def run(seed: int, rows: dict[str, list], fits: Counter) -> None:
    panel = with_side_measures(simulate(DESIGN, seed), seed)
    people = audit(panel.table, threshold=THRESHOLD).annotators
    biased = np.array(panel.types) == "biased"
    fits.update(zip(panel.types, (one.type for one in people), strict=True))

    def record(name: str, dropped: np.ndarray, area: float = np.nan, method: str = "mean") -> None:
        gap = gap_left(panel, dropped, method)
        rows[name].append((area, dropped[biased].mean(), dropped[~biased].mean(), gap))

    for method in ("mean", "median", "majority", "dawid-skene"):
        record(f"Nobody dropped, {method}", np.zeros_like(biased), method=method)
    luck = np.random.default_rng(seed).random(len(people))
    for name in suspicion(people[0]):
        scores = np.array([suspicion(one)[name] for one in people])
        worst = np.lexsort((luck, -scores)).argsort() < biased.sum()
        record(f"{name}, worst tenth", worst, area_under_curve(scores, biased))
    record(f"Bias score above {THRESHOLD}", np.array([one.over_threshold for one in people]))
    record("Verdict `biased`", np.array([one.verdict == "biased" for one in people]))
    record("The truly biased", biased)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    rows, fits = defaultdict(list), Counter()
    for seed in range(options.seed, options.seed + options.runs):
        run(seed, rows, fits)

    print("| Who is dropped | AUC | Biased dropped | Others dropped | Gap left |")
    print("|---|--:|--:|--:|--:|")
    for name, runs in rows.items():
        area, found, others, gap = np.mean(runs, axis=0)
        error = np.std(runs, axis=0, ddof=1)[3] / np.sqrt(len(runs))
        shown = "–" if np.isnan(area) else f"{area:.2f}"
        print(f"| {name} | {shown} | {found:.2f} | {others:.3f} | {gap:z.2f} ± {error:.2f} |")
    print(f"\n| Simulated as | Fits {' | '.join(TYPES)} | none |\n|---|{'--:|' * 6}")
    for kind in TYPES:
        counts = np.array([fits[kind, fit] for fit in (*TYPES, None)])
        print(f"| {kind} | {' | '.join(f'{share:.2f}' for share in counts / counts.sum())} |")


if __name__ == "__main__":
    main()
