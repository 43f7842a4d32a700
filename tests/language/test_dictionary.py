"""The dictionaries that are read a word at a time, against the library's own loaders."""

import pytest
from lemminflect import config
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec

from evenhand.language.dictionary import inflector, lemmatizer


@pytest.mark.parametrize(
    ("ours", "load", "file"),
    [
        (lambda: lemmatizer()._getLemmaDict(), LemmaLUCodec.load, config.lemma_lu_fn),
        (lambda: inflector()._getInflDict(), InflectionLUCodec.load, config.inflection_lu_fn),
    ],
    ids=["lemmas", "inflections"],
)
def test_every_entry_is_the_librarys(ours, load, file):
    ours, theirs = ours(), load(file)
    assert not isinstance(ours, dict)
    words = [*theirs, "", ",", "run,verb", "zzz", "wal", "\U0010ffff"]
    assert [word for word in words if ours.get(word, {}) != theirs.get(word, {})] == []
