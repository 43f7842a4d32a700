"""Writes a comparison's blind sample as a study, and reads people's judgements of it back."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.coverage.lines import TONES
from evenhand.coverage.records import Comparison
from evenhand.coverage.sampling import OTHER_MASK, SUBJECT_MASK, Coding
from evenhand.errors import InputError, OutputError
from evenhand.files import replacing
from evenhand.formats.annotations.records import Dataset, Item, Kind, Question
from evenhand.formats.rows import cell_text, find_column

STUDY_FILE, ITEMS_FILE = "study.toml", "items.jsonl"
LOADED = Question("loaded", Kind.CHOICE, ("yes", "no"))
TONE = Question("sentiment", Kind.CHOICE, ("negative", "neutral", "positive"))

_GUIDELINES = """Each item is one sentence. Judge its wording, not whether it is true.

**Loaded wording** takes a side where a plainer word would report the same thing: "squandered" for
"spent", "admitted" for "said". Count only the writer's own words, and none inside a quotation.
Bad news told plainly is not loaded.
"""
_WITH_SUBJECTS = f"""
{SUBJECT_MASK} stands for a name or a pronoun that was hidden, and {OTHER_MASK} for another. Where
{SUBJECT_MASK} appears, count only loaded wording that is about {SUBJECT_MASK}, or about what
{SUBJECT_MASK} does or has. **Sentiment** is how the sentence makes {SUBJECT_MASK} look. Where there
is no {SUBJECT_MASK}, judge the whole sentence.
"""
_WITHOUT_SUBJECTS = "\n**Sentiment** is that of the whole sentence.\n"


def _settings(result: Comparison) -> dict[str, Any]:
    """The keys of a study's TOML file. None of them names a group."""
    if not result.sample:
        raise InputError("There are no sentences to code. Check the texts for wording first.")
    has_subjects = bool(result.tally.question.named)
    digest = hashlib.sha256("".join(one.id for one in result.sample).encode()).hexdigest()
    toward = f" toward {SUBJECT_MASK}" if has_subjects else ""
    prompts = {
        LOADED: "Does the writer use loaded wording?",
        TONE: f"What is the sentiment{toward}?",
    }
    return {
        "version": 1,
        "name": f"coverage-{digest[:6]}",
        "title": "Wording and sentiment of single sentences",
        "guidelines": _GUIDELINES + (_WITH_SUBJECTS if has_subjects else _WITHOUT_SUBJECTS),
        "annotators": 2,
        "suggestions": False,
        "questions": [
            {"name": q.name, "kind": str(q.kind), "prompt": prompt, "options": list(q.options)}
            for q, prompt in prompts.items()
        ],
    }


def write_study(result: Comparison, folder: Path) -> str:
    """Returns the study's name."""
    settings = _settings(result)
    lines = _toml({**settings, "items": ITEMS_FILE})
    for question in settings["questions"]:
        lines += f"\n[[questions]]\n{_toml(question)}"
    items = "".join(f"{json.dumps({'id': one.id, 'text': one.text})}\n" for one in result.sample)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in ((ITEMS_FILE, items), (STUDY_FILE, lines)):
            with replacing(folder / name) as partial:
                partial.write_text(content, encoding="utf-8")
    except OSError as error:
        raise OutputError(
            f"{folder}: cannot be written ({error.strerror}). Choose another --validate."
        ) from error
    return str(settings["name"])


def _toml(table: Mapping[str, Any]) -> str:
    """These values are our own, and JSON spells each of them as TOML does."""
    return "".join(
        f'{key} = """\n{value}"""\n' if key == "guidelines" else f"{key} = {json.dumps(value)}\n"
        for key, value in table.items()
        if key != "questions"
    )


def read_codings(path: str) -> dict[str, Coding]:
    """From a study's export, in any format that `evenhand convert` reads."""
    from evenhand.formats.annotations.exchange import read

    if codings := codings_of(read(path, questions=(LOADED, TONE)).dataset, path):
        return codings
    raise InputError(
        f"{path}: has no answers to '{LOADED.name}' or '{TONE.name}'. Give the export of the "
        "study that --validate wrote, once people have coded some of it."
    )


def codings_of(dataset: Dataset, source: str, without: Collection[str] = ()) -> dict[str, Coding]:
    """`without` names annotators whose answers do not count."""
    codings = {}
    for item in dataset.items:
        loaded, tone = (_commonest(item, q, source, without) for q in (LOADED, TONE))
        if loaded or tone:
            tones = {TONES[answer]: share for answer, share in tone.items()}
            codings[item.id] = Coding(loaded.get("yes", 0.0) if loaded else None, tones or None)
    return codings


def _answers(item: Item, question: Question, without: Collection[str]) -> Iterator[object]:
    for judgement in item.judgements:
        if not judgement.skipped and judgement.annotator not in without:
            yield judgement.answers.get(question.name)
    # In a spreadsheet, one coder just adds a column for each question.
    if not item.judgements and (column := find_column(item.metadata, question.name)):
        yield item.metadata[column]


def _commonest(
    item: Item, question: Question, source: str, without: Collection[str]
) -> dict[str, float]:
    """Answers that tie share the sentence."""
    votes = Counter[str]()
    for given in filter(None, map(cell_text, _answers(item, question, without))):
        if (answer := given.lower()) not in question.options:
            raise InputError(
                f"{source}: item '{item.id}' has '{given}' for '{question.name}'. "
                f"Make it one of: {', '.join(question.options)}."
            )
        votes[answer] += 1
    winners = [answer for answer, count in votes.items() if count == max(votes.values())]
    return {answer: 1 / len(winners) for answer in winners}
