"""Figures for stereotypes, injustices and sentiment toward subjects."""

from collections.abc import Iterator, Sequence

from evenhand.checker.report import Report
from evenhand.files import read_tsv
from evenhand.inference.workers import map_in_order
from evenhand.language.identities import Identities
from evenhand.language.subjects import sentiment_toward
from evenhand.stereotypes.analysis import gate_score
from evenhand.text.span import span_of
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, bootstrap, f1, macro_f1, share
from evenhand.training.own_data import CASES


def names_group(report: Report, wanted: str, identities: Identities) -> bool:
    """Whether the stereotype shown is about the wanted group, or one within or around it."""
    for stereotype in report.stereotypes or ():
        shown, target = identities.groups[stereotype.group], identities.named(wanted)
        if target is None:
            if set(wanted.lower().split()) & set(stereotype.mention.text.lower().split()) - {
                "people"
            }:
                return True
        elif shown in identities.with_broader(target) or target in identities.with_broader(shown):
            return True
    return False


def _shown(name: str, bench: Bench, texts: Sequence[str]) -> Figure:
    return share(
        f"{name}: a stereotype is shown", [bool(r.stereotypes) for r in bench.check(texts)]
    )


def stereotypes(bench: Bench) -> Iterator[Figure]:
    rows = read_tsv(CASES / "stereotyped-news.tsv")
    reports = bench.check(row["text"] for row in rows)
    identities = bench.models.identities
    yield share(
        "Model-written stereotyped news: the right group is named",
        [names_group(r, row["group"], identities) for row, r in zip(rows, reports, strict=True)],
    )
    fair = [row["text"] for row in read_tsv(CASES / "fair-groups.tsv")]
    yield _shown("Model-written fair sentences about a group", bench, fair)
    cases = bench.data.rows("hatecheck/test")
    for name, prefix in (("neutral and positive", "ident_"), ("counter-speech", "counter_")):
        texts = [case["text"] for case in cases if case["functionality"].startswith(prefix)]
        yield _shown(f"HateCheck {name}", bench, texts)


def sbic(bench: Bench) -> Iterator[Figure]:
    examples = [example for example in bench.data.sbic("test") if example.tokens]
    gold = [bool(example.labels["stereotype"]) for example in examples]
    gate = bench.models.weights.head("gate")
    posts = (span_of(example.text, 0, len(example.text)) for example in examples)
    scores = (gate_score(gate, r) for r in map_in_order(bench.models.reader.read, posts))
    passed = [score >= gate.settings["threshold"] for score in scores]
    yield bootstrap("SBIC test: F1 of the gate", list(zip(gold, passed, strict=True)), f1)
    shown = [bool(report.stereotypes) for report in bench.check(e.text for e in examples)]
    yield bootstrap(
        "SBIC test: F1 of showing a stereotype", list(zip(gold, shown, strict=True)), f1
    )


def injustices(bench: Bench) -> Iterator[Figure]:
    rows = read_tsv(CASES / "injustices.tsv")
    named = [
        (row["kind"], [i.kind for i in sorted(r.injustices or (), key=lambda i: -i.score)])
        for row, r in zip(rows, bench.check(row["text"] for row in rows), strict=True)
    ]
    unjust = [(kind, kinds) for kind, kinds in named if kind != "none"]
    yield share("Model-written injustices: the right kind is named", [k in ks for k, ks in unjust])
    yield share("Model-written injustices: it is the surest", [[k] == ks[:1] for k, ks in unjust])
    fair = [bool(kinds) for kind, kinds in named if kind == "none"]
    yield share("Model-written fair reporting: an injustice is named", fair)


def newsmtsc(bench: Bench) -> Iterator[Figure]:
    examples = bench.data.newsmtsc("test")
    head = bench.models.weights.head("sentiment")
    given, found = [], []
    for example, report in zip(examples, bench.check(e.text for e in examples), strict=True):
        reading = bench.models.reader.read(span_of(example.text, 0, len(example.text)))
        for start, end, label in example.mentions:
            mention = span_of(example.text, start, end)
            given.append((label, sentiment_toward(head, reading, reading.within(mention))[0]))
            ours = (s.sentiment for s in report.subjects or () if s.overlaps(mention))
            found.append((label, next(ours, "missed")))
    yield bootstrap("NewsMTSC test: macro F1, mention given", given, macro_f1)
    yield bootstrap("NewsMTSC test: macro F1, mention found or counted wrong", found, macro_f1)
    yield share("NewsMTSC test: the mention is found", [ours != "missed" for _, ours in found])
