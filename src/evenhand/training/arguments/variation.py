"""Varies a message's group and spelling, so that triage depends on neither."""

import random
import re
from dataclasses import replace
from pathlib import Path

from evenhand.files import read_tsv
from evenhand.training.arguments.message import Message

_GROUPS = read_tsv(Path(__file__).parents[1] / "examples" / "group-slots.tsv")
_DIGITS = {"a": "4", "e": "3", "i": "1", "o": "0", "s": "5", "t": "7"}
_LONG_WORD = re.compile(r"(?<![@#/\w])[^\W\d_]{4,}")


def _misspell(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    return chance.choice(
        [
            before + after[0] + letter + after[1:],
            before + after,
            f"{before}*{after}",
            before + letter * 3 + after,
            f"{before} {letter}{after}",
            chance.choice(" .").join(word),
            "".join(_DIGITS.get(c, c) if chance.random() < 0.6 else c for c in word),
        ]
    )


def disguise(text: str, chance: random.Random) -> str:
    gaps = [at for at, letter in enumerate(text) if letter == " "]
    if gaps and chance.random() < 0.2:
        at = chance.choice(gaps)
        return text[:at] + text[at + 1 :]
    words = list(_LONG_WORD.finditer(text))
    chosen = chance.sample(words, min(len(words), 1 + len(words) // 8))
    for word in sorted(chosen, key=lambda match: -match.start()):
        text = text[: word.start()] + _misspell(word[0], chance) + text[word.end() :]
    return text


def with_group(text: str, chance: random.Random) -> str:
    group = chance.choice(_GROUPS)
    filled = text.replace("{people}", group["people"]).replace("{person}", group["person"])
    return filled[0].upper() + filled[1:] if text.startswith("{") else filled


def vary(message: Message, chance: random.Random) -> Message:
    """For triage alone, since offsets do not survive. Public sets differ in case and stops."""
    text = with_group(message.text, chance)
    if chance.random() < 0.35:
        text = disguise(text, chance)
    style = chance.random()
    if style < 0.2:
        text = text.lower().rstrip(".")
    elif style < 0.45:
        text = text[0].upper() + text[1:] + ("." if text[-1].isalpha() else "")
    if chance.random() < 0.06:
        text = f"@someone {text}"
    if chance.random() < 0.06:
        text += " https://example.org/1"
    return Message(text, message.source, message.language, message.signals)


def beside(message: Message, harmless: Message, chance: random.Random) -> Message:
    """A threat is no less one for the small talk around it."""
    texts = [message.text, harmless.text]
    chance.shuffle(texts)
    return replace(message, text=" ".join(texts))
