"""Part of speech, grammatical relations and names, from the encoder's middle layer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import Head
from evenhand.text.span import Span
from evenhand.text.tokens import fold, is_word

ROOT = -1
# Distances beyond this share one learnt preference.
FARTHEST = 16


@dataclass(frozen=True, slots=True)
class Token(Span):
    """Labels follow Universal Dependencies; `tag` is the finer Penn Treebank one."""

    index: int
    form: str
    is_word: bool
    pos: str
    tag: str
    relation: str
    governor: int
    # `B` begins a person's name, `I` goes on with it, `O` is outside one.
    person: str


def parse(head: Head, spans: Sequence[Span], states: Floats) -> list[Token]:
    hidden = head.relu("hidden", states)
    labels = [
        [head.settings[name][i] for i in head.linear(name, hidden).argmax(axis=1).tolist()]
        for name in ("pos", "tag", "relation", "person")
    ]
    at = np.arange(len(spans))
    distances = (at[None] - at[:, None]).clip(-FARTHEST, FARTHEST) + FARTHEST
    arcs = head.linear("dependent", hidden) @ head.linear("governor", hidden).T
    arcs += np.take_along_axis(head.linear("distance", hidden), distances, axis=1)
    # A token that picks itself is the root.
    governors = [ROOT if g == i else g for i, g in enumerate(arcs.argmax(axis=1).tolist())]
    return [
        Token(
            s.start, s.end, s.text, i, fold(s.text), is_word(s.text), pos, tag, relation, g, person
        )
        for i, (s, g, pos, tag, relation, person) in enumerate(
            zip(spans, governors, *labels, strict=True)
        )
    ]
