"""Adds a file's items and judgements to a study: all of them, or none. Nothing is ever removed."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count

from evenhand.formats.annotations import exchange, records
from evenhand.formats.annotations.options import Format, ReadOptions
from evenhand.formats.annotations.records import Dataset
from evenhand.formats.annotations.values import shown
from evenhand.formats.rows import cell_text
from evenhand.text.names import counted
from evenhand.workbench.studies import pool
from evenhand.workbench.studies.answers import span_to_json
from evenhand.workbench.studies.fitting import Fitter
from evenhand.workbench.studies.models import Assignment, Item, Member, Study, Unit
from evenhand.workbench.studies.turns import changing

MOST_TWINS = 10
ID_CHARACTERS = 200
_DEFAULTS = ReadOptions()


@dataclass(frozen=True, slots=True)
class Added:
    items: int
    known_items: int
    judgements: int
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        known = f" {self.known_items:,} were there already." if self.known_items else ""
        judged = f" and {counted(self.judgements, 'judgement')}" if self.judgements else ""
        return f"Added {counted(self.items, 'item')}{judged}.{known}"


def import_file(
    study: Study, path: str, *, form: Format | None = None, options: ReadOptions = _DEFAULTS
) -> Added:
    read = exchange.read(path, form=form, options=options, questions=study.spec.records)
    return add_imported(study, read, source=path)


def add_imported(study: Study, read: exchange.Imported, *, source: str) -> Added:
    added = add_dataset(study, read.dataset, source=source)
    lost = (f"Left out: {line}" for line in read.losses.lines())
    return replace(added, notes=(*read.notes, *lost, *added.notes))


def add_dataset(study: Study, dataset: Dataset, *, source: str) -> Added:
    with changing(study.pk) as study:
        fitter = Fitter(study.spec, dataset, source)
        given = _renumbered(study, dataset.items)
        places = {key: (pk, unit) for key, pk, unit in study.items.values_list("key", "pk", "unit")}
        new = _new_items(study, given, fitter)
        _store(study, new)
        places |= {item.key: (item.pk, item.unit_id) for item in new}
        judgements = _add_judgements(study, given, places, fitter)
        if judgements:
            pool.recount(study, study.units.all())
        pool.take_stock(study)
    lost = (f"Left out: {line}" for line in fitter.losses.lines())
    return Added(len(new), len(given) - len(new), judgements, (*fitter.notes, *lost))


def _renumbered(study: Study, items: tuple[records.Item, ...]) -> list[records.Item]:
    """Row numbers name nothing across files, so such items are known by their text."""
    if not study.size or any(item.id != str(number) for number, item in enumerate(items, 1)):
        return list(items)
    known = dict(study.items.order_by("pk").values_list("key", "text"))
    unmatched = defaultdict(list)
    for key, text in known.items():
        unmatched[text].append(key)
    free = (key for key in map(str, count(1)) if key not in known)
    return [
        replace(item, id=unmatched[item.text].pop(0) if unmatched[item.text] else next(free))
        for item in items
    ]


def _new_items(study: Study, given: list[records.Item], fitter: Fitter) -> list[Item]:
    texts = dict(study.items.values_list("key", "text"))
    pairs = set(study.items.exclude(pair="").values_list("pair", flat=True))
    sizes: defaultdict[str | None, int] = defaultdict(int)
    new = []
    for item in given:
        _check_storable(item, fitter)
        if item.id in texts:
            if texts[item.id] != item.text:
                raise fitter.error(item, "the study has another text by this id. Give a new id.")
            continue
        if item.pair in pairs:
            raise fitter.error(item, f"the study has a pair {shown(item.pair)}. Give a new name.")
        sizes[item.pair] += 1
        if item.pair and sizes[item.pair] > MOST_TWINS:
            raise fitter.error(item, f"its pair has over {MOST_TWINS} items. Split it.")
        if item.pair and not item.group:
            raise fitter.error(item, "it has a pair and no group. Give the identity that it names.")
        new.append(_item(study, item, fitter))
    return new


def _check_storable(item: records.Item, fitter: Fitter) -> None:
    names = [item.id, *(judgement.annotator for judgement in item.judgements)]
    if max(map(len, names)) > ID_CHARACTERS:
        raise fitter.error(item, f"an id has over {ID_CHARACTERS} characters. Shorten it.")
    texts = [item.text, item.pair or "", item.group or "", *names]
    texts += [one.time or "" for one in item.judgements] + [one.model for one in item.suggestions]
    in_metadata = "\\u0000" in json.dumps(item.metadata).replace("\\\\", "")
    if in_metadata or "\0" in "".join(texts):
        raise fitter.error(item, "it holds a null character. Take it out.")


def _is_set(item: Item, key: str) -> bool:
    return cell_text(item.metadata.get(key)).lower() in ("true", "1", "yes")


def _item(study: Study, given: records.Item, fitter: Fitter) -> Item:
    suggestions = [
        {"model": one.model, "answers": fitter.answers(given, one.answers), "score": one.score}
        for one in given.suggestions
    ]
    item = Item(
        study_id=study.pk,
        key=given.id,
        text=given.text,
        metadata=dict(given.metadata),
        pair=given.pair or "",
        group=given.group or "",
        gold=fitter.gold(given),
        suggestions=suggestions or None,
        prepared=bool(suggestions) and not study.spec.descriptors,
    )
    # The columns that `evenhand twins` writes.
    item.is_twin = bool(item.pair) and "original" in item.metadata and not _is_set(item, "original")
    if item.is_twin and _is_set(item, "needs_review"):
        item.doubts = cell_text(item.metadata.get("review")) or "The file marks it for review."
    return item


def _store(study: Study, items: list[Item]) -> None:
    sets = defaultdict(list)
    for item in items:
        sets[item.pair, "" if item.pair else item.key].append(item)
    units = [Unit(study_id=study.pk, size=len(own), state=_state(own)) for own in sets.values()]
    Unit.objects.bulk_create(units, batch_size=pool.BATCH)
    for unit, own in zip(units, sets.values(), strict=True):
        for item in own:
            item.unit_id = unit.pk
    Item.objects.bulk_create(items, batch_size=pool.BATCH)


def _state(items: list[Item]) -> str:
    if any(item.doubts for item in items) and not all(item.is_twin for item in items):
        return Unit.State.REVIEW
    return Unit.State.GOLD if len(items) == 1 and items[0].gold else Unit.State.OPEN


def _add_judgements(
    study: Study, given: list[records.Item], places: dict[str, tuple[int, int]], fitter: Fitter
) -> int:
    names = dict.fromkeys(one.annotator for item in given for one in item.judgements)
    if not names:
        return 0
    # By pseudonym too, so that a pseudonymous export does not come back as other people.
    members = {key: m for m in study.members.all() for key in (m.pseudonym, m.name)}
    had = set(Assignment.objects.filter(member__study=study).values_list("member", "unit"))
    added = []
    for item in given:
        item_id, unit_id = places[item.id]
        for one in item.judgements:
            answers = fitter.answers(item, one.answers)
            if not (answers or one.skipped):
                continue
            if one.annotator not in members:
                members[one.annotator] = Member.objects.create(study=study, name=one.annotator)
            member = members[one.annotator]
            if (member.pk, unit_id) in had:
                fitter.losses.add("judgements by somebody who has had the item already")
                continue
            relations = [
                [span_to_json(link.source), span_to_json(link.target), link.label]
                for link in one.relations
            ]
            added.append(
                Assignment(
                    member_id=member.pk,
                    item_id=item_id,
                    unit_id=unit_id,
                    counted=not one.skipped,
                    revision=1,
                    answers=answers,
                    relations=relations or None,
                    skipped=one.skipped,
                    seconds=one.seconds,
                    time=one.time or "",
                )
            )
    Assignment.objects.bulk_create(added, batch_size=pool.BATCH)
    return len(added)
