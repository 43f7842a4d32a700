"""Labels people's names in training sentences with a public recogniser, as a teacher."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch

from evenhand.training.example import Example
from evenhand.training.fitting import like_batches

TEACHER = "dslim/bert-base-NER"
REVISION = "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"


def _teach(examples: Sequence[Example]) -> dict[str, str]:
    from transformers import BertForTokenClassification, BertTokenizer

    tokenizer = BertTokenizer.from_pretrained(TEACHER, revision=REVISION)
    model = BertForTokenClassification.from_pretrained(
        TEACHER, revision=REVISION, dtype=torch.bfloat16
    )
    names = {i for i, label in (model.config.id2label or {}).items() if label.endswith("PER")}
    labels = {}
    for batch in like_batches(examples, lambda example: len(example.tokens)):
        words = [[token.text for token in example.tokens] for example in batch]
        pieces = tokenizer(
            words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        with torch.no_grad():
            guesses = model(**pieces).logits.argmax(-1).tolist()
        for row, example in enumerate(batch):
            owners, marks = pieces.word_ids(row), ""
            for index, token in enumerate(example.tokens):
                in_name = index in owners and guesses[row][owners.index(index)] in names
                if in_name and token.text[0].isalpha():
                    marks += "I" if marks.endswith(("B", "I")) else "B"
                else:
                    marks += "O"
            labels[example.text] = marks
    return labels


def name_labels(examples: Sequence[Example], work: Path) -> list[str]:
    """For each example, a letter a token: B begins a name, I goes on with it, O is outside."""
    path = work / "names.json"
    labels: dict[str, str] = json.loads(path.read_bytes()) if path.exists() else {}
    if missing := [example for example in examples if example.text not in labels]:
        labels |= _teach(missing)
        path.write_text(json.dumps(labels), encoding="utf-8")
    return [labels[example.text] for example in examples]
