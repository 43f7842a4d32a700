"""Chooses, on dev, how much evidence a stereotype or an injustice needs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.files import read_tsv
from evenhand.inference.embedder import Embedder
from evenhand.inference.shipped import Head, softmax
from evenhand.language.identities import Identities
from evenhand.language.reading import Reading
from evenhand.stereotypes.analysis import StereotypeAnalysis, gate_score
from evenhand.stereotypes.catalogue import Catalogue
from evenhand.stereotypes.injustices import KINDS
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.training.example import Example
from evenhand.training.own_data import EXAMPLES
from evenhand.wording.tagger import Tagger

# The share of each style of fair dev sentence that may pass the gate.
GATE_FALSE_ALARMS = {"news": 0.03, "plain": 0.02, "counter": 0.1}
# The share of real news sentences that may pass it when they only refer to a group.
NEWS_FALSE_ALARMS = 0.001
# The share of stereotyped dev sentences whose best match is judged too far to show.
TOO_FAR = 0.05
INJUSTICE_PRECISION = 0.7


def gate_dev() -> list[tuple[Example, str]]:
    rows = read_tsv(EXAMPLES / "stereotypes-dev.tsv")
    return [(Example(row["text"], group=row["group"] or None), row["style"]) for row in rows]


def gate_settings(
    gate: Head, readings: Sequence[Reading], news: Sequence[Reading], embedder: Embedder
) -> dict[str, float]:
    """`readings` are those of `gate_dev`, and `news` those of real sentences with no stereotype."""
    cases = list(zip(gate_dev(), readings, strict=True))
    cuts = [
        np.quantile(
            [gate_score(gate, r) for (e, s), r in cases if s == style and not e.group], 1 - most
        )
        for style, most in GATE_FALSE_ALARMS.items()
    ]
    # Nothing is shown that the gate itself holds to be less likely than not.
    threshold = round(float(max(0.5, *cuts)), 3)
    in_news = np.quantile([gate_score(gate, reading) for reading in news], 1 - NEWS_FALSE_ALARMS)
    settings = {
        "threshold": threshold,
        "reference_threshold": round(max(threshold, float(in_news)), 3),
    }
    identities = Identities()
    open_gate = replace(gate, settings={**settings, "least_similarity": -1.0})
    analysis = StereotypeAnalysis(open_gate, embedder, identities, Catalogue(embedder, identities))
    similarities = [
        found.similarity
        for (example, _), reading in cases
        if example.group
        for found in analysis.analyse(
            Passage(Document(example.text)), reading, identities.mentions(reading)
        ).stereotypes
    ]
    least = round(float(np.quantile(similarities, TOO_FAR)), 2)
    return {**settings, "least_similarity": least}


def injustice_thresholds(
    head: Head, tagger: Tagger, examples: Sequence[Example], readings: Sequence[Reading]
) -> dict[str, float]:
    """For each kind, the lowest score above which enough dev words bear that kind."""
    scored: list[list[tuple[float, bool]]] = [[] for _ in KINDS]
    for example, reading in zip(examples, readings, strict=True):
        gold, shares = dict(example.kinds()), softmax(head.linear("out", reading.states.last))
        for at, score in enumerate(tagger.word_scores(reading)):
            if (kind := int(shares[at].argmax())) < len(KINDS):
                scored[kind].append((score * float(shares[at, kind]), gold.get(at) == kind))
    thresholds = {}
    for name, pairs in zip(KINDS, scored, strict=True):
        scores, right = np.array(sorted(pairs, reverse=True)).T
        precise = np.cumsum(right) >= INJUSTICE_PRECISION * np.arange(1, len(right) + 1)
        thresholds[str(name)] = round(float(scores[precise].min(initial=1.0)), 3)
    return thresholds
