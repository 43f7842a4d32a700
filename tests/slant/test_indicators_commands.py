import json
from dataclasses import replace

from evenhand.formats.index_file import read_index, write_index

TABLE = """\
text,category,label
Quotes only trade union leaders,sources-and-citations,Labour
Calls taxes a burden on families,tone-and-language,Tory
=Warns of rising seas,agenda-and-framing,Green
"""


def imported(run, table=TABLE):
    return run("indicators", "import", "-", "-o", "a.index", stdin=table)


def test_a_users_labels_are_imported_searched_and_counted(run):
    assert imported(run).returncode == 0
    found = run("indicators", "search", "Says tax is too heavy", "a.index", "--format=json")
    matches = json.loads(found.stdout)
    assert (len(matches), matches[0]["label"]) == (3, "Tory")
    assert matches[0]["similarity"] > matches[1]["similarity"]
    stats = json.loads(run("indicators", "stats", "a.index", "--format=json").stdout)
    assert [row["label"] for row in stats["labels"]] == ["Green", "Labour", "Tory"]
    assert stats["labels"][2]["categories"]["tone-and-language"] == 1


def test_another_models_index_is_refused_and_can_be_made_again_from_its_export(run, tmp_path):
    imported(run)
    index = read_index(tmp_path / "a.index")
    write_index(replace(index, embedding_model="other"), tmp_path / "old.index")
    refused = run("indicators", "search", "Cites unions", "old.index")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "was embedded with other" in refused.stderr

    run("indicators", "export", "old.index", "-o", "old.csv")
    assert "\n'=Warns" in (tmp_path / "old.csv").read_text()
    run("indicators", "import", "old.csv", "-o", "new.index")
    assert read_index(tmp_path / "new.index").indicators == index.indicators


def test_a_broken_row_is_reported_and_the_rest_are_kept(run, tmp_path):
    result = imported(run, f"{TABLE}Mocks,mood,Tory\n")
    assert (result.returncode, len(read_index(tmp_path / "a.index"))) == (3, 3)
    assert "rejected: stdin: row 5 has the category 'mood'" in result.stderr


def test_an_import_that_leaves_nothing_spares_the_earlier_index(run, tmp_path):
    (tmp_path / "a.index").write_text("earlier")
    result = imported(run, "text,category,label\nMocks,mood,Tory\n")
    assert (result.returncode, (tmp_path / "a.index").read_text()) == (2, "earlier")
    assert "no indicator is left" in result.stderr


def test_an_empty_file_is_not_an_index(run, tmp_path):
    (tmp_path / "a.index").touch()
    result = run("indicators", "stats", "a.index")
    assert result.returncode == 2
    assert "a.index: is empty" in result.stderr


def test_the_shipped_set_is_used_when_no_index_is_named(run):
    stats = json.loads(run("indicators", "stats", "--format=json").stdout)
    assert [row["label"] for row in stats["labels"]] == ["center", "left", "right"]
    exported = run("indicators", "export", "--format=jsonl").stdout.splitlines()
    assert len(exported) == stats["indicators"]
    text = json.loads(exported[0])["text"]
    assert text in run("indicators", "search", text, "--count=1").stdout
