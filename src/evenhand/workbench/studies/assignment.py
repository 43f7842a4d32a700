"""Chooses a person's next item. Call it inside `turns.changing`, and save the member afterwards.

In a study with twins or gold, some items are always set aside for the person. The next one comes
off the front, and only then is the queue filled up. So there is always something to put between two
halves, and the work done for a request does not depend on the item that it shows.
"""

from collections import defaultdict

from evenhand.workbench.studies import pool
from evenhand.workbench.studies.answers import matches_gold
from evenhand.workbench.studies.models import Assignment, Item, Member, Study, Unit, chance
from evenhand.workbench.studies.weaving import weave

_AHEAD_WITH_GOLD = 3


def advance(study: Study, member: Member) -> Assignment | None:
    """None if there is nothing more for them now. Their latest item must have been saved."""
    ahead = _ahead(study)
    if not member.queue:
        _fill(study, member, max(ahead, 1), _allowance(study, member))
    if _is_on_trial(study, member) and not _judge_trial(study, member):
        return None
    if not member.queue:
        return None
    item = member.queue.pop(0)
    member.position += 1
    shown = Assignment.objects.filter(member=member, item=item)
    shown.update(position=member.position)
    _fill(study, member, ahead, _allowance(study, member) - 1)
    return shown.select_related("item").get()


def _ahead(study: Study) -> int:
    if study.has_twins:
        return (study.spec.twins.gap + 1) * study.widest
    return _AHEAD_WITH_GOLD if study.has_gold else 0


def _allowance(study: Study, member: Member) -> int:
    return study.spec.quota - member.done if study.spec.quota else study.size + 1


def _fill(study: Study, member: Member, length: int, allowance: int) -> None:
    owed = _owed_gold(study, member)
    length, allowance = max(length, owed), allowance - owed
    before = len(member.queue)
    # If the pairs that come next do not fit, single items still may.
    for widest in dict.fromkeys((study.widest, 1)):
        short, room = length - len(member.queue), allowance - len(member.queue)
        if min(short, room) > 0:
            _add_ordinary(study, member, short, room, widest)
    if study.has_gold and (added := len(member.queue) - before):
        mixed_in = sum(chance.random() * (study.spec.gold.every - 1) < 1 for _ in range(added))
        _add_gold(study, member, owed, within=owed)
        _add_gold(study, member, min(mixed_in, allowance + owed - len(member.queue)), within=None)


def _add_ordinary(study: Study, member: Member, short: int, room: int, widest: int) -> None:
    def candidates() -> list[Unit]:
        return pool.unseen(
            member, Unit.State.OPEN, short, after=member.cursor, widest=min(widest, room)
        )

    found = candidates()
    if len(found) < short and pool.release_abandoned(study, but=member):
        found = candidates()
    units: list[Unit] = []
    size = 0
    for unit in found:
        # A queue that is still too short for a pair needs units to keep them apart.
        wanted = size < short or len(member.queue) + len(units) <= study.spec.twins.gap
        if wanted and size + unit.size <= room:
            units.append(unit)
            size += unit.size
    items = _items_of(units)
    member.queue = weave(member.queue, [items[u.pk] for u in units], study.spec.twins.gap, chance)
    if placed := [unit for unit in units if items[unit.pk][0] in member.queue]:
        member.cursor = placed[-1].rank
        _assign(study, member, placed, items)


def _add_gold(study: Study, member: Member, count: int, *, within: int | None) -> None:
    """Each goes to a random place: anywhere, or among the first `within` ordinary items."""
    if count <= 0:
        return
    units = pool.unseen(member, Unit.State.GOLD, count, after=chance.random(), widest=1)
    items = _items_of(units)
    _assign(study, member, units, items)
    for added, unit in enumerate(units):
        last = len(member.queue) if within is None else min(within + added, len(member.queue))
        member.queue.insert(chance.randint(0, last), items[unit.pk][0])


def _items_of(units: list[Unit]) -> dict[int, list[int]]:
    items = defaultdict(list)
    for unit, item in Item.objects.filter(unit__in=units).values_list("unit", "pk"):
        items[unit].append(item)
    return items


def _assign(study: Study, member: Member, units: list[Unit], items: dict[int, list[int]]) -> None:
    Assignment.objects.bulk_create(
        Assignment(member=member, unit=unit, item_id=item)
        for unit in units
        for item in items[unit.pk]
    )
    for unit in units:
        pool.take(study, unit)


def _is_on_trial(study: Study, member: Member) -> bool:
    return study.has_gold and study.spec.gold.qualifying > 0 and not member.qualified


def _owed_gold(study: Study, member: Member) -> int:
    if not _is_on_trial(study, member):
        return 0
    given = member.assignments.filter(unit__state=Unit.State.GOLD).count()
    return max(study.spec.gold.qualifying - given, 0)


def _judge_trial(study: Study, member: Member) -> bool:
    """Whether they go on. It waits for a set position, which so does not mark the last gold."""
    settings = study.spec.gold
    if member.position < 2 * settings.qualifying and member.queue:
        return True
    marks = gold_marks(study, member)
    if len(marks) < settings.qualifying:
        return True
    member.qualified = sum(marks) / len(marks) >= settings.threshold
    if not member.qualified:
        member.standing = Member.Standing.SCREENED_OUT
        pool.release(study, member, finished_too=True)
    return member.qualified


def gold_marks(study: Study, member: Member) -> list[bool]:
    """Right or not, for each gold question. A skip is not right, or skipping would qualify."""
    answered = member.assignments.filter(unit__state=Unit.State.GOLD, revision__gt=0)
    return [
        matches_gold(study.spec, answers, gold or {})
        for answers, gold in answered.values_list("answers", "item__gold")
    ]
