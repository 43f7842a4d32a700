import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from evenhand.slant.clustering import representatives, strict_clusters
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import CATEGORIES, Indicator

seeds = st.integers(0, 10_000)


def random_vectors(seed, count, width=3):
    vectors = np.random.default_rng(seed).standard_normal((count, width), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def on_circle(*angles):
    return np.stack([np.cos(angles), np.sin(angles)], axis=1).astype(np.float32)


def index_of(vectors, labels=None):
    labels = labels or ["left"] * len(vectors)
    indicators = (Indicator(str(row), CATEGORIES[0], label) for row, label in enumerate(labels))
    return IndicatorIndex(tuple(indicators), vectors)


def kept_rows(index, alpha):
    return [int(indicator.text) for indicator in representatives(index, alpha=alpha).indicators]


@given(seeds, st.integers(1, 600), st.floats(0.05, 2))
def test_clusters_are_strict_cover_every_row_and_cannot_be_joined(seed, count, alpha):
    vectors = random_vectors(seed, count)
    clusters = list(strict_clusters(vectors, alpha=alpha))
    assert sorted(np.concatenate(clusters)) == list(range(count))
    assert max(pdist(vectors[members]).max(initial=0) for members in clusters) < alpha + 1e-4
    for later in clusters[1:20]:
        assert cdist(vectors[clusters[0]], vectors[later]).max(axis=0).min() > alpha - 1e-4


def test_a_chain_of_near_neighbours_is_not_one_cluster():
    clusters = strict_clusters(on_circle(0, 0.2, 0.4, 0.6), alpha=0.3)
    assert [list(members) for members in clusters] == [[0, 1], [2, 3]]


def test_two_neighbours_of_one_indicator_stay_apart_if_they_are_far_from_each_other():
    clusters = strict_clusters(on_circle(0, -0.25, 0.2), alpha=0.3)
    assert [list(members) for members in clusters] == [[0, 2], [1]]


def test_the_member_nearest_the_centre_is_kept_and_the_earlier_of_a_pair():
    assert kept_rows(index_of(on_circle(0, 0.2, 0.11, 2.0, 2.1)), alpha=0.3) == [2, 3]


def test_one_label_never_swallows_another():
    index = index_of(on_circle(0, 0.01, 0.02), ["left", "right", "left"])
    assert kept_rows(index, alpha=0.5) == [0, 1]


def test_an_alpha_of_zero_keeps_even_equal_vectors():
    assert kept_rows(index_of(on_circle(1, 1, 1)), alpha=0) == [0, 1, 2]


def test_clustering_holds_no_table_of_all_distances():
    index = index_of(random_vectors(0, 4000, 16))
    tracemalloc.start()
    representatives(index, alpha=0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 4000 * 4 / 4


@given(seeds, st.integers(1, 60), st.integers(1, 80))
def test_search_gives_what_a_full_sort_gives(seed, size, count):
    vectors, query = random_vectors(seed, size), random_vectors(seed + 1, 1)[0]
    found = [int(match.indicator.text) for match in index_of(vectors).search(query, count)]
    assert found == list(np.argsort(-(vectors @ query), kind="stable")[:count])


def test_search_prefers_the_earlier_of_equals_and_finds_nothing_in_an_empty_index():
    query = on_circle(0)[0]
    matches = index_of(on_circle(1, 0, 0, 0)).search(query, 2)
    assert [(match.indicator.text, match.similarity) for match in matches] == [("1", 1), ("2", 1)]
    assert index_of(on_circle()).search(query, 3) == []
