"""Tells English from Spanish, and both from other languages."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from evenhand.arguments.records import Language
from evenhand.arguments.words import Word

# In log chances. Slang and misspelling make English look foreign, so doubt counts as English.
_SPANISH_MARGIN = 6.0
_OTHER_MARGIN = 20.0
_SAMPLE_WORDS = 200
_ONLY_ENGLISH = frozenset({"the", "and", "they", "with", "that", "should", "this", "their", "you"})


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_of(words: Sequence[Word]) -> Language | None:
    """None for any other language."""
    prose = [word for word in words if word.kind == "word"] or words
    forms = [word.form.strip().lower() for word in prose[:_SAMPLE_WORDS]]
    # Most English is plain to see, and the identifier takes a second to load.
    if sum(form in _ONLY_ENGLISH for form in forms) > len(forms) / 12:
        return "en"
    chances = dict(_identifier().rank(" ".join(forms)))
    spanish = chances["es"] - chances["en"] > _SPANISH_MARGIN
    if max(chances.values()) - max(chances["en"], chances["es"]) > _OTHER_MARGIN:
        return None
    return "es" if spanish else "en"
