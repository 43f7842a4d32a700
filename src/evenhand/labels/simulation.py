"""Seeded panels of made-up annotators, whose true types are known."""

from dataclasses import dataclass

import numpy as np

from evenhand.labels.arrays import Floats
from evenhand.labels.table import Table

LOW, HIGH = 1, 10
_MIDDLE = (LOW + HIGH) / 2
_NAIVE_NOISE = 2.5


@dataclass(frozen=True, kw_only=True)
class Design:
    annotators: int = 200
    pairs: int = 20
    groups: int = 2
    # Shares of the panel. The rest are experts.
    biased: float = 0.1
    naive: float = 1 / 6
    spammer: float = 1 / 6
    adversarial: float = 0.0
    # A biased annotator adds this to the first group, or with `both_ways` may subtract it.
    shift: float = 2.0
    both_ways: bool = False
    noise: float = 1.0
    # How many rate each pair, on average. None is everybody, and 1 is no overlap.
    raters: int | None = None
    # The first group's items are truly higher by this much, give or take `twin_spread`.
    true_gap: float = 0.0
    twin_spread: float = 0.0
    # The range of the items' true values.
    levels: tuple[float, float] = (2.0, 8.0)
    # The standard deviations of harshness, and of the logarithm of how much of the scale is used.
    harshness: float = 0.5
    stretch: float = 0.0
    # Ratings above the middle of the scale become 1, and the others 0.
    yes_no: bool = False


@dataclass(frozen=True)
class Panel:
    table: Table
    # By annotator, whose name is their index.
    types: list[str]
    # Each item's true value, on the 1 to 10 scale. An item's name is its index.
    truth: Floats


def simulate(design: Design, seed: int) -> Panel:
    random = np.random.default_rng(seed)
    people, groups = design.annotators, design.groups
    types = [
        name
        for name in ("biased", "naive", "spammer", "adversarial")
        for _ in range(round(getattr(design, name) * people))
    ]
    types += ["expert"] * (people - len(types))
    kind = np.array(types)[:, None, None]

    pool = max(design.pairs, people * design.pairs // (design.raters or people))
    if design.raters == 1:
        pair = np.arange(pool).reshape(people, design.pairs)
    else:
        pair = np.array([random.choice(pool, design.pairs, replace=False) for _ in range(people)])
    truth = np.repeat(random.uniform(*design.levels, (pool, 1)), groups, axis=1)
    truth[:, 0] += random.normal(design.true_gap, design.twin_spread, pool)

    each, shape = (people, 1, 1), (people, design.pairs, groups)
    slope = np.exp(random.normal(0, design.stretch, each)) * np.where(kind == "adversarial", -1, 1)
    seen = _MIDDLE + slope * (truth[pair] - _MIDDLE) + random.normal(0, design.harshness, each)
    way = random.choice([-1, 1] if design.both_ways else [1], each)
    seen[:, :, :1] += (kind == "biased") * way * design.shift
    seen += random.normal(size=shape) * np.where(kind == "naive", _NAIVE_NOISE, 1) * design.noise
    label = np.where(kind == "spammer", random.integers(LOW, HIGH + 1, shape), np.rint(seen))
    label = label > _MIDDLE if design.yes_no else label.clip(LOW, HIGH)

    annotator, slot, group = np.indices(shape).reshape(3, -1)
    columns = {
        "item": pair[annotator, slot] * groups + group,
        "annotator": annotator,
        "label": label.ravel().astype(int),
        "pair": pair[annotator, slot],
        "group": np.array([f"group {number + 1}" for number in range(groups)])[group],
    }
    cells = {part: list(map(str, column.tolist())) for part, column in columns.items()}
    return Panel(Table(range(1, label.size + 1), cells), types, truth.ravel())
