"""Builds new reports out of the checked sentences of real ones, for the other compare scripts."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Plain = dict[str, Any]
_LISTS = ("sentences", "findings", "subjects", "stereotypes", "injustices")
_NO_SLANT = {"label": "unclear", "reason": "too-short", "descriptors": [], "evidence": []}


def load(path: str) -> list[Plain]:
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def sentences_of(reports: Sequence[Plain]) -> list[Plain]:
    """Each judged sentence with its results. One with an open quotation would spill over."""
    pool = []
    for report in reports:
        for sentence in report["sentences"]:
            start, end, text = sentence["start"], sentence["end"], sentence["text"]
            if sentence["skipped"] or text.count('"') % 2 or text.count("“") != text.count("”"):
                continue
            parts = {key: [p for p in report[key] if start <= p["start"] < end] for key in _LISTS}
            is_loaded = any(not finding["quoted"] for finding in parts["findings"])
            pool.append({**parts, "start": start, "text": text, "is_loaded": is_loaded})
    return pool


def _moved(part: Plain, shift: int) -> Plain:
    moved = part | {"start": part["start"] + shift, "end": part["end"] + shift}
    return moved | {"mention": _moved(part["mention"], shift)} if "mention" in part else moved


def report_of(sentences: Sequence[Plain], like: Plain, name: str, metadata: Plain) -> Plain:
    """`like` lends its models and its slant, so that the report has a real one's size."""
    lists: dict[str, list[Plain]] = {key: [] for key in _LISTS}
    at = 0
    for sentence in sentences:
        for key in _LISTS:
            lists[key] += [_moved(part, at - sentence["start"]) for part in sentence[key]]
        at += len(sentence["text"]) + 2
    text = "\n\n".join(sentence["text"] for sentence in sentences)
    slant = like["slant"] if len(text.split()) >= 60 else _NO_SLANT
    return like | {"id": name, "text": text, "metadata": metadata, "slant": slant, **lists}
