"""A few mutations for each parser. benchmarks/fuzz.py tries many more."""

import pytest
from fuzzing import TARGETS, is_refused

TRIES = 15
# Mutations that once found a fault.
FOUND = {"feed.rss": [1208], "table.parquet": [688]}


@pytest.mark.parametrize("name", TARGETS)
def test_a_damaged_file_is_read_or_refused_clearly(tmp_path, name):
    for seed in [*range(TRIES), *FOUND.get(name, ())]:
        try:
            is_refused(name, seed, tmp_path)
        except Exception as error:
            pytest.fail(f"Seed {seed} gives {error!r}.")
