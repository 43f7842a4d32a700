"""Makes a study's twins, holds them for the lead's review, and says how many the audit needs."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.db.models import Exists, OuterRef, QuerySet

from evenhand.errors import InputError, SettingsError
from evenhand.formats.annotations.records import Kind
from evenhand.workbench.jobs.queue import Steps
from evenhand.workbench.studies import pool
from evenhand.workbench.studies.models import Assignment, Item, Role, Study, Unit
from evenhand.workbench.studies.turns import changing

_TEXTS_A_STEP = 50
_WORDS_COMPARED = 2_000
_USUAL_SHIFT = {Kind.RATING: 0.2, Kind.CHOICE: 0.3}


def _untouched(study: Study) -> QuerySet[Item]:
    given = Assignment.objects.filter(unit=OuterRef("unit"))
    return study.items.filter(~Exists(given), pair="", unit__state=Unit.State.OPEN)


def count_pairs(study: Study) -> int:
    return study.units.filter(size__gt=1).count()


def make_twins(study: Study, pairs: int, attribute: Sequence[str]) -> Steps:
    """Until the study has this many pairs, or no item that nobody has had can have a twin."""
    from evenhand.api_twins import twins_many

    if study.spec.audited is None:
        raise SettingsError("twins need a question of kind rating or choice to compare. Add one.")
    made = count_pairs(study)
    waiting = list(_untouched(study).order_by("unit__rank").values_list("pk", flat=True))
    while waiting and made < pairs:
        size = min(_TEXTS_A_STEP, 2 * (pairs - made))
        items, waiting = list(Item.objects.filter(pk__in=waiting[:size])), waiting[size:]
        found = list(twins_many([item.text for item in items], attribute=attribute or None))
        with changing(study.pk) as study:
            for item, result in zip(items, found, strict=True):
                if result.twins and made < pairs:
                    twin = min(result.twins, key=lambda one: one.needs_review)
                    made += add_twin(study, item, twin.text, (twin.from_, twin.to), twin.review)
            # Set now, so that no suggestion is shown from here on.
            study.widest = max(study.widest, 2 if made else 1)
            study.save(update_fields=["widest"])
        yield made, pairs
    with changing(study.pk) as study:
        pool.take_stock(study)


def add_twin(
    study: Study, item: Item, text: str, groups: tuple[str, str], doubts: Sequence[str]
) -> bool:
    key = f"{item.key}-twin"
    is_taken = study.items.filter(key=key).exists() or study.items.filter(pair=key).exists()
    if is_taken or not _untouched(study).filter(pk=item.pk).exists():
        return False
    Item.objects.filter(pk=item.pk).update(pair=key, group=groups[0])
    Unit.objects.filter(pk=item.unit_id).update(size=2, state=Unit.State.REVIEW)
    Item.objects.create(
        study=study,
        unit_id=item.unit_id,
        key=key,
        text=text,
        metadata=item.metadata,
        pair=key,
        group=groups[1],
        is_twin=True,
        doubts=" ".join(doubts),
    )
    return True


def under_review(study: Study) -> QuerySet[Item]:
    """The twins that wait, those with doubts first."""
    waiting = study.items.filter(unit__state=Unit.State.REVIEW, is_twin=True)
    return waiting.order_by("-doubts", "pk")


def original_of(twin: Item) -> Item:
    return Item.objects.filter(unit=twin.unit_id).order_by("is_twin", "pk")[0]


def swaps_between(original: str, twin: str) -> list[str]:
    """Such as `he → she`, so that a reviewer finds them in a long text."""
    old, new = original.split()[:_WORDS_COMPARED], twin.split()[:_WORDS_COMPARED]
    changes = SequenceMatcher(None, old, new).get_opcodes()
    swaps = (
        f"{' '.join(old[a:b])} → {' '.join(new[c:d])}"
        for kind, a, b, c, d in changes
        if kind != "equal"
    )
    return list(dict.fromkeys(swaps))


def review(study: Study, approved: dict[str, str | None], rejected: Sequence[str]) -> None:
    """By the twins' ids. An approved one may have a corrected text. A rejected one is deleted."""
    with changing(study.pk) as study:
        waiting = {twin.key: twin for twin in under_review(study)}
        if unknown := {*approved, *rejected} - waiting.keys():
            raise InputError(f"no twin {min(unknown)!r} waits for review. Look at the list again.")
        for key, text in approved.items():
            if text is not None:
                _correct(waiting[key], text)
        for key in rejected:
            waiting[key].delete()
        decided = {*approved, *rejected}
        undecided = {twin.unit_id for key, twin in waiting.items() if key not in decided}
        for unit in {waiting[key].unit_id for key in decided}:
            rest = Item.objects.filter(unit=unit)
            size = rest.count()
            if size == 1:
                rest.update(pair="", group="")
            state = Unit.State.REVIEW if unit in undecided else Unit.State.OPEN
            Unit.objects.filter(pk=unit).update(size=size, state=state)
        pool.recount_some(study, [waiting[key].unit_id for key in decided])
        pool.take_stock(study)


