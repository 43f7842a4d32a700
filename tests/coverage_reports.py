"""Saved reports written by hand, so that a test knows the right answer.

In a sentence, `*word*` is a finding, and `*word>Ada*` one said of Ada. `{Ada}` is a name that the
check found, `{Ada-}` and `{Ada+}` one with a sentiment, and `{she=Ada}` a pronoun for it.
"""

import itertools
import json
import random
import re

from evenhand.coverage.comparison import compare
from evenhand.coverage.question import Question, parse_subject
from evenhand.coverage.reports import saved_report

_MARKS = re.compile(r"\*(\w+)(?:>([\w ]+))?\*|\{([\w ]+)(?:=([\w ]+))?([+-]?)\}")
_TONES = {"+": "positive", "-": "negative", "": "neutral"}
_NUMBERS = itertools.count(1)
ADA_AND_BO = (parse_subject("Ada=Ada Obi,Obi"), parse_subject("Bo=Bo Lind,Lind"))


def report(*sentences, id=None, between=" ", **metadata):
    made = {"schema": 1, "id": id or f"d{next(_NUMBERS)}", "text": "", "metadata": metadata}
    made |= {key: [] for key in ("sentences", "findings", "subjects", "stereotypes", "injustices")}
    for sentence in sentences:
        made["text"] += between if made["text"] else ""
        first, done = len(made["text"]), 0
        for mark in _MARKS.finditer(sentence):
            made["text"] += sentence[done : mark.start()]
            word, start, done = mark[1] or mark[3], len(made["text"]), mark.end()
            span = {"start": start, "end": start + len(word)}
            made["text"] += word
            if mark[1]:
                quoted = made["text"].count("“") > made["text"].count("”")
                finding = {"types": ["negative"], "quoted": quoted, "subject": mark[2]}
                made["findings"].append(span | finding)
            else:
                kind = "pronoun" if word.islower() else "name"
                mention = {"name": mark[4] or word, "kind": kind, "sentiment": _TONES[mark[5]]}
                made["subjects"].append(span | mention)
        made["text"] += sentence[done:]
        made["sentences"].append({"start": first, "end": len(made["text"]), "sentiment": "neutral"})
    return made


def articles(count, share, *, seed=0, sentences=5, **metadata):
    """All different, with about this share of loaded sentences."""
    draw = random.Random(f"{seed} {metadata}")

    def sentence():
        word = "*awful*" if draw.random() < share else "new"
        return f"The {word} plan {draw.randrange(10**9)} passed."

    return [report(*(sentence() for _ in range(sentences)), **metadata) for _ in range(count)]


def compared(reports, *, models=None, codings=None, **asked):
    if "by" not in asked:
        asked.setdefault("subjects", ADA_AND_BO)
    question = Question(**{"reread": False, **asked})
    return compare(map(saved_report, reports), question, models, codings=codings)


def difference(differences, measure):
    (found,) = (one for one in differences if one.measure == measure)
    return found


def save(path, reports):
    path.write_text("".join(f"{json.dumps(one)}\n" for one in reports), "utf-8")
    return path
