"""`evenhand study`, on the tests' own database."""

import json

import pytest
from study_people import Annotator
from typer.testing import CliRunner

from evenhand.cli import study as command
from evenhand.errors import EvenhandError, ModelError
from evenhand.workbench.studies.creation import find_study


@pytest.fixture
def run(client, monkeypatch, tmp_path):
    # Django is set up already, and that can be done only once.
    monkeypatch.setattr(command, "use_workspace", lambda workspace, create=False: None)
    monkeypatch.chdir(tmp_path)

    def run(line, **options):
        return CliRunner().invoke(command.app, line.split(), catch_exceptions=False, **options)

    return run


def test_a_study_from_template_to_export(run, tmp_path, client):
    (tmp_path / "comments.csv").write_text("id,text\na,He is late.\nb,He is kind.\nc,Rain.\n")
    settings = run("template toxicity").stdout.replace("# items", "items")
    (tmp_path / "s.toml").write_text(settings + "[twins]\npairs = 2\ngap = 1\n")
    assert "2 pairs to approve or reject" in run("create s.toml").stderr
    with pytest.raises(EvenhandError, match="Review the twins first"):
        run("open toxicity")
    assert "  He is late.\n  She is late.\n" in run("twins toxicity").stdout
    listed = json.loads(run("twins toxicity --reject b-twin --approve-rest --format json").stdout)
    assert listed["twins"] == [] and listed["need"]["present"] == [["men and women", 1]]
    run("open toxicity")
    link = run("invite toxicity --role reviewer --url https://example.org/").stdout.strip()
    assert "as reviewer" in client.get(link.removeprefix("https://example.org")).text

    Annotator(find_study("toxicity"), "ana").work()
    (tmp_path / "more.csv").write_text("id,text,who,label\nc,Rain.,ben,2\n")
    assert (
        "0 items and 1 judgement" in run("import toxicity more.csv --annotator-column who").stderr
    )
    (tmp_path / "s.toml").write_text(
        settings.replace("annotators = 3", "annotators = 2") + "[twins]\ngap = 1\n"
    )
    run("update s.toml")
    run("close toxicity")
    assert "toxicity  closed  4      5 of 8" in run("list").stdout
    assert "ben   annotator  imported" in run("status toxicity").stdout
    run("export toxicity --contents consensus -o c.csv")
    assert "3.5" in (tmp_path / "c.csv").read_text()

    with pytest.raises(EvenhandError, match="nothing was changed"):
        run("erase toxicity ana")
    run("erase toxicity ana", input="y\n")
    assert json.loads(run("status toxicity --format json").stdout)["judgements"] == 1
    run("delete toxicity --yes")
    assert json.loads(run("list --format json").stdout) == {"studies": []}


def test_create_needs_an_owner_among_several_accounts_and_a_free_name(run, tmp_path, client_for):
    (tmp_path / "s.toml").write_text('name = "s"\ntemplate = "wording"')
    client_for("ada"), client_for("bob")
    with pytest.raises(EvenhandError, match="Name one with --owner"):
        run("create s.toml")
    run("create s.toml --owner Bob")
    assert find_study("s").members.get().name == "bob"
    with pytest.raises(EvenhandError, match="is taken"):
        run("create s.toml --owner ada")


def test_create_takes_the_option_that_its_error_names(run, tmp_path):
    (tmp_path / "c.csv").write_text("id,comment\na,Rain.\n")
    (tmp_path / "s.toml").write_text('name = "s"\ntemplate = "toxicity"\nitems = "c.csv"')
    with pytest.raises(EvenhandError, match="--text-column"):
        run("create s.toml")
    assert "Added 1 item" in run("create s.toml --text-column comment").stderr
    assert "Next: evenhand study open s" in run("twins s").stderr
    assert "will not be a workbook" in run("export s -o out.xlsx").stderr
    assert "out.json gets CSV" in run("export s -o out.json").stderr


def test_a_study_whose_twins_lack_their_model_says_how_to_go_on(run, tmp_path, monkeypatch):
    def fail(*_):
        raise ModelError("It could not be downloaded.")

    monkeypatch.setattr(command, "_make_twins", fail)
    (tmp_path / "s.toml").write_text('name = "s"\ntemplate = "toxicity"\n[twins]\npairs = 2')
    with pytest.raises(ModelError, match="evenhand study twins s --pairs 2"):
        run("create s.toml")
    assert find_study("s")
