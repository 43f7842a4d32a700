"""Reads the package's model-written tables."""

from functools import cache
from pathlib import Path

from evenhand.language.phrases import PhraseIndex

TABLES = Path(__file__).parent / "tables"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def listed(name: str) -> frozenset[str]:
    lines = (TABLES / name).read_text(encoding="utf-8").splitlines()
    return frozenset(line for line in lines if line and not line.startswith("#"))


@cache
def phrases(name: str) -> PhraseIndex[str]:
    return PhraseIndex(((phrase, phrase) for phrase in listed(name)), inflected=False)
