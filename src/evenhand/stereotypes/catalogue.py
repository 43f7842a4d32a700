"""The documented stereotypes, matched to sentences by meaning."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from evenhand.files import read_tsv
from evenhand.inference.embedder import Embedder
from evenhand.inference.runtime import Floats
from evenhand.language.identities import Group, Identities
from evenhand.settings.style import CatalogueEntry


def _wording(entry: CatalogueEntry) -> str:
    return f"{entry.statement}: {entry.cues}" if entry.cues else entry.statement


class Catalogue:
    def __init__(
        self, embedder: Embedder, identities: Identities, own: Sequence[CatalogueEntry] = ()
    ) -> None:
        rows = read_tsv(Path(__file__).with_name("catalogue.tsv"))
        shipped = [
            CatalogueEntry(r["group"], r["statement"], r["concept"], r["harm"], r["cues"])
            for r in rows
        ]
        self._general = {e.group[1:]: e for e in shipped if e.group.startswith("*")}
        self._shipped = [entry for entry in shipped if not entry.group.startswith("*")]
        self._own = own
        self.entries = [*self._shipped, *own]
        self._embedder = embedder
        self._rows: dict[Group | None, list[int]] = defaultdict(list)
        for row, entry in enumerate(self.entries):
            self._rows[identities.named(entry.group)].append(row)

    @cached_property
    def vectors(self) -> Floats:
        own = [self._embedder.embed(_wording(entry)) for entry in self._own]
        return np.vstack([self._embedder.embed_list(list(map(_wording, self._shipped))), *own])

    def about(self, group: Group, sentence: Floats) -> Iterator[tuple[CatalogueEntry, float]]:
        """The group's entries, each with its cosine similarity to the sentence."""
        for row in self._rows.get(group, ()):
            yield self.entries[row], float(self.vectors[row] @ sentence)

    def general(self, group: Group) -> CatalogueEntry | None:
        """The statement that a group's members are all alike, for when no documented one fits."""
        entry = self._general.get(group.category)
        if entry is None:
            return None
        return replace(entry, group=group.name, statement=entry.statement.format(group=group.name))
