"""Compares groups over a stream of documents or reports."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from evenhand.checker.models import LoadedModels
from evenhand.coverage import topics
from evenhand.coverage.differences import overall_differences
from evenhand.coverage.feeding import Entry, Feeder
from evenhand.coverage.meaning import embed_leads, topics_by_meaning
from evenhand.coverage.measures import LOADED_WORDS
from evenhand.coverage.methods import methods_paragraph
from evenhand.coverage.notes import SMALL_SAMPLE, notes_on, why_not_compared
from evenhand.coverage.question import Question
from evenhand.coverage.records import Circle, Comparison, Difference, Group, LeftOut, Pair
from evenhand.coverage.sampling import Coding, Sampler
from evenhand.coverage.table import Table
from evenhand.coverage.tally import GroupTally, Tally
from evenhand.coverage.trend import trend
from evenhand.coverage.validation import validate
from evenhand.coverage.words import distinctive_words
from evenhand.errors import InputError
from evenhand.settings.options import CheckOptions

_MOST_FORMS = 20


def compare(
    entries: Iterable[Entry],
    question: Question,
    models: LoadedModels,
    *,
    options: CheckOptions | None = None,
    codings: Mapping[str, Coding] | None = None,
    unread: Iterable[LeftOut] = (),
) -> Comparison:
    """Documents are checked with `options`. `unread` may grow meanwhile, and joins the log."""
    feeder = Feeder(question, models, options or CheckOptions(suggestions=False))
    sampler = Sampler(question.sample_size or 0, codings or {})
    tally = Tally(question, sampler if question.sample_size or codings else None)
    for report in feeder.reports(entries):
        tally.add(report)

    places = _comparable(tally)
    table, kept = Table(tally, places), [tally.groups[place] for place in places]
    if codings and not sampler.coded:
        raise InputError(
            "None of the coded sentences is in this comparison. Give the same texts and groups as "
            "when the sample was drawn, and keep the items' ids."
        )
    groups = tuple(_group(table, group) for group in kept)
    within, pairs = _paired(tally, table, models) if question.is_paired else (None, None)
    framing = {measure.name for measure in topics.FRAMING_MEASURES}
    result = Comparison(
        groups=groups,
        differences=overall_differences(table),
        too_small=min(group.clusters for group in groups) < SMALL_SAMPLE,
        within_topics=within,
        framing=within and tuple(d for d in within if d.significant and d.measure in framing),
        pairs=pairs,
        validation=validate(table, sampler.coded) if codings else None,
        words=tuple(distinctive_words(kept, question.named)),
        circles=tuple(
            circle for pair in zip(kept, groups, strict=True) for circle in _circles(*pair)
        ),
        trend=trend(table),
        notes=(),
        methods="",
        sample=sampler.sample(list(table.rows)),
        left_out=(*unread, *tally.left_out, *_not_compared(tally, places, pairs)),
        tally=tally,
    )
    notes = tuple(notes_on(result, codings=len(codings or ())))
    return replace(result, notes=notes, methods=methods_paragraph(result, rereads=feeder.rereads))


def _comparable(tally: Tally) -> list[int]:
    places = [place for place, group in enumerate(tally.groups) if group.documents > 1]
    if len(places) < 2:
        raise InputError(why_not_compared(tally))
    if tally.question.by and not tally.question.groups:
        places.sort(key=lambda place: tally.groups[place].name.casefold())
    return places


def _group(table: Table, group: GroupTally) -> Group:
    rows = table.rows[group.name]
    return Group(
        group.name,
        group.documents,
        len(np.unique(table.cluster_of[rows])),
        group.evidence.any.total,
        table.rates(rows),
        dict(group.matched.most_common(_MOST_FORMS)),
    )


def _circles(tally: GroupTally, group: Group) -> Iterator[Circle]:
    if words := group.rates.get(LOADED_WORDS.name):
        for (sentiment, kind), count in tally.evidence.circles.most_common():
            if sentiment:
                yield Circle(
                    sentiment, group.name, kind, count, round(100 * count / words.out_of, 6)
                )


def _paired(
    tally: Tally, table: Table, models: LoadedModels
) -> tuple[tuple[Difference, ...], tuple[Pair, ...]]:
    vectors = None
    if tally.question.pair_by_meaning:
        vectors = embed_leads(tally.topics, models.embedder, tally.aliases)
    differences: list[Difference] = []
    pairs: list[Pair] = []
    is_clustered = tally.question.cluster not in (None, tally.question.pair_by)
    for contrast in table.contrasts():
        if vectors is None:
            shared = topics.topics_by_column(contrast, tally.topics)
        else:
            shared = topics_by_meaning(contrast, vectors)
        differences += topics.within_topics(table, contrast, shared, is_clustered=is_clustered)
        pairs += topics.pairs(table, contrast, shared, tally.ids)
    return tuple(differences), tuple(pairs)


def _not_compared(
    tally: Tally, places: list[int], pairs: tuple[Pair, ...] | None
) -> Iterator[LeftOut]:
    paired = {row for pair in pairs or () for side in pair.sides for row in side.rows}
    kept = set(places)
    for row, (document, place) in enumerate(zip(tally.ids, tally.group_of, strict=True)):
        if place not in kept:
            yield LeftOut(document, "documents", 1, "group-of-one", tally.groups[place].name)
        elif pairs is not None and row not in paired:
            yield LeftOut(document, "unpaired documents", 1, "no-partner", tally.groups[place].name)
