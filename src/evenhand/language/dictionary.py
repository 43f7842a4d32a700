"""LemmInflect's dictionaries, read a word at a time. Parsing them whole takes half a second."""

import gzip
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from lemminflect import config
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec
from lemminflect.core.Inflections import Inflections
from lemminflect.core.Lemmatizer import Lemmatizer
from lemminflect.core.LexicalUtils import categoryToUPos

Entry = dict[str, tuple[str, ...]]


class _Dictionary:
    """Answers `get` as the library's own dict would. A line starts with its word and a comma."""

    def __init__(self, file: str, parse: Callable[[str], Entry], fixed: dict[str, Entry]) -> None:
        self._lines = sorted(gzip.decompress(Path(file).read_bytes()).decode().splitlines())
        self._parse, self._fixed = parse, fixed

    def get(self, word: str, default: Entry) -> Entry:
        if word in self._fixed:
            return self._fixed[word]
        first, last = (bisect_left(self._lines, word + mark) for mark in ",-")
        lines = () if "," in word else self._lines[first:last]
        return {key: forms for line in lines for key, forms in self._parse(line).items()} or default


def _lemmas(line: str) -> Entry:
    _, category, forms = LemmaLUCodec.fromString(line)
    return {categoryToUPos(category): forms}


@cache
def lemmatizer() -> Any:
    library = Lemmatizer()
    library.lemma_dict = _Dictionary(config.lemma_lu_fn, _lemmas, {})
    return library


@cache
def inflector() -> Any:
    library, modals = Inflections(), InflectionLUCodec.updateForAuxMod({})
    library.infl_dict = _Dictionary(
        config.inflection_lu_fn, lambda line: InflectionLUCodec.fromString(line)[2], modals
    )
    return library
