"""Damage to any part of a built model is seen, and the model is built again."""

import json
import shutil
from dataclasses import replace

import pytest

from evenhand.inference.backbones import TOKENIZER_FILE
from evenhand.inference.models import EMBEDDER, GRAPH_FILE
from evenhand.inference.store import RECORD_FILE, ModelStore


def write_graph(folder, *_):
    return bool((folder / GRAPH_FILE).write_bytes(b"a graph" * 100))


MODEL = replace(EMBEDDER, write_graphs=write_graph)


@pytest.fixture
def store(tmp_path, monkeypatch):
    """The real graph takes seconds to build, and test_store.py damages that."""
    (tmp_path / TOKENIZER_FILE).write_text("a tokenizer" * 100)
    monkeypatch.setattr(ModelStore, "_obtain", lambda *_: tmp_path)
    return ModelStore(cache=tmp_path / "cache", notify=lambda message: None)


def assert_mended(store, before):
    assert store.state(MODEL) == "damaged"
    built = store.fetch(MODEL)
    assert built.precision == "int8" and contents(built.folder) == before


def contents(folder):
    return {name: (folder / name).read_bytes() for name in (GRAPH_FILE, TOKENIZER_FILE)}


@pytest.mark.parametrize("name", [GRAPH_FILE, TOKENIZER_FILE, RECORD_FILE])
def test_a_cut_garbled_or_missing_file_is_built_again(store, name):
    path = store.fetch(MODEL).folder / name
    before, whole = contents(path.parent), path.read_bytes()
    for damaged in (b"", whole[:-9], whole[:-9] + b"\xff" + whole[-8:], b"[" * 5000, None):
        path.unlink() if damaged is None else path.write_bytes(damaged)
        assert_mended(store, before)


@pytest.mark.parametrize("change", [{"precision": "int9"}, {"crc32": {}}, {"crc32": None}])
def test_a_record_that_is_still_json_may_be_damaged(store, change):
    path = store.fetch(MODEL).folder / RECORD_FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert_mended(store, contents(path.parent))


def test_files_may_stand_where_folders_should(store):
    folder = store.fetch(MODEL).folder
    before = contents(folder)
    shutil.rmtree(folder)
    folder.touch()
    folder.with_name("incoming").touch()
    assert_mended(store, before)


def test_a_graph_of_an_earlier_layout_is_not_used(store, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("evenhand.inference.store.CACHE_VERSION", 1)
        old = store.fetch(MODEL).folder
    assert store.state(MODEL) == "absent"
    assert store.fetch(MODEL).folder != old
