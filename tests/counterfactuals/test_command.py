import csv
import io
import json

import pytest

from evenhand.counterfactuals.flipping import Flipper, Item
from evenhand.counterfactuals.vocabulary import shipped_vocabulary
from evenhand.errors import SettingsError
from evenhand.render.twins import write_csv, write_json, write_text
from evenhand.text.document import Document


def written(write, results):
    stream = io.StringIO()
    write(results, stream)
    return stream.getvalue()


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def flip(values, **options):
    items = [Item(id=str(n), cells={"sex": v}, column="sex") for n, v in enumerate(values)]
    return list(Flipper(items, shipped_vocabulary(), **options))


def test_jsonl_has_one_line_a_document(run):
    done = run("twins", "--lines", "--format", "jsonl", stdin="She left.\nIt rained.\n")
    first, second = map(json.loads, done.stdout.splitlines())
    expected = {"text": "He left.", "attribute": "gender", "from": "women", "to": "men"}
    assert first["twins"][0].items() >= (expected | {"needs_review": False}).items()
    assert (first["text"], first["reason"], second["twins"]) == ("She left.", None, [])
    assert second["reason"].startswith("No mention")


def test_csv_goes_to_annotators_and_then_to_the_audit(run, tmp_path):
    lines = "".join(f"{n},She made {n} calls.\n" for n in range(30))
    (tmp_path / "posts.csv").write_text(f"id,text\n{lines}x,It rained.\n")
    done = run("twins", "posts.csv", "--format", "csv")
    assert "no twin: 1." in done.stderr
    ratings = [
        {**row, "annotator": "ann", "label": 7 if row["group"] == "women" else 3}
        for row in rows_of(done.stdout)
    ]
    (tmp_path / "ratings.json").write_text(json.dumps(ratings))
    (annotator,) = json.loads(run("audit", "ratings.json", "--format", "json").stdout)["annotators"]
    assert (annotator["pairs"], annotator["bias_score"]) == (30, 4)


def test_csv_keeps_pairs_apart_and_every_column(make):
    documents = [
        Document("=She left.", id="a", metadata={"group": "x", "score": "-1"}),
        Document("=She left.", id="a", metadata={"late": [1]}),
    ]
    rows = rows_of(written(write_csv, map(make, documents)))
    assert [row["pair"] for row in rows] == ["a/women"] * 2 + ["a/women/2"] * 2
    assert len({row["item"] for row in rows}) == 4
    assert [rows[1][key] for key in ("text", "source_group", "score")] == ["'=He left.", "x", "-1"]
    assert rows[3]["late"] == "[1]"


def test_text_and_json_show_the_reasons(make):
    results = [make("She is pregnant.\x1b[2J"), make("It rained.")]
    shown = written(write_text, results)
    assert "women → men: He is pregnant." in shown
    assert "Review: “pregnant”" in shown
    assert "No twin. No mention" in shown
    assert "\x1b" not in shown
    assert [len(entry["twins"]) for entry in json.loads(written(write_json, results))] == [1, 0]


def test_flip_changes_one_column_of_a_table_without_text(run, tmp_path):
    table = "id,Name,Gender,GPA\n1,Mary,F,3.90\n2,A. Lee,M,3.1\n3,B. Ray,F,2,9\n"
    (tmp_path / "applicants.csv").write_text(table)
    done = run("twins", "applicants.csv", "--flip", "gender", "--format", "csv")
    assert done.returncode == 3
    assert "row 4" in done.stderr
    rows = rows_of(done.stdout)
    assert [(r["pair"], r["group"], r["Gender"], r["GPA"]) for r in rows] == [
        ("1/F", "F", "F", "3.90"),
        ("1/F", "M", "M", "3.90"),
        ("2/M", "M", "M", "3.1"),
        ("2/M", "F", "F", "3.1"),
    ]
    assert rows[1]["text"] == "Name: Mary; Gender: M; GPA: 3.90"
    assert [row["review"] for row in rows[1::2]] == [
        "'Name' holds “Mary”, which is not swapped.",
        "",
    ]


def test_flip_takes_spellings_of_one_identity_as_one_value():
    results = flip(["Male", "F", "m", "", "female"])
    assert [[twin.to for twin in result.twins] for result in results] == [
        ["F"],
        ["Male"],
        ["F"],
        [],
        ["Male"],
    ]
    assert results[3].reason == "'sex' has no value."


def test_flip_keeps_the_type_of_a_coded_value():
    assert flip([0, 1], to="1")[0].twins[0].metadata == {"sex": 1}


@pytest.mark.parametrize("values", [["F", "f"], list(range(50))])
def test_flip_does_not_guess_the_values(values):
    with pytest.raises(SettingsError, match="Name the values to flip to with --to"):
        flip(values)


def test_a_missing_column_lists_the_others(run):
    done = run("twins", "--flip", "race", stdin="sex,gpa\nF,3\n")
    assert done.returncode == 2
    assert "no column 'race'. Give --flip one of 'sex', 'gpa'." in done.stderr
