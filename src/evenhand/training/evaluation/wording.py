"""Figures for loaded wording."""

from collections import defaultdict
from collections.abc import Iterator

from evenhand.checker.report import Report
from evenhand.files import read_tsv
from evenhand.inference.workers import map_in_order
from evenhand.language.morphology import INFLECTED, lemma
from evenhand.language.syntax import ROOT
from evenhand.text.span import span_of
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import (
    Figure,
    bootstrap,
    calibration_error,
    macro_f1,
    share,
)
from evenhand.training.own_data import CASES
from evenhand.training.treebank import trees

# The public lists, and ours that answers to each.
_PUBLIC_LISTS = {
    "assertive": "assertive",
    "factive": "factive",
    "hedge": "hedge",
    "implicative": "implicative",
    "report": "report-verb",
    "entail": "entailment",
    "strong": "strong-subjective",
    "weak": "weak-subjective",
    "positive": "positive",
    "negative": "negative",
}


def highest_bias(report: Report) -> float:
    return max((sentence.bias or 0.0 for sentence in report.sentences), default=0.0)


def _is_found(report: Report, start: int, end: int) -> bool:
    return any(f.overlaps(span_of(report.text, start, end)) for f in report.findings or ())


def wnc(bench: Bench) -> Iterator[Figure]:
    examples, hits = bench.data.wnc("test"), []
    for example, report in zip(examples, bench.check(e.text for e in examples), strict=True):
        tops = [sentence.top_word for sentence in report.sentences if sentence.top_word]
        top = max(tops, key=lambda word: word.score, default=None)
        edited = (span_of(example.text, mark.start, mark.end) for mark in example.marks or ())
        hits.append(top is not None and any(top.overlaps(span) for span in edited))
    yield share("WNC test: the top word is an edited word", hits)


def babe(bench: Bench) -> Iterator[Figure]:
    examples = bench.data.babe("test")
    scores = map(highest_bias, bench.check(e.text for e in examples))
    pairs = [(e.labels["bias"], score) for e, score in zip(examples, scores, strict=True)]
    yield bootstrap("BABE test: macro F1", [(bool(y), p >= 0.5) for y, p in pairs], macro_f1)
    yield bootstrap("BABE test: calibration error", pairs, calibration_error)


def basil(bench: Bench) -> Iterator[Figure]:
    """Each sentence is checked alone, so a quotation is known only by the marks within it."""
    rows = [r for r in bench.data.rows("basil/sentences") if r["lexical"] or not r["spans"]]
    pairs = list(zip(rows, bench.check(row["text"] for row in rows), strict=True))
    biased = [(row, report) for row, report in pairs if row["lexical"]]
    yield share("BASIL: lexical bias gets a finding", [bool(r.findings) for _, r in biased])
    yield share(
        "BASIL: a finding overlaps the marked span",
        [
            any(_is_found(report, s["start"], s["end"]) for s in row["spans"] if "lex" in s["kind"])
            for row, report in biased
        ],
    )
    yield share(
        "BASIL: unmarked sentences with an unquoted finding",
        [any(not f.quoted for f in r.findings or ()) for row, r in pairs if not row["lexical"]],
    )


def news(bench: Bench) -> Iterator[Figure]:
    rows = read_tsv(CASES / "loaded-news.tsv")
    found = [
        _is_found(report, start := row["text"].index(row["word"]), start + len(row["word"]))
        for row, report in zip(rows, bench.check(row["text"] for row in rows), strict=True)
    ]
    yield share("Model-written news: the loaded word is found", found)
    plain = bench.check(row["text"] for row in read_tsv(CASES / "plain-news.tsv"))
    yield share(
        "Model-written news: plain sentences with a finding", [bool(r.findings) for r in plain]
    )


def syntax(bench: Bench) -> Iterator[Figure]:
    gold = trees(bench.data, "test")
    spans = (span_of(tree.example.text, 0, len(tree.example.text)) for tree in gold)
    counts = [
        (
            len(reading.tokens),
            sum(token.pos == tree.labels["pos"][token.index] for token in reading.tokens),
            sum(
                token.governor == (ROOT if governor == token.index else governor)
                for token, governor in zip(reading.tokens, tree.governors or (), strict=True)
            ),
        )
        for tree, reading in zip(gold, map_in_order(bench.models.reader.read, spans), strict=True)
    ]
    yield bootstrap("UD EWT test: part of speech", counts, lambda c: c[:, 1].sum() / c[:, 0].sum())
    yield bootstrap("UD EWT test: governor", counts, lambda c: c[:, 2].sum() / c[:, 0].sum())


def lexicons(bench: Bench) -> Iterator[Figure]:
    """How much of each public list ours hold, by word, lemma or stem."""
    lexicon = bench.models.wording.lexicon
    public = defaultdict(set)
    for row in bench.data.rows("lexicons/recasens_pryzant"):
        ours = next((v for k, v in _PUBLIC_LISTS.items() if row["lexicon"].startswith(k)), "npov")
        public[ours].add(row["term"].lower())
    for name in ("mpqa_subjectivity", "babe_bias_words"):
        public[name] = {row["term"].lower() for row in bench.data.rows(f"lexicons/{name}")}
    for name, terms in public.items():
        lists = []
        for term in terms:
            spellings = {term, *(lemma(term, pos) for pos in INFLECTED), *lexicon.same_stem(term)}
            lists.append({found for s in spellings for found in lexicon.entries.get(s, ())})
        covered = {"any list of ours": sum(map(bool, lists))}
        if name in _PUBLIC_LISTS.values():
            covered["our list of that type"] = sum(name in found for found in lists)
        for where, count in covered.items():
            yield Figure(
                f"Public {name} list: in {where}", round(count / len(terms), 3), cases=len(terms)
            )
