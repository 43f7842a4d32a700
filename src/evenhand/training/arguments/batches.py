"""Turns messages into padded tensors. An unknown label is NaN."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from evenhand.arguments.cues import echo_cues, mask_of, property_cues
from evenhand.arguments.records import PARTS, PREMISE_TYPES, PREMISES, SIGNALS
from evenhand.arguments.words import words_of
from evenhand.inference.message_encoder import FormCutter
from evenhand.training.arguments.message import Message

Row = dict[str, Any]
Batch = dict[str, Tensor]

MOST_WORDS = 110
_PADDING_ID = 1


def row_of(message: Message, cutter: FormCutter, most_words: int = MOST_WORDS) -> Row:
    words = words_of(message.text)[:most_words]
    ids, bounds = cutter.cut([word.form for word in words])
    while len(ids) > 4 * most_words:
        words = words[: len(words) // 2]
        ids, bounds = cutter.cut([word.form for word in words])
    known = np.nan if message.argumentative is None else message.argumentative
    row: Row = {
        "ids": np.array(ids),
        "bounds": np.array([0, *bounds]),
        "signals": np.array([message.signals.get(s, np.nan) for s in SIGNALS], "f4"),
        "argumentative": np.array([known], "f4"),
    }
    if message.argumentative:
        masks = {part: mask_of(words, message.parts.get(part, ())) for part in PARTS}
        types = [message.types.get(premise) for premise in PREMISES]
        row |= {
            "parts": np.stack(list(masks.values()), axis=1).astype("f4"),
            "property_cues": property_cues(masks["property"]),
            "echo_cues": echo_cues(words, masks["justification"], masks["conclusion"]),
            "types": np.array(
                [[type_ == known for known in PREMISE_TYPES] for type_ in types], "f4"
            ),
        }
    return row


def _padded(arrays: Sequence[Any], fill: int) -> Tensor:
    shape = (len(arrays), max(map(len, arrays)), *arrays[0].shape[1:])
    table = np.full(shape, fill, arrays[0].dtype)
    for at, array in enumerate(arrays):
        table[at, : len(array)] = array
    return torch.from_numpy(table)


def batch_of(rows: Sequence[Row], device: str) -> Batch:
    """Arguments come first, and only they have parts, cues and types."""
    rows = sorted(rows, key=lambda row: "parts" not in row)
    batch = {
        key: _padded([row[key] for row in rows if key in row], _PADDING_ID if key == "ids" else 0)
        for key in rows[0]
    }
    batch["lengths"] = torch.tensor([len(row["ids"]) for row in rows])
    return {key: tensor.to(device) for key, tensor in batch.items()}
