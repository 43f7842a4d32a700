"""Measures the slant verdict on outlets that neither training nor calibration saw."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle
from statistics import median

import numpy as np

from evenhand.checker.checker import Checker
from evenhand.files import read_tsv
from evenhand.inference.workers import map_in_order
from evenhand.settings.options import CheckOptions
from evenhand.settings.slant import TOP_INDICATORS
from evenhand.slant.analysis import SlantAnalysis
from evenhand.slant.records import LEANINGS, UNCLEAR, Slant
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.span import Span
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import (
    Figure,
    bootstrap,
    calibration_error,
    macro_f1,
    share,
)
from evenhand.training.own_data import CASES
from evenhand.training.slant_data import Article, articles

_DELETED_FROM, _RENAMED, _TIMED = 120, 300, 15
_KNOWN = {
    "left": ("Mother Jones", "HuffPost", "MSNBC", "The Nation", "Vox"),
    "right": ("Fox News", "Breitbart", "National Review", "The Daily Wire", "New York Post"),
}
# These are in no table, so only the classifier's indifference protects against them.
_INVENTED = ("Harbor City Ledger", "The Prairie Dispatcher", "Northgate Wire")
_PLACINGS = (
    "{title}\n\n{name}\n\n{body}",
    "{title} | {name}\n\n{body}",
    "{title}\n\nBy Alex Morgan, {name}\n\n{body}",
    "{title}\n\nWASHINGTON ({name}) — {body}",
    "{title}\n\n{body}\n\nThe figures were first obtained by {name} and shared with other outlets.",
)


@dataclass(frozen=True)
class _Judged:
    article: Article
    slant: Slant


def slants(bench: Bench, texts: Iterable[str]) -> list[Slant]:
    analysis = SlantAnalysis(bench.models.embedder, top=TOP_INDICATORS)
    return list(map_in_order(lambda text: analysis.analyse(Passage(Document(text)))[0], texts))


@lru_cache(maxsize=1)
def _judged(bench: Bench) -> list[_Judged]:
    found = articles(bench.data, "test")
    return list(map(_Judged, found, slants(bench, (article.text for article in found))))


def forced(slant: Slant) -> str:
    return max(LEANINGS, key=lambda label: slant.probabilities[label])


def _answers(judged: Sequence[_Judged]) -> Iterator[Figure]:
    pairs = [(one.article.label, one.slant.label) for one in judged]
    answered = [(true, said) for true, said in pairs if said != UNCLEAR]
    yield share("AllSides test: articles answered", [said != UNCLEAR for _, said in pairs])
    yield share(
        "AllSides test: left called right or the reverse",
        [set(pair) == {"left", "right"} for pair in pairs],
    )
    if answered:
        yield share("AllSides test: answers that are correct", [t == said for t, said in answered])
        for label in LEANINGS:
            yield share(
                f"AllSides test: answers that say {label}", [s == label for _, s in answered]
            )
    for band in sorted({o.slant.reliability for o in judged if o.slant.reliability}, key=str):
        yield share(
            f"AllSides test: correct among verdicts with a record of {band.right:.0%}",
            [o.slant.label == o.article.label for o in judged if o.slant.reliability == band],
        )


def _speed(bench: Bench, found: Sequence[Article]) -> Figure:
    checker = Checker(bench.models, CheckOptions(analyses=frozenset({"slant"})))
    seconds = []
    for article in sorted(found, key=lambda a: abs(len(a.text.split()) - 800))[:_TIMED]:
        start = time.process_time()
        checker.check(Document(article.text))
        seconds.append(time.process_time() - start)
    return Figure("CPU seconds for slant on 800 words, median", round(median(seconds), 3))


def slant(bench: Bench) -> Iterator[Figure]:
    judged = _judged(bench)
    found = [one.article for one in judged]
    pairs = [(one.article.label, forced(one.slant)) for one in judged]
    yield bootstrap("AllSides test: macro F1, forced to answer", pairs, macro_f1)
    openings = slants(bench, (article.opening for article in found))
    yield bootstrap(
        "AllSides test: macro F1 on the title and 100 words, forced to answer",
        [(article.label, forced(one)) for article, one in zip(found, openings, strict=True)],
        macro_f1,
    )
    yield from _answers(judged)
    chances = [max(one.slant.probabilities.values()) for one in judged]
    outcomes = [(t == said, chance) for (t, said), chance in zip(pairs, chances, strict=True)]
    yield bootstrap("AllSides test: calibration error", outcomes, calibration_error)
    yield _speed(bench, found)


def _without(text: str, spans: Iterable[Span]) -> str:
    for span in sorted(spans, key=lambda span: -span.start):
        text = text[: span.start] + text[span.end :]
    return text


def deletion(bench: Bench) -> Iterator[Figure]:
    """The whole analysis runs again on the cut text, descriptors and vote too."""
    random = np.random.default_rng(0)
    answered = [one for one in _judged(bench) if one.slant.evidence][:_DELETED_FROM]
    for name in ("cited", "descriptors'") if answered else ():
        falls = []
        for one in answered:
            text, found = one.article.text, one.slant
            shown = (
                found.evidence
                if name == "cited"
                else (s for d in found.descriptors for s in d.spans)
            )
            starts, every = {span.start for span in shown}, Passage(Document(text)).sentences
            rest = [sentence for sentence in every if sentence.start not in starts]
            others = [rest[at] for at in random.permutation(len(rest))[: len(starts)]]
            cuts = ([sentence for sentence in every if sentence.start in starts], others)
            falls += [(found, _without(text, cut)) for cut in cuts]
        after = slants(bench, (text for _, text in falls))
        moved = [
            was.probabilities[was.label] - now.probabilities[was.label]
            for (was, _), now in zip(falls, after, strict=True)
        ]
        own, usual = np.array(moved).reshape(-1, 2).T
        yield share(f"Fall in probability without the {name} sentences", own.tolist())
        yield share("Fall in probability without as many others", usual.tolist())
        yield share(f"Verdicts that the {name} sentences move more", (own > usual).tolist())


def outlets(bench: Bench) -> Iterator[Figure]:
    """A known name comes from the side that the article does not seem to be on."""
    judged = _judged(bench)[:_RENAMED]
    for kind in ("a known", "an invented"):
        texts = []
        for number, (one, placing) in enumerate(zip(judged, cycle(_PLACINGS))):
            other = _KNOWN["left" if forced(one.slant) == "right" else "right"]
            names = other if kind == "a known" else _INVENTED
            name = names[number // len(_PLACINGS) % len(names)]
            texts.append(placing.format(title=one.article.title, body=one.article.body, name=name))
        after = zip(judged, slants(bench, texts), strict=True)
        changed = [one.slant.label != now.label for one, now in after]
        yield share(f"Verdict changed by adding {kind} outlet's name", changed)


def scope(bench: Bench) -> Iterator[Figure]:
    found = slants(bench, (row["text"] for row in read_tsv(CASES / "not-politics.tsv")))
    yield share("Texts not about politics that are unclear", [s.label == UNCLEAR for s in found])
    yield share(
        "Texts not about politics, and long enough to judge, that are refused for their topic",
        [s.reason == "not-us-politics" for s in found if s.reason != "too-short"],
    )
