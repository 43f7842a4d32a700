import json
import random

import pytest

from evenhand.errors import InputError
from evenhand.formats.annotations.exchange import read, render
from evenhand.formats.annotations.options import WRITABLE, Format
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
    Relation,
    Suggestion,
)

SPANS = (MarkedSpan(((0, 1), (9, 13)), "x", (("a", "b"),), "Why?"), MarkedSpan(((2, 8),), "y"))
ANSWERS = {"spans": SPANS, "score": 3, "why": "No."}
JUDGEMENT = Judgement("ana", ANSWERS, False, 2, "2026-01-02", (Relation(*SPANS, "to"),))
DATASET = Dataset(
    (Question("spans", Kind.SPANS), Question("score", Kind.RATING), Question("why", Kind.TEXT)),
    (Item("a", "A regime fell.", {"k": "v"}, "1", "g", (JUDGEMENT,), (Suggestion("m", ANSWERS),)),),
)
STRAYS = [None, True, -1, 10**30, 1.5, float("nan"), "", "x", "\ud83d", [], [None], [[]], {}, [{}]]
TRIES = 60


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damaged(text, form, rng):
    if form in (Format.CSV, Format.CONLL):
        mark = "," if form is Format.CSV else "\t"
        cells = text.split(mark)
        cells[rng.randrange(len(cells))] = rng.choice(["", "x", "-1", "99", "[1]", '"', "\n"])
        return mark.join(cells)
    record = json.loads(text)
    parent, key = rng.choice(list(places(record)))
    parent[key] = rng.choice(STRAYS)
    if rng.random() < 0.2:
        del parent[key]
    return json.dumps(record)


@pytest.mark.parametrize("form", [form for form in WRITABLE if form is not Format.BRAT])
def test_a_damaged_export_is_refused_clearly_or_can_be_written_again(put, form):
    name, text = next(iter(render(DATASET, form)[0].items()))
    rng, refusals = random.Random(0), 0
    for _ in range(TRIES):
        try:
            dataset = read(put(name, damaged(text, form, rng)), form=form).dataset
        except InputError as error:
            assert name in str(error)
            refusals += 1
        else:
            files, _ = render(dataset, rng.choice(WRITABLE))
            assert "".join(files.values()).encode()
    assert 0 < refusals < TRIES
