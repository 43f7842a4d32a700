"""The item and the annotator of each row, checked for blanks and repeats."""

from collections import Counter

import numpy as np

from evenhand.labels.arrays import Codes, Mask, encode
from evenhand.labels.table import Remarks, Table, encode_cells, plain, some


class Ids:
    """Rejects the rows that lack an id. `item` and `annotator` index the names.

    With `by_group`, twins that share an id are different items.
    """

    def __init__(self, table: Table, remarks: Remarks, *, by_group: bool = False) -> None:
        self._table, self._remarks = table, remarks
        self.item, self.items = encode_cells(table.columns["item"])
        self.annotator, self.annotators = encode_cells(table.columns["annotator"])
        self.are_filled: Mask = np.ones(len(table.numbers), bool)
        self._reject_blank("item", self.item, self.items)
        self._reject_blank("annotator", self.annotator, self.annotators)
        if by_group:
            spelling, spellings = encode_cells(table.columns["group"])
            group, groups = encode(map(plain, spellings))
            self.item, keys = encode((self.item * len(groups) + group[spelling]).tolist())
            self.items = [self.items[key // len(groups)] for key in keys]
        forms = Counter(map(str.casefold, self.annotators))
        if alike := [name for name in self.annotators if forms[name.casefold()] > 1]:
            remarks.notes.append(
                f"{some(alike)} differ only in case, and count as different people."
            )

    def without_repeats(self, rows: Codes) -> Codes:
        """Of an annotator's ratings of one item, the first is kept and the rest are rejected."""
        key = self.item * len(self.annotators) + self.annotator
        if np.diff(np.sort(key[rows])).all():
            return rows
        _, firsts, inverse = np.unique(key[rows], return_index=True, return_inverse=True)
        first, numbers = rows[firsts[inverse]], self._table.numbers
        repeats = first != rows
        for row, earlier in zip(rows[repeats].tolist(), first[repeats].tolist(), strict=True):
            self._remarks.reject(
                numbers[row],
                f"a duplicate: '{self.annotators[self.annotator[row]]}' already rated item "
                f"'{self.items[self.item[row]]}' in row {numbers[earlier]}, which is kept. "
                "Remove one of them.",
            )
        return np.asarray(rows[~repeats])

    def _reject_blank(self, part: str, codes: Codes, names: list[str]) -> None:
        if "" in names:
            blank = self.are_filled & (codes == names.index(""))
            for row in self._table.rows(blank):
                self._remarks.reject(row, f"the {part} is blank. Fill it in.")
            self.are_filled &= ~blank
