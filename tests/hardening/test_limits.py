"""Each limit, lowered where that is quicker. benchmarks/limits.py tries them at full size."""

import io
import json
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from limit_cases import BOMBS, LIMITS, documents, save
from samples import zipped

from evenhand.errors import EvenhandError, InputError, SettingsError
from evenhand.formats import limits, markdown_inline
from evenhand.formats.markdown import with_prose
from evenhand.inference.packs import Pack
from evenhand.settings import toml
from evenhand.settings.config import load_style
from evenhand.text import sentences
from evenhand.text.document import Document


@pytest.mark.parametrize("limit", LIMITS, ids=lambda limit: limit.file)
def test_a_file_may_reach_a_limit_but_not_pass_it(tmp_path, monkeypatch, limit):
    if limit.small:
        monkeypatch.setattr(limit.module, limit.name, limit.small)
    below, above = limit.sizes()
    limit.read(save(tmp_path / limit.file, limit.build(below)))
    with pytest.raises(EvenhandError, match=f"{limit.file}: .*{limit.refusal}"):
        limit.read(save(tmp_path / limit.file, limit.build(above)))


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
    for module in (limits, toml):
        for name, value in vars(module).items():
            if name.isupper() and isinstance(value, int):
                assert (f"{value // 10**6:,} MB" if "BYTES" in name else f"{value:,}") in page, name


@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_cannot_fill_the_memory(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "OPENING_BYTES", 50_000_000)
    with pytest.raises(InputError, match="cannot be opened within 50 MB"):
        documents(save(tmp_path / name, BOMBS[name](0.025)))


def test_a_run_of_equal_values_counts_as_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PARQUET_ROW_BYTES", 10_000)
    pq.write_table(pa.table({"text": ["A"], "more": [[0] * 10_000]}), saved := io.BytesIO())
    with pytest.raises(InputError, match="rows that unpack"):
        documents(save(tmp_path / "a.parquet", saved.getvalue()))


def test_a_pack_may_use_no_method_that_unpacks_without_bound(tmp_path):
    label = json.dumps({"version": 1, "revisions": {}})
    path = save(tmp_path / "a.zip", zipped({"evenhand-pack.json": label}, zipfile.ZIP_BZIP2))
    with pytest.raises(InputError, match="not a whole pack"):
        Pack(path, [])


@pytest.mark.parametrize(
    "text",
    ["a." * 10**5 + "a=1", f"[{'a.' * 2000}a]", "a=" + "[" * 2000, "version=0x" + "1" * 5000],
    ids=["key", "table", "array", "number"],
)
def test_settings_that_are_too_deep_or_large_to_quote_are_refused(tmp_path, text):
    with pytest.raises(SettingsError, match=r"levels deep|too large"):
        load_style(save(tmp_path / "evenhand.toml", text))


@pytest.mark.parametrize("odd", ["", "a" * 15_000 + " ", "word, " * 1500], ids=len)
def test_a_long_paragraph_is_split_through_a_window_as_it_is_whole(monkeypatch, odd):
    text = "".join(f'Dr. Obi met {n} people. He said "No. Not now." Why? ' for n in range(400))
    text = f"{text}{odd}end. {text}"
    windowed = sentences.split_sentences(text)
    monkeypatch.setattr(sentences, "_WINDOW", len(text))
    assert windowed == sentences.split_sentences(text)


def test_a_huge_block_of_markdown_is_parsed_in_pieces_that_cut_no_link():
    picture = f"![A chart](data:image/png;base64,{'A' * 30_000})"
    text = "It *rained* on [the harbour](far/away).\n" * 600 + f"See {picture} here."
    assert len(markdown_inline._PIECE.findall(text)) > 2
    words = with_prose(Document(text)).prose.split()
    assert words == ["It", "rained", "on", "the", "harbour", "."] * 600 + [
        "See",
        "A",
        "chart",
        "here.",
    ]
