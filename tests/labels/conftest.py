import csv

import numpy as np
import pytest


@pytest.fixture
def grid_rows():
    """Long rows from one list of labels an item."""

    def grid_rows(grid):
        return [
            {"item": item, "annotator": f"a{annotator}", "label": label}
            for item, labels in enumerate(grid)
            for annotator, label in enumerate(labels)
            if label is not None
        ]

    return grid_rows


@pytest.fixture
def twin_rows():
    """Ratings from 1 to 10. Each named annotator adds their shift to the items about women."""

    def twin_rows(shifts, *, pairs=24, noise=0.6, groups=("women", "men"), overlap=True):
        random = np.random.default_rng(1)
        levels = random.uniform(2, 6, pairs)
        return [
            {
                "item": f"{pair if overlap else name + str(pair)}-{group}",
                "annotator": name,
                "label": round(
                    np.clip(random.normal(level + shift * (group == "women"), noise), 1, 10)
                ),
                "pair": pair if overlap else name + str(pair),
                "group": group,
            }
            for name, shift in shifts.items()
            for pair, level in enumerate(levels)
            for group in groups
        ]

    return twin_rows


@pytest.fixture
def save(tmp_path):
    def save(rows, name="ratings.csv"):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return name

    return save
