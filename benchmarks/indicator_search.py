"""Time to search among 100,000 indicators, and time and memory to cluster an index.

python benchmarks/indicator_search.py [INDEX]

Search is exact, so its time does not depend on what the vectors mean, and random ones serve.
Clustering does depend on it, so it is measured on INDEX. Both run on one thread.
"""

import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from evenhand.formats.index_file import read_index, write_index
from evenhand.inference.embedder import WIDTH, Embedder
from evenhand.inference.models import EMBEDDER
from evenhand.inference.store import ModelStore
from evenhand.slant.clustering import representatives
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import CATEGORIES, Indicator

SIZE = 100_000
DESCRIPTORS = 200
ALPHAS = (0.3, 0.5, 0.7, 0.9)


def random_index() -> IndicatorIndex:
    vectors = np.random.default_rng(0).standard_normal((SIZE, WIDTH), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    indicators = (Indicator(f"Indicator {row}", CATEGORIES[0], "left") for row in range(SIZE))
    return IndicatorIndex(tuple(indicators), vectors)


def time_search() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "random.index")
        write_index(random_index(), path)
        start = time.process_time()
        index = read_index(path)
        seconds = time.process_time() - start
        print(f"{path.stat().st_size / 1e6:.0f} MB, loaded in {seconds:.2f} CPU seconds\n")
    embedder = Embedder(ModelStore().fetch(EMBEDDER))
    embedder.embed("Loads the graph")
    times = []
    for number in range(DESCRIPTORS):
        start = time.process_time()
        vector = embedder.embed(f"Quotes {number} critics of the bill and none of its supporters")
        embedded = time.process_time()
        index.search(vector, 10)
        end = time.process_time()
        times.append((end - embedded, end - start))
    print("| A descriptor | Median CPU ms | 95th percentile |\n|---|--:|--:|")
    figures = np.percentile(times, [50, 95], axis=0).T * 1000
    for name, (median, slow) in zip(("Search", "Embedding and search"), figures, strict=True):
        print(f"| {name} | {median:.1f} | {slow:.1f} |")


def time_clustering(index: IndicatorIndex) -> None:
    print(f"\n| Alpha | Kept | {' | '.join(index.labels)} | CPU seconds | Peak extra MB |")
    print(f"|{'--:|' * (len(index.labels) + 4)}")
    for alpha in ALPHAS:
        tracemalloc.start()
        start = time.process_time()
        kept = representatives(index, alpha=alpha)
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        counts = Counter(indicator.label for indicator in kept.indicators)
        by_label = " | ".join(f"{counts[label]:,}" for label in index.labels)
        print(f"| {alpha} | {len(kept):,} | {by_label} | {seconds:.1f} | {peak / 1e6:.0f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        time_search()
        if sys.argv[1:]:
            time_clustering(read_index(Path(sys.argv[1])))
