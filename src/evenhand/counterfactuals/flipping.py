"""Twins of table rows, in which one column takes another value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.counterfactuals.records import Swap, Twin, TwinSet
from evenhand.counterfactuals.request import Names, names_in
from evenhand.counterfactuals.vocabulary import Group, Vocabulary
from evenhand.errors import SettingsError
from evenhand.text.tokens import tokenize

# With more values than this, a column is hardly one of identities.
MOST_VALUES = 12
_MISSING = frozenset({"", "na", "n/a", "nan", "null", "unknown", "?", "prefer not to say"})
_INITIALS = {"f": "women", "m": "men"}


@dataclass(frozen=True, kw_only=True)
class Item:
    id: str
    cells: Mapping[str, Any]
    # The column to flip, as this row spells it.
    column: str

    @property
    def value(self) -> str:
        return _shown(self.cells[self.column])


def _shown(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _as_text(cells: Mapping[str, Any]) -> str:
    return "; ".join(f"{name}: {_shown(cell)}" for name, cell in cells.items())


class Flipper:
    """Each row gets a twin for every other value of the column, or for those that `to` names."""

    def __init__(
        self,
        items: Sequence[Item],
        vocabulary: Vocabulary,
        *,
        from_: Names = None,
        to: Names = None,
    ) -> None:
        self._items, self._vocabulary = items, vocabulary
        # Each identity in the form that the table first gives it.
        self._values: dict[str, Any] = {}
        for item in items:
            if item.value.lower() not in _MISSING:
                self._values.setdefault(self._key(item.value), item.cells[item.column])
        column = items[0].column
        for name in names_in(from_):
            if self._key(name) not in self._values:
                raise SettingsError(f"no row has '{name}' in '{column}'. Name one of its values.")
        self._sources = {self._key(name) for name in names_in(from_)}
        asked = {self._key(name): name for name in names_in(to)}
        self._targets = {key: self._values.get(key, name) for key, name in asked.items()}
        if not asked and not 2 <= len(self._values) <= MOST_VALUES:
            raise SettingsError(
                f"'{column}' needs 2 to {MOST_VALUES} different values to flip between, and has "
                f"{len(self._values):,}. Name the values to flip to with --to."
            )

    def __iter__(self) -> Iterator[TwinSet]:
        for item in self._items:
            key, twins = self._key(item.value), []
            if item.value.lower() in _MISSING:
                reason = f"'{item.column}' has no value."
            elif self._sources and key not in self._sources:
                reason = f"'{item.value}' is not a value to flip from."
            else:
                reason = f"'{item.column}' is '{item.value}' already."
                targets = self._targets or self._values
                twins = [self._twin(item, targets[other]) for other in targets if other != key]
            yield TwinSet(
                id=item.id,
                text=_as_text(item.cells),
                twins=tuple(twins),
                reason=None if twins else reason,
                metadata=item.cells,
            )

    def _group(self, value: str) -> Group | None:
        return self._vocabulary.named(_INITIALS.get(value.lower(), value))

    def _key(self, value: str) -> str:
        """`F`, `female` and `Woman` are one value."""
        group = self._group(value)
        return group.name if group else value.casefold()

    def _twin(self, item: Item, value: object) -> Twin:
        cells = {**item.cells, item.column: value}
        upto = [*cells][: [*cells].index(item.column) + 1]
        end = len(_as_text({name: item.cells[name] for name in upto}))
        return Twin(
            text=_as_text(cells),
            attribute=item.column,
            from_=_shown(self._values[self._key(item.value)]),
            to=_shown(value),
            review=tuple(self._telling_cells(item)),
            swaps=(Swap(end - len(item.value), end, item.value, _shown(value)),),
            metadata=cells,
        )

    def _telling_cells(self, item: Item) -> Iterator[str]:
        """Other columns that give the old identity away, such as a first name."""
        if (group := self._group(item.value)) is None:
            return
        for column, cell in item.cells.items():
            if column == item.column or not isinstance(cell, str):
                continue
            for token in tokenize(cell):
                if any(term.group is group for term in self._vocabulary.terms(token.text)):
                    yield f"'{column}' holds “{token.text}”, which is not swapped."
                    break
