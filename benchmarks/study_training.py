"""Trains on a public test set as if it were a study: python benchmarks/study_training.py DATA SET.

SET is babe or asohmo. The shipped models saw neither test set. A third argument limits the items.
"""

import sys
import tempfile
import time
from pathlib import Path

from evenhand.arguments.records import PARTS
from evenhand.checker.models import shared_models
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
)
from evenhand.text.tokens import tokenize
from evenhand.training.arguments.corpus import asohmo
from evenhand.training.public_data import PublicData
from evenhand.training.study.summary import training_text
from evenhand.training.study.trainer import train_on_study


def marked(span, label):
    return MarkedSpan(((span.start, span.end),), label)


def wording(data):
    for row in data.rows("babe/test"):
        text, listed = row["text"], {word.lower() for word in row["biased_words"]}
        words = tuple(marked(t, "loaded") for t in tokenize(text) if t.text.lower() in listed)
        biased = row["label"] == "biased"
        yield text, {"biased": "yes", "words": words} if biased else {"biased": "no"}


def arguments(data):
    for message in asohmo(data, "en", "test"):
        answers = {
            "argumentative": "yes" if message.argumentative else "no",
            "components": tuple(marked(s, part) for part in PARTS for s in message.parts[part]),
        }
        yield message.text, answers | {f"{p}_type": kind for p, kind in message.types.items()}


SETS = {
    "babe": (wording, "biased", Question("words", Kind.SPANS, ("loaded",))),
    "asohmo": (arguments, "argumentative", Question("components", Kind.SPANS, PARTS)),
}

if __name__ == "__main__":
    rows, choice, spans = SETS[sys.argv[2]]
    items = tuple(
        Item(str(number), text, judgements=(Judgement("consensus", answers),))
        for number, (text, answers) in enumerate(rows(PublicData(Path(sys.argv[1]))))
    )[: int(sys.argv[3]) if sys.argv[3:] else None]
    dataset = Dataset((Question(choice, Kind.CHOICE, ("yes", "no")), spans), items)
    began = time.process_time()
    with tempfile.TemporaryDirectory() as scratch:
        training = train_on_study(sys.argv[2], dataset, Path(scratch, "model"), shared_models())
    sys.stdout.writelines(training_text(training))
    print(f"\n{len(items):,} items took {time.process_time() - began:.0f} s of CPU time.")
