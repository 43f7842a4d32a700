"""How far a study and its people have come."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import mean

from django.db.models import Avg, Count, F, Q, Sum, Value
from django.db.models.functions import Least

from evenhand.labels.records import Record
from evenhand.workbench.studies.answers import matches_gold
from evenhand.workbench.studies.models import Assignment, Study, Unit
from evenhand.workbench.studies.stored import judged


@dataclass(frozen=True, slots=True)
class Person(Record):
    name: str
    role: str
    # `active`, `finished`, `screened-out`, `stopped` or `imported`.
    standing: str
    judgements: int
    skipped: int
    mean_seconds: float | None
    gold_questions: int
    gold_accuracy: float | None
    survey_score: float | None
    set_aside: bool


@dataclass(frozen=True, slots=True)
class Progress(Record):
    name: str
    title: str
    state: str
    # Without gold questions, and without pairs that wait for review.
    items: int
    finished_items: int
    judgements: int
    judgements_wanted: int
    pairs: int
    pairs_to_review: int
    # Pairs with a free place, when too little else is left to put between their halves.
    pairs_stranded: int
    gold_questions: int
    # Kept in the history only: a half of an abandoned pair, or an answer that came too late.
    uncounted: int


def progress_of(study: Study) -> Progress:
    wanted = study.spec.annotators
    live = (Unit.State.OPEN, Unit.State.FULL)
    units = study.units.aggregate(
        items=Sum("size", filter=Q(state__in=live), default=0),
        pairs=Count("pk", filter=Q(size__gt=1, state__in=live)),
        pairs_to_review=Count("pk", filter=Q(state=Unit.State.REVIEW)),
        gold_questions=Count("pk", filter=Q(state=Unit.State.GOLD)),
    )
    by_item = judged(study).filter(unit__state__in=live).values("item").annotate(n=Count("pk"))
    counts = by_item.aggregate(
        judgements=Sum(Least(F("n"), Value(wanted)), default=0),
        finished_items=Count("item", filter=Q(n__gte=wanted)),
    )
    saved = Assignment.objects.filter(member__study=study, revision__gt=0)
    free = study.units.filter(state=Unit.State.OPEN)
    is_short = free.count() <= study.spec.twins.gap
    return Progress(
        pairs_stranded=free.filter(size__gt=1).count() if is_short else 0,
        name=study.name,
        title=study.title,
        state=study.state,
        judgements_wanted=units["items"] * wanted,
        uncounted=saved.filter(counted=False, skipped=False).count(),
        **units,
        **counts,
    )


def people_in(study: Study, *, pseudonymous: bool = False) -> dict[int, Person]:
    """By the member's id."""
    marks = defaultdict(list)
    gold = Assignment.objects.filter(unit__study=study, unit__state=Unit.State.GOLD, revision__gt=0)
    for member_id, answers, right in gold.values_list("member", "answers", "item__gold"):
        marks[member_id].append(matches_gold(study.spec, answers, right or {}))
    answered = Q(assignments__revision__gt=0, assignments__skipped=False)
    members = study.members.annotate(
        judgements=Count("assignments", filter=answered),
        skips=Count("assignments", filter=Q(assignments__skipped=True)),
        seconds=Avg("assignments__seconds", filter=answered),
    )
    return {
        member.pk: Person(
            name=member.pseudonym if pseudonymous else member.name,
            role=member.role,
            standing=member.standing if member.user_id else "imported",
            judgements=member.judgements,
            skipped=member.skips,
            mean_seconds=None if member.seconds is None else round(member.seconds, 1),
            gold_questions=len(marks[member.pk]),
            gold_accuracy=float(mean(marks[member.pk])) if marks[member.pk] else None,
            survey_score=member.survey_score,
            set_aside=member.set_aside,
        )
        for member in members.order_by("pseudonym" if pseudonymous else "name")
    }
