"""Who holds a place on which unit. Call everything here inside `turns.changing`."""

from collections.abc import Sequence

from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from evenhand.workbench.studies.models import Assignment, Item, Member, Study, Unit

State = Unit.State
BATCH = 500


def unseen(member: Member, state: str, count: int, *, after: float, widest: int) -> list[Unit]:
    """The next units that the person has never had, going round the pool from a rank."""
    had = Assignment.objects.filter(member=member, unit=OuterRef("pk"))
    units = Unit.objects.filter(~Exists(had), study=member.study_id, state=state, size__lte=widest)
    found = list(units.filter(rank__gt=after).order_by("rank")[:count])
    if len(found) < count:
        found += units.filter(rank__lte=after).order_by("rank")[: count - len(found)]
    return found


def take(study: Study, unit: Unit, change: int = 1) -> None:
    unit.taken += change
    if unit.state in (State.OPEN, State.FULL):
        unit.state = State.FULL if unit.taken >= study.spec.annotators else State.OPEN
    unit.save(update_fields=["taken", "state"])


def settle(study: Study, member: Member, unit: Unit) -> None:
    """After a save. A skip gives the whole unit back, and a late answer takes a free place."""
    held = Assignment.objects.filter(member=member, unit=unit)
    rows = list(held.values_list("counted", "skipped"))
    holds = any(counted for counted, _ in rows)
    is_whole = len(rows) == unit.size and not any(skipped for _, skipped in rows)
    if holds != is_whole and (holds or unit.state != State.FULL):
        held.update(counted=is_whole)
        take(study, unit, 1 if is_whole else -1)


def release(study: Study, member: Member, *, finished_too: bool = False) -> None:
    """Returns a person's unfinished units whole. Their answers stay in the history."""
    own = member.assignments.all()
    units = list((own if finished_too else own.filter(revision=0)).values_list("unit", flat=True))
    for start in range(0, len(units), BATCH):
        batch = units[start : start + BATCH]
        own.filter(unit__in=batch, position=None, revision=0).delete()
        own.filter(unit__in=batch).update(counted=False)
    recount_some(study, units)
    member.queue, member.expires = [], None
    member.save()


def release_abandoned(study: Study, but: Member) -> bool:
    """Only when somebody runs short, so that a break costs nothing while there is other work."""
    late = list(study.members.filter(expires__lt=timezone.now()).exclude(pk=but.pk))
    for member in late:
        release(study, member)
    return bool(late)


def recount_some(study: Study, units: Sequence[int]) -> None:
    for start in range(0, len(units), BATCH):
        recount(study, Unit.objects.filter(pk__in=units[start : start + BATCH]))


def recount(study: Study, units: QuerySet[Unit]) -> None:
    holders = Assignment.objects.filter(unit=OuterRef("pk"), counted=True).values("unit")
    people = holders.annotate(people=Count("member", distinct=True)).values("people")
    units.update(taken=Coalesce(Subquery(people), 0))
    units.filter(state=State.OPEN, taken__gte=study.spec.annotators).update(state=State.FULL)
    units.filter(state=State.FULL, taken__lt=study.spec.annotators).update(state=State.OPEN)


def take_stock(study: Study) -> None:
    """After a change to the study's items."""
    items = Item.objects.filter(study=study)
    study.size = items.count()
    study.widest = study.units.aggregate(widest=Max("size"))["widest"] or 1
    study.has_gold = study.units.filter(state=State.GOLD).exists()
    study.all_prepared = not items.filter(prepared=False).exists()
    study.save(update_fields=["size", "widest", "has_gold", "all_prepared"])
