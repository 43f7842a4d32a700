"""A study's rows, as the records that the formats and the statistics take."""

from collections import defaultdict
from typing import Any

from django.db.models import Q, QuerySet

from evenhand.formats.annotations import records
from evenhand.formats.annotations.records import Dataset, Judgement, Relation, Suggestion
from evenhand.workbench.studies.answers import from_json, span_from_json
from evenhand.workbench.studies.models import Assignment, Item, Study, Unit


def judged(study: Study) -> QuerySet[Assignment]:
    """The answers that count."""
    return Assignment.objects.filter(member__study=study, counted=True, revision__gt=0)


def names_in(study: Study, *, pseudonymous: bool = False) -> dict[int, str]:
    return dict(study.members.values_list("pk", "pseudonym" if pseudonymous else "name"))


def load_dataset(study: Study, *, pseudonymous: bool = False, only_judged: bool = False) -> Dataset:
    """With skips. A pseudonymous one also lacks the times, which could tell who was at work."""
    names = names_in(study, pseudonymous=pseudonymous)
    given = Assignment.objects.filter(Q(counted=True) | Q(skipped=True), member__study=study)
    rows = given.filter(revision__gt=0).order_by("pk")
    judgements = defaultdict(list)
    for item, member, answers, skipped, seconds, time, relations in rows.values_list(
        "item", "member", "answers", "skipped", "seconds", "time", "relations"
    ):
        # Somebody who joined after the names were read belongs to a later look.
        if member in names:
            when = None if pseudonymous else time or None
            links = tuple(map(_relation, relations or ()))
            judgement = Judgement(names[member], from_json(answers), skipped, seconds, when, links)
            judgements[item].append(judgement)
    items = study.items.exclude(is_twin=True, unit__state=Unit.State.REVIEW).order_by("pk")
    if only_judged:
        items = items.filter(pk__in=rows.values("item"))
    fields = ("pk", "key", "text", "metadata", "pair", "group", "suggestions")
    return Dataset(
        study.spec.records,
        tuple(
            records.Item(
                key,
                text,
                metadata,
                pair or None,
                group or None,
                tuple(judgements[pk]),
                tuple(map(_suggestion, suggestions or ())),
            )
            for pk, key, text, metadata, pair, group, suggestions in items.values_list(*fields)
        ),
    )


def _relation(stored: list[Any]) -> Relation:
    source, target, label = stored
    return Relation(span_from_json(source), span_from_json(target), label)


def _suggestion(stored: dict[str, Any]) -> Suggestion:
    return Suggestion(stored["model"], from_json(stored["answers"]), stored["score"])


def decisions_in(study: Study) -> dict[str, dict[str, Any]]:
    decided = Item.objects.filter(study=study, decision__isnull=False)
    return {
        key: from_json(answers or {}) for key, answers in decided.values_list("key", "decision")
    }