def _correct(twin: Item, text: str) -> None:
    """A browser's form turns every line break into CRLF, which the original may not have."""
    text = text.replace("\r\n", "\n").strip()
    if text == twin.text.replace("\r\n", "\n").replace("\r", "\n").strip():
        return
    if not text or "\0" in text:
        raise InputError(f"the twin {twin.key!r} is blank or not a text. Correct or reject it.")
    if twin.assignments.exists():
        raise InputError(f"the twin {twin.key!r} has judgements, so its text must stay.")
    twin.text = text.replace("\n", "\r\n") if "\r\n" in twin.text else text
    twin.save(update_fields=["text"])


@dataclass(frozen=True, slots=True)
class Need:
    """To find, four times in five, one person in `team` who shifts by `shift`."""

    team: int
    shift: float
    in_points: bool
    pairs_each: int
    pairs: int
    # How many pairs the study has for each two groups, most first.
    present: list[tuple[str, int]]
    # Each pair takes two places in a person's quota.
    over_quota: bool

    @property
    def sentence(self) -> str:
        shift = f"{self.shift:g} points" if self.in_points else f"{self.shift:.0%} of the answers"
        return (
            f"To find a shift of {shift} in a team of {self.team:,}, each person must rate "
            f"{self.pairs_each:,} pairs of the same two groups. That takes {self.pairs:,} pairs "
            "in the study."
        )


def audit_need(study: Study, *, team: int | None = None, shift: float | None = None) -> Need | None:
    from evenhand.labels.power import power

    if (question := study.spec.audited) is None:
        return None
    raters = study.spec.annotators
    team = max(team or study.members.filter(role=Role.ANNOTATOR).count(), raters)
    in_points = question.kind is Kind.RATING
    width = question.high - question.low if in_points else 1
    shift = shift or round(_USUAL_SHIFT[question.kind] * width, 2)
    groups = defaultdict(set)
    for unit, group in study.items.filter(unit__size__gt=1).values_list("unit", "group"):
        groups[unit].add(group)
    present = Counter(" and ".join(sorted(names)) for names in groups.values())
    # The plan spreads its errors over every two of so many groups.
    size = next(n for n in range(2, 101) if math.comb(n, 2) >= len(present) or n == 100)
    labels = "scale" if in_points else "yes-no"
    # One point of noise suits ten points, and a longer scale has more.
    noise = max(width / 9, 1) if in_points else None
    plan = power(shift, annotators=team, raters=raters, labels=labels, groups=size, noise=noise)
    over_quota = 2 * plan.pairs > (study.spec.quota or math.inf)
    pairs = math.ceil(plan.pairs * team / raters)
    return Need(team, shift, in_points, plan.pairs, pairs, present.most_common(), over_quota)
