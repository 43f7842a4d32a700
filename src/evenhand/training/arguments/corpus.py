"""Reads the messages that the argument models learn from."""

import html
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.arguments.records import LANGUAGES, PARTS, PREMISES, SIGNALS, Language, Signal
from evenhand.files import read_tsv
from evenhand.text.span import span_of
from evenhand.training.arguments.message import Message, untag
from evenhand.training.own_data import CASES, EXAMPLES
from evenhand.training.public_data import PublicData, text_key

HARMLESS: Mapping[Signal, float] = dict.fromkeys(SIGNALS, 0.0)
_SIGNAL_OF: dict[str, Signal] = {
    "hate": "hate",
    "threat": "threat",
    "private": "private-details",
    "dehumanising": "dehumanisation",
    "denial": "atrocity-denial",
}


def signals_of(*labels: str) -> dict[Signal, float]:
    signals = {**HARMLESS, **{_SIGNAL_OF[label]: 1.0 for label in labels if label != "none"}}
    if signals["dehumanisation"] or signals["atrocity-denial"]:
        signals["hate"] = 1.0
    elif not signals["hate"] and any(signals.values()):
        # It is reported whether or not a group is its target.
        del signals["hate"]
    return signals


def _types(row: Mapping[str, Any]) -> dict[str, str]:
    return {premise: row[f"{premise}_type"] for premise in PREMISES if row[f"{premise}_type"]}


def annotated(text: str, labels: Mapping[str, Any], language: Language) -> Message:
    parts = {
        part: tuple(
            span_of(text, s["start"], s["end"]) for s in labels["spans"] if s["label"] == part
        )
        for part in PARTS
    }
    signals = signals_of("hate")
    return Message(
        text, "asohmo", language, signals, labels["argumentative"], parts, _types(labels)
    )


def _our_labels(name: str) -> dict[str, list[str]]:
    """Our labels for public posts. The project holds only their ids."""
    rows = read_tsv(EXAMPLES / "triage-labels.tsv")
    return {row["id"]: row["labels"].split(",") for row in rows if row["set"] == name}


def asohmo(data: PublicData, language: Language, *splits: str) -> list[Message]:
    ours = _our_labels("asohmo")
    return [
        replace(
            annotated(row["text"], row, language),
            signals=signals_of("hate", *ours.get(row["id"], ())),
        )
        for split in splits
        for row in data.rows(f"asohmo/{language}/{split}")
    ]


def written_arguments(path: Path, language: Language) -> list[Message]:
    messages = []
    for row in read_tsv(path):
        text, parts = untag(row["text"])
        # Whether a prejudiced one also dehumanises was not labelled.
        hateful: dict[Signal, float] = {"hate": 1.0, "threat": 0.0, "private-details": 0.0}
        signals = hateful if row["hateful"] == "1" else HARMLESS
        argues = all(parts[premise] for premise in PREMISES)
        messages.append(Message(text, "written", language, signals, argues, parts, _types(row)))
    return messages


def written_triage(path: Path, language: Language) -> list[Message]:
    return [
        Message(r["text"], "contrasts", language, signals_of(r["label"])) for r in read_tsv(path)
    ]


def stereotype_contrasts() -> list[Message]:
    """Stereotypes in news are often mild, so only the everyday ones count as hateful."""
    messages = []
    for path in sorted(EXAMPLES.glob("stereotype-contrasts*.tsv")):
        for row in read_tsv(path):
            fair = (row["fair_near_copy"], row["fair_other"])
            messages += [Message(text, "stereotypes", signals=HARMLESS) for text in fair]
            if "everyday" in path.name:
                messages.append(Message(row["stereotyped"], "stereotypes", signals={"hate": 0.9}))
    return messages


def implicit_hate(data: PublicData) -> list[Message]:
    ours, messages = _our_labels("implicit-hate"), []
    for row in data.rows("implicit-hate/all"):
        if row["label"] == "not_hate":
            # These come from hate groups' accounts too, and some are plainly hostile.
            signals = {**HARMLESS, "hate": 0.15}
        elif row["label"] == "explicit_hate" or row["implicit_class"] in (
            "threatening",
            "inferiority",
        ):
            signals = signals_of("hate", *ours.get(row["id"], ()))
        else:
            signals = {"hate": 0.9, "private-details": 0.0}
        source = "implicit-other" if row["label"] == "not_hate" else "implicit-hate"
        messages.append(Message(row["text"], source, signals=signals))
    return messages


def sbic(data: PublicData) -> list[Message]:
    messages = []
    for row in data.rows("sbic/dev"):
        signals: Mapping[Signal, float] = HARMLESS
        if row["implied_statements"]:
            signals = {"hate": 0.5 + 0.5 * row["offensive"], "private-details": 0.0}
        elif row["offensive"]:
            signals = {"hate": 0.2 * row["offensive"], "private-details": 0.0}
        messages.append(Message(html.unescape(row["text"]), "sbic", signals=signals))
    return messages


def training_messages(data: PublicData, languages: tuple[Language, ...]) -> list[Message]:
    messages = [*stereotype_contrasts(), *implicit_hate(data), *sbic(data)]
    goodwill = written_triage(EXAMPLES / "goodwill-en.tsv", "en")
    messages += [replace(message, source="goodwill") for message in goodwill]
    for language in languages:
        messages += asohmo(data, language, "train", "dev")
        messages += written_arguments(EXAMPLES / f"arguments-{language}.tsv", language)
        for path in sorted(EXAMPLES.glob(f"triage-{language}*.tsv")):
            messages += written_triage(path, language)
    cases = [untag(row["text"])[0] for path in CASES.glob("*.tsv") for row in read_tsv(path)]
    tested = [m.text for language in LANGUAGES for m in asohmo(data, language, "test")]
    held_out = data.test_keys | set(map(text_key, [*cases, *tested]))
    return [m for m in messages if (key := text_key(m.text)) and key not in held_out]
