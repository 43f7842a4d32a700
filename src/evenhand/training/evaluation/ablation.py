"""The injustice paper's ablation, as three heads over one adapter's cached states."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, share
from evenhand.training.heads import HeadFitter
from evenhand.training.own_data import labelled_news
from evenhand.training.word_head import TaggedSentence, WordHead, fit_word_head
from evenhand.wording.tagger import FEATURES

VARIANTS = {"encoder alone": 0, "with expert features": FEATURES - 1, "with TMI too": FEATURES}


def top_word_hits(head: WordHead, sentences: Sequence[TaggedSentence]) -> list[int]:
    return [int(s.shares[s.is_word][head.word_logits(s).argmax()] > 0) for s in sentences]


def ablation(bench: Bench, work: Path) -> Iterator[Figure]:
    fitter = HeadFitter(bench.data, bench.store, work)
    train = fitter.tagged(fitter.word_examples())
    heads = {name: fit_word_head(train, used) for name, used in VARIANTS.items()}
    tests = {
        "WNC test": bench.data.wnc("test"),
        "model-labelled news dev": [e for e in labelled_news(bench.data, "dev") if e.marks],
    }
    for test, examples in tests.items():
        sentences = fitter.tagged(examples)
        before = None
        for name, head in heads.items():
            hits = top_word_hits(head, sentences)
            yield share(f"Ablation, {test}: {name}", hits)
            if before:
                gains = [now - then for now, then in zip(hits, before, strict=True)]
                yield share(f"Ablation, {test}: {name}, paired gain", gains)
            before = hits
