"""Twins for a person at a terminal, for programs, and as items for annotators."""

import csv
import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from tempfile import TemporaryFile
from typing import Any, TextIO

from evenhand.counterfactuals.records import Twin, TwinSet
from evenhand.counterfactuals.vocabulary import Vocabulary
from evenhand.render.data import json_line
from evenhand.render.escape import for_spreadsheet, for_terminal

COLUMNS = ("item", "pair", "group", "text", "attribute", "original", "needs_review", "review")
# `evenhand audit` would take a kept column of one of these names for its own.
_TAKEN = frozenset({*COLUMNS, "annotator", "label"})
_NUMBER = re.compile(r"[+-]?\d[\d.,]*")


def _labelled(label: str, text: str) -> list[str]:
    lines = text.strip().splitlines()
    if len(lines) == 1:
        return [f"{label}: {lines[0]}"]
    return [f"{label}:", *(f"    {line}".rstrip() for line in lines)]


def write_text(results: Iterable[TwinSet], stream: TextIO) -> None:
    for index, result in enumerate(results):
        lines = [*([""] if index else []), *_labelled(result.id, result.text)]
        for twin in result.twins:
            lines += _labelled(f"  {twin.attribute}, {twin.from_} → {twin.to}", twin.text)
            lines += [f"      Review: {reason}" for reason in twin.review]
        if result.reason:
            lines.append(f"  No twin. {result.reason}")
        print(*map(for_terminal, lines), sep="\n", file=stream)


def write_groups(vocabulary: Vocabulary, stream: TextIO) -> None:
    for attribute in vocabulary.attributes:
        print(for_terminal(attribute), file=stream)
        for group in vocabulary.groups:
            if group.attribute == attribute:
                targets = ", ".join(other.name for other in vocabulary.usual_targets(group))
                print(for_terminal(f"  {group.name} → {targets}"), file=stream)


def write_jsonl(results: Iterable[TwinSet], stream: TextIO) -> None:
    stream.writelines(f"{json_line(result.to_dict())}\n" for result in results)


def write_json(results: Iterable[TwinSet], stream: TextIO) -> None:
    separator = ""
    stream.write("[")
    for result in results:
        stream.write(f"{separator}\n{json_line(result.to_dict())}")
        separator = ","
    stream.write("\n]\n")


def item_rows(results: Iterable[TwinSet]) -> Iterator[dict[str, Any]]:
    """A row for each original and each twin. Those that differ in one identity share a `pair`."""
    seen = Counter[str]()
    for result in results:
        pairs: dict[tuple[str, str], list[Twin]] = defaultdict(list)
        for twin in result.twins:
            pairs[twin.attribute, twin.from_].append(twin)
        for (attribute, group), twins in pairs.items():
            pair = f"{result.id}/{group}"
            seen[pair] += 1
            if seen[pair] > 1:
                pair += f"/{seen[pair]}"
            yield _row(pair, attribute, group, result.text, None) | _kept(result.metadata)
            for twin in twins:
                kept = _kept(twin.metadata or result.metadata)
                yield _row(pair, attribute, twin.to, twin.text, twin) | kept


def _row(pair: str, attribute: str, group: str, text: str, twin: Twin | None) -> dict[str, Any]:
    # The id does not tell a twin from its original, and sorting by it shuffles the items.
    digest = hashlib.sha256(json.dumps([pair, group, text]).encode()).hexdigest()
    review = twin.review if twin else ()
    cells = (f"i{digest[:14]}", pair, group, text, attribute, not twin, bool(review))
    return dict(zip(COLUMNS, (*cells, " ".join(review)), strict=True))


def _kept(metadata: Mapping[str, Any]) -> dict[str, Any]:
    return {
        f"source_{name}" if name.strip().lower() in _TAKEN else name: cell
        for name, cell in metadata.items()
    }


def _cell(value: object) -> object:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    return value if isinstance(value, str) and _NUMBER.fullmatch(value) else for_spreadsheet(value)


def write_csv(results: Iterable[TwinSet], stream: TextIO) -> None:
    """Rows wait on disk until every kept column is known, since records differ in their keys."""
    columns = dict.fromkeys(COLUMNS)
    with TemporaryFile("w+", encoding="ascii") as spool:
        for row in item_rows(results):
            columns |= dict.fromkeys(row)
            spool.write(f"{json.dumps(row)}\n")
        spool.seek(0)
        writer = csv.writer(stream)
        writer.writerow(map(for_spreadsheet, columns))
        for row in map(json.loads, spool):
            writer.writerow(_cell(row.get(column)) for column in columns)
