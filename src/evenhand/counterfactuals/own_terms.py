"""Adds a user's own groups and words to the shipped vocabulary."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from evenhand.counterfactuals.vocabulary import (
    OWN,
    PARTS,
    Group,
    Slot,
    Vocabulary,
    key_of,
    shipped_vocabulary,
    spellings_in,
)
from evenhand.errors import InputError

COLUMNS = ("attribute", "group", *PARTS)
_UNNAMED_ATTRIBUTE = "custom"


def with_own_terms(rows: Iterable[tuple[str, Mapping[str, str]]]) -> Vocabulary:
    """Each row comes with its place, for messages. It describes one group, if it has a `group`
    column, or else gives one word for each of the groups that its columns name."""
    builder = _Builder()
    for number, (place, row) in enumerate(rows):
        cells = {key_of(name) if key_of(name) in COLUMNS else name: row[name] for name in row}
        attribute = key_of(cells.pop("attribute", ""))
        if "group" in cells:
            builder.add_group(place, attribute, cells)
        else:
            builder.add_words(place, attribute, cells, Slot(OWN, number))
    return builder.finish()


class _Builder:
    def __init__(self) -> None:
        self._shipped = shipped_vocabulary()
        self._groups = {key_of(group.name): group for group in self._shipped.groups}
        self._places: dict[str, str] = {}

    def add_group(self, place: str, attribute: str, cells: Mapping[str, str]) -> None:
        if unknown := [name for name in cells if name not in COLUMNS]:
            raise InputError(f"{place} has a column '{unknown[0]}'. Use {', '.join(COLUMNS)}.")
        forms = {Slot(part): spellings_in(cells[part]) for part in PARTS if cells.get(part)}
        if not cells["group"] or not forms:
            raise InputError(f"{place} needs a group and one of {', '.join(PARTS)}. Fill them in.")
        self._extend(place, self._group(place, cells["group"], attribute), forms)

    def add_words(self, place: str, attribute: str, cells: Mapping[str, str], slot: Slot) -> None:
        filled = {name: cell for name, cell in cells.items() if cell}
        if len(filled) < 2:
            raise InputError(
                f"{place} has no word to swap '{''.join(filled.values())}' for. Give a column "
                "for each group, with a word in two or more."
            )
        known = next(filter(None, map(self._known, filled)), None)
        for name, cell in filled.items():
            group = self._group(place, name, attribute or (known.attribute if known else ""))
            self._extend(place, group, {slot: spellings_in(cell)})

    def finish(self) -> Vocabulary:
        vocabulary = Vocabulary(self._groups.values())
        for key, place in self._places.items():
            if not vocabulary.usual_targets(group := self._groups[key]):
                raise InputError(
                    f"{place}: '{group.name}' is the only group of '{group.attribute}'. "
                    "Add one to swap it for."
                )
        return vocabulary

    def _known(self, name: str) -> Group | None:
        shipped = self._shipped.named(name)
        return self._groups.get(key_of(shipped.name if shipped else name))

    def _group(self, place: str, name: str, attribute: str) -> Group:
        if (known := self._known(name)) is None:
            attribute = attribute or _UNNAMED_ATTRIBUTE
            return Group(name=name, attribute=attribute, axis=attribute)
        if attribute not in ("", known.attribute):
            raise InputError(
                f"{place} puts '{name}' under '{attribute}', but it is a group of "
                f"'{known.attribute}'. Use that attribute, or another name."
            )
        return known

    def _extend(self, place: str, group: Group, forms: Mapping[Slot, tuple[str, ...]]) -> None:
        joined = {slot: group.forms.get(slot, ()) + words for slot, words in forms.items()}
        self._groups[key_of(group.name)] = replace(group, forms={**group.forms, **joined})
        self._places.setdefault(key_of(group.name), place)
