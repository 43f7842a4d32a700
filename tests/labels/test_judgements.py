import json
import warnings

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.errors import EvenhandError, InputError, SettingsError
from evenhand.labels.agreement import agree
from evenhand.labels.audit import audit
from evenhand.labels.consensus import consensus

GRID = [[1, 2], [3, 3], [2, 2], [4, 5], [1, 1]]


@pytest.mark.parametrize(
    ("row", "options", "problem"),
    [
        ({"item": 0, "annotator": "a0", "label": 5}, {}, "duplicate.* in row 1"),
        ({"item": 9, "annotator": "a0", "label": 6}, {"scale": "1-5"}, "'6' is off the scale"),
        ({"item": 9, "annotator": "a0", "label": "high"}, {}, "'high' is a word among numbers"),
        ({"item": 9, "annotator": "a0", "label": "1,234"}, {}, "'1,234' is a word"),
        ({"item": 9, "annotator": "a0", "label": float("inf")}, {}, "'inf' is a word"),
        ({"item": 9, "annotator": "a0", "label": [1, 2]}, {}, "not one label"),
        ({"item": 9, "annotator": " ", "label": 1}, {}, "annotator is blank"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_go_on(grid_rows, row, options, problem):
    with pytest.warns(UserWarning, match=f"row 11: .*{problem}"):
        result = agree([*grid_rows(GRID), row], **options)
    assert [entry.row for entry in result.rejected] == [11]
    assert result.alpha == agree(grid_rows(GRID)).alpha


def test_a_number_among_words_is_reported_unless_the_scale_lists_it(grid_rows):
    rows = grid_rows([["yes", "no"], ["yes", 1]])
    with pytest.warns(UserWarning, match="row 4: '1' is a number among words"):
        agree(rows)
    assert agree(rows, scale=["no", 1, "yes"]).judgements == 4


def test_a_far_number_is_counted_but_named(grid_rows):
    result = agree(grid_rows([*GRID, [3, 33]]))
    assert result.judgements == 12 and any("33 in row 12" in note for note in result.notes)


def test_spelling_of_a_label_changes_nothing(grid_rows):
    assert agree(grid_rows([["Yes", " yes"], ["NO", "no."], ["sí", "si\u0301"]])).alpha.value == 1
    assert agree(grid_rows([["1.0", 1], ["2,5", 2.5], ["1E+01", "１０"]])).alpha.value == 1


def test_pandas_long_and_wide_tables_equal_rows(grid_rows):
    rows = grid_rows([*GRID, [2, None]])
    long = pd.DataFrame(rows)
    wide = long.pivot(index="item", columns="annotator", values="label")
    renamed = long.set_axis(["q", "who", "what"], axis=1)
    columns = {"item": "q", "annotator": "who", "label": "what"}
    assert agree(long) == agree(renamed, columns=columns) == agree(rows)
    for table in (wide, wide.convert_dtypes()):
        assert (agree(table).alpha, agree(table).items) == (agree(rows).alpha, 6)


def test_a_long_table_with_unknown_names_is_not_taken_for_a_wide_one():
    rows = [{"id": i, "who": w, "what": "yes"} for i in range(3) for w in "ab"]
    with pytest.raises(InputError, match="no 'annotator' column among 'id', 'who', 'what'"):
        agree(rows)


def test_numbered_annotators_under_unknown_names_are_not_taken_for_a_wide_table():
    rows = [{"id": i, "who": w, "what": i % 3} for i in range(9) for w in (1, 2)]
    with pytest.raises(InputError, match="no 'annotator' column"):
        agree(rows)


def test_a_column_of_comments_is_not_taken_for_an_annotator():
    rows = [{"item": i, "ana": i % 2, "ben": i % 2, "why": f"because {i}"} for i in range(4)]
    with pytest.raises(InputError, match="annotator_columns"):
        agree(rows)
    assert agree(rows, annotator_columns=["ana", "ben"]).alpha.value == 1


@pytest.mark.parametrize("scale", ["", "5-1", "a,a", "1"])
def test_an_unreadable_scale_is_refused(grid_rows, scale):
    with pytest.raises(SettingsError, match="such as 1-10"):
        agree(grid_rows(GRID), scale=scale)


CELLS = st.sampled_from(
    [None, "", "a", "b", "NA", 0, 1, 2, -3.5, 1e300, True, [], [1, 2], {"k": 1}]
)
PARTS = dict.fromkeys(("item", "annotator", "label", "pair", "group"), CELLS)
EXTRAS = dict.fromkeys(("start", "end", "text", "gold", "survey"), CELLS)


@pytest.mark.parametrize("function", [agree, consensus, audit])
@given(rows=st.lists(st.fixed_dictionaries(PARTS, optional=EXTRAS), max_size=12))
def test_any_rows_give_plain_json_or_a_clear_error(function, rows):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", UserWarning)
        try:
            result = function(rows).to_dict()
        except EvenhandError as error:
            assert str(error).endswith(".")
        else:
            assert json.loads(json.dumps(result, allow_nan=False)) == result
