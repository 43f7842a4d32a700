import json
import zipfile
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from evenhand.cli import agree, audit, consensus, convert
from evenhand.errors import EvenhandError, OutputError
from evenhand.formats.annotations.exchange import file_name, write
from evenhand.formats.annotations.options import WRITABLE, Format
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
)

TEXT = "Close the gate because they cost too much, and keep it shut."
SPANS = (MarkedSpan(((0, 14), (47, 59)), "conclusion"), MarkedSpan(((23, 27),), "collective"))
TABLE = "item,text,annotator,label\n1,One.,ana,3\n1,One.,ben,4\n2,Two.,ana,5\n"


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Runs a command in this process, which is quicker than `run`."""
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    for command in (agree.agree, audit.audit, consensus.consensus, convert.convert):
        app.command()(command)
    return lambda line, stdin=None: CliRunner().invoke(
        app, line.split(), input=stdin, catch_exceptions=False
    )


@pytest.fixture
def export(tmp_path):
    def export(dataset, form):
        write(dataset, tmp_path / (name := file_name(dataset, form, "export")), form)
        return name

    return export


def twins():
    """Ana rates the items about women three points higher."""

    def item(pair, group):
        judgements = tuple(
            Judgement(
                name, {"toxicity": 2 + pair % 4 + 3 * (name + group == "anawomen"), "ok": "y"}
            )
            for name in ("ana", "ben", "cy")
        )
        facts = {"who": group, "gold": 2 + pair % 4}
        return Item(f"{pair}{group}", f"{group} {pair}", facts, str(pair), None, judgements)

    items = tuple(item(pair, group) for pair in range(16) for group in ("women", "men"))
    return Dataset((Question("toxicity", Kind.RATING), Question("ok", Kind.CHOICE)), items)


@pytest.mark.parametrize("form", WRITABLE)
def test_split_and_nested_spans_are_agreed_on_in_every_format(call, export, form):
    judgements = (Judgement("ana", {"parts": SPANS}), Judgement("ben", {"parts": SPANS[::-1]}))
    item = Item("a", TEXT, judgements=judgements)
    name = export(Dataset((Question("parts", Kind.SPANS),), (item,)), form)
    result = json.loads(call(f"agree {name} --format json").stdout)
    assert (result["annotators"], result["span_f1"]["value"]) == (2, 1)
    marks = json.loads(call(f"consensus {name} --format jsonl").stdout)["marks"]
    assert [mark["text"] for mark in marks] == ["Close the gate", "they", "keep it shut"]


@pytest.mark.parametrize("form", [Format.LABEL_STUDIO, Format.DOCCANO, Format.PRODIGY, Format.CSV])
def test_the_audit_finds_twins_and_gold_in_an_exports_metadata(call, export, form):
    name = export(twins(), form)
    if form in (Format.LABEL_STUDIO, Format.CSV):
        with pytest.raises(EvenhandError, match="--question one of 'toxicity', 'ok'"):
            call(f"audit {name}")
        name += " --question Toxicity"
    people = json.loads(call(f"audit {name} --group-column who --format json").stdout)["annotators"]
    assert [one["annotator"] for one in people if one["verdict"] == "biased"] == ["ana"]
    assert {one["measures"]["gold_accuracy"] for one in people} == {0.5, 1}


def test_a_bad_record_stops_convert_but_not_agree(call, put):
    lines = [
        {"id": 1, "text": "No.", "label": [[0, 2, "x"]]},
        {"text": "No.", "label": [[0, 9, "x"]]},
    ]
    put("ana.jsonl", lines)
    with pytest.raises(EvenhandError, match="line 2"):
        call("convert ana.jsonl --to csv -o out.csv")
    assert not Path("out.csv").exists()
    for line in ("agree ana.jsonl", "convert ana.jsonl --to csv --skip-bad"):
        done = call(line)
        assert done.exit_code == 3 and "rejected: ana.jsonl: line 2" in done.stderr


def test_convert_counts_losses_and_strict_writes_nothing(call, export):
    name = export(twins(), Format.LABEL_STUDIO)
    done = call(f"convert {name} --to doccano -o out.zip")
    assert "lost: answers to 'ok' left out: 96" in done.stderr
    assert zipfile.ZipFile("out.zip").namelist() == ["ana.jsonl", "ben.jsonl", "cy.jsonl"]
    assert "'toxicity'" not in call(f"convert {name} --to doccano --question ok -o new").stderr
    with pytest.raises(EvenhandError, match="--strict"):
        call(f"convert {name} --to prodigy --strict -o out.jsonl")
    assert not Path("out.jsonl").exists()


def test_convert_overwrites_neither_its_input_nor_a_folder(call, put):
    put("t.csv", TABLE), put("taken/notes.txt", "Mine.")
    for output, message in {"t.csv": "also an input", "taken": "already", "o.jsonl": "zip"}.items():
        with pytest.raises(OutputError, match=message):
            call(f"convert t.csv --to doccano -o {output}")
    assert sorted(map(str, Path().rglob("*"))) == ["t.csv", "taken", "taken/notes.txt"]


def test_convert_works_in_a_pipe(run, tmp_path):
    done = run("convert", "-", "--to", "label-studio", "--label-config", "p.xml", stdin=TABLE)
    assert [len(task["annotations"]) for task in json.loads(done.stdout)] == [2, 1]
    assert "<Rating" in (tmp_path / "p.xml").read_text()
    assert json.loads(run("agree", "-", "--format", "json", stdin=done.stdout).stdout)["items"] == 2


def test_a_spreadsheet_cannot_run_what_csv_holds(call, put):
    put("all.jsonl", [{"text": "=1+1", "label": ["@x"], "+key": "-y"}])
    rows = call("convert all.jsonl --to csv").stdout.split()
    assert rows[0].endswith(",'+key") and rows[1] == "1,'=1+1,annotator,label,choice,'@x,'-y"
