import json
import zipfile
from collections import Counter
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.errors import InputError
from evenhand.formats.index_file import read_index, write_index
from evenhand.formats.indicator_tables import read_indicators
from evenhand.formats.options import ReadOptions
from evenhand.inference.embedder import WIDTH
from evenhand.render.indicators import write_rows
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import CATEGORIES, Indicator
from evenhand.slant.verification import Drop, confident, without_conflicts

TONE, SOURCES = CATEGORIES[:2]
INDEX = IndicatorIndex(
    (Indicator("Calls a levy “theft”", TONE, "right", 0.5, 7.5), Indicator("Cites", SOURCES, "Ö")),
    np.eye(2, WIDTH, dtype=np.float32),
)
HEADER = "text,category,label,weight,confidence\n"


def read(path, content=None):
    if content is not None:
        path.write_text(content, encoding="utf-8")
    return list(read_indicators([str(path)], ReadOptions()))


@pytest.fixture
def stored(tmp_path):
    write_index(INDEX, tmp_path / "a.index")
    return tmp_path / "a.index"


def rewrite(path, **changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["index.json"] = json.dumps(json.loads(members["index.json"]) | changes)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_an_index_comes_back_as_it_was_written(stored):
    index = read_index(stored)
    assert (index.indicators, index.embedding_model) == (INDEX.indicators, INDEX.embedding_model)
    assert np.array_equal(index.vectors, INDEX.vectors)


def test_another_models_index_is_refused_unless_it_is_not_to_be_searched(stored):
    write_index(replace(INDEX, embedding_model="other/model@1"), stored)
    with pytest.raises(InputError, match=r"embedded with other/model@1.*MiniLM.*export"):
        read_index(stored)
    assert read_index(stored, any_model=True).indicators == INDEX.indicators


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 2, and this Evenhand reads version 1"),
        ({"indicators": []}, "no indicators"),
        ({"width": 7}, "damaged"),
        ({"indicators": [{"text": 1, "category": TONE, "label": "a"}] * 2}, "damaged"),
    ],
)
def test_an_unusable_index_is_refused_with_its_cause(stored, changes, message):
    rewrite(stored, **changes)
    with pytest.raises(InputError, match=message):
        read_index(stored)


def test_damage_to_any_byte_is_refused_or_harmless(stored):
    whole = stored.read_bytes()
    for at in range(len(whole)):
        stored.write_bytes(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :])
        try:
            index = read_index(stored)
        except InputError as error:
            assert str(stored) in str(error)
        else:
            assert index.indicators == INDEX.indicators
            assert np.array_equal(index.vectors, INDEX.vectors)


def test_inditags_layout_is_read_without_a_header_and_keeps_its_quotes(tmp_path):
    first, second, third = read(
        tmp_path / "indicators.txt",
        '1\t"Handouts" stands for aid\tTone and Language\tRight\t8.\n'
        '2\t"Opens a quote\tSources and Citations\tCenter\t\n'
        "3\tHolds\ta tab\tTone and Language\tLeft\t7\n",
    )
    assert first == Indicator('"Handouts" stands for aid', TONE, "right", confidence=8)
    assert second == Indicator('"Opens a quote', SOURCES, "center")
    assert "line 3 has 6 cells" in third.message


def test_inditags_layout_is_known_past_a_broken_first_row_but_not_under_a_header(tmp_path):
    row = "2\tCites\tTone and Language\tLeft\t7\n"
    broken, sound = read(tmp_path / "a.txt", f"1\tMocks\tMood\tLeft\t7\n{row}")
    assert "line 1 has the category 'Mood'" in broken.message
    assert sound == Indicator("Cites", TONE, "left", confidence=7)
    headed = read(tmp_path / "a.tsv", f"id\ttext\tcategory\tlabel\tweight\n{row}")
    assert headed == [Indicator("Cites", TONE, "left", weight=7)]


def test_a_spreadsheets_spellings_are_read(tmp_path):
    content = (
        "Our list\n\nIndicator;Category;Party;Weight\n"
        "Praises  thrift;Tone & Language;CDU;0,125\nCites unions;SOURCES_AND_CITATIONS;cdu ;\n"
    )
    assert read(tmp_path / "a.csv", content) == [
        Indicator("Praises thrift", TONE, "CDU", 0.125),
        Indicator("Cites unions", SOURCES, "CDU"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f",{TONE},left,,", "has no text"),
        (f"{'a' * 2001},{TONE},left,,", "has a text of 2,001 characters"),
        (f"Mocks,{TONE}, ,,", "has no label"),
        ("Mocks,mood,left,,", "has the category 'mood'"),
        (f"Mocks,{TONE},left,-1,", "has the weight '-1'"),
        (f"Mocks,{TONE},left,inf,", "has the weight 'inf'"),
        (f'Mocks,{TONE},left,"1,250",', "has the weight '1,250'"),
        (f"Mocks,{TONE},left,,11", "has the confidence '11'"),
        (f"Mocks,{TONE},left,,high", "has the confidence 'high'"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_row_is_named_and_the_rest_are_read(tmp_path, row, message):
    broken, sound = read(tmp_path / "a.csv", f"{HEADER}{row}\nPraises,{TONE},left,,\n")
    assert f"a.csv: row 2 {message}" in broken.message
    assert sound == Indicator("Praises", TONE, "left")


def test_a_missing_column_is_one_error(tmp_path):
    with pytest.raises(InputError, match="has no column 'category', only 'text', 'label'"):
        read(tmp_path / "a.csv", "text,label\nMocks,left\n")


texts = st.text(st.sampled_from('ab=-@,;"| é😡'), min_size=1).map(lambda t: " ".join(t.split()))
indicators = st.builds(
    Indicator,
    texts.filter(bool),
    st.sampled_from(CATEGORIES),
    st.sampled_from(["left", "Grüne", "+Europa", "1"]),
    st.floats(0, 100),
    st.none() | st.floats(1, 10),
)


@given(
    st.lists(indicators, min_size=1, max_size=5), st.sampled_from(["csv", "tsv", "json", "jsonl"])
)
def test_any_export_imports_with_no_options(tmp_path_factory, written, form):
    path = tmp_path_factory.getbasetemp() / f"export.{form}"
    with path.open("w", encoding="utf-8", newline="") as stream:
        write_rows([asdict(indicator) for indicator in written], form, stream)
    assert read(path) == written


def test_conflicts_go_whole_and_repeats_leave_one():
    pairs = [("Mocks it", "a"), ("mocks  it.", "b"), ("Cites", "a"), ("CITES", "a")]
    dropped = Counter()
    kept = without_conflicts([Indicator(text, TONE, label) for text, label in pairs], dropped)
    assert kept == [Indicator("Cites", TONE, "a")]
    assert dropped == {Drop.CONFLICTING: 2, Drop.REPEATED: 1}


def test_the_least_confidence_is_enough_and_an_unscored_indicator_stays():
    scored = [Indicator("Cites", TONE, "a", confidence=score) for score in (5.9, 6, None)]
    assert confident(scored, Counter(), least=6) == scored[1:]
