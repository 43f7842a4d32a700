import csv
import io
import json

import pytest
from lxml import html

from evenhand.errors import InputError
from evenhand.formats.judgements import read_judgements
from evenhand.labels.agreement import agree
from evenhand.labels.audit import audit
from evenhand.labels.consensus import consensus
from evenhand.render.agreement import agreement_text
from evenhand.render.audit import audit_text
from evenhand.render.audit_page import audit_page
from evenhand.render.consensus import consensus_text

PANEL = {"ana": 3, "ben": 0, "cy": 0}


def test_agree_reads_a_spreadsheet_as_people_save_it(run, tmp_path):
    table = "Pilot\r\n\r\nQ;Who;Mark\r\n1;a;1,5\r\n1;b;1,5\r\n\r\n2;a;3\r\n2;b;3\r\n"
    (tmp_path / "t.csv").write_bytes(table.encode("utf-16"))
    names = "--item-column q --annotator-column who --label-column mark"
    done = run("agree", "t.csv", *names.split(), "--level", "interval", "--format", "json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["items"], result["annotators"]) == (0, 2, 2)
    assert [result["alpha"][key] for key in ("value", "low", "high")] == [1, 1, 1]


def test_rejected_rows_are_named_and_give_status_three(run):
    done = run("agree", "-", stdin="item,annotator,label\n1,a,x\n1,a,y\n2,b,x\n2,b,x,extra\n")
    assert done.returncode == 3 and "No shared items" in done.stdout
    assert "stdin: row 3: a duplicate" in done.stderr and "row 5 has 4 cells" in done.stderr


def test_a_missing_column_is_a_clear_error(run):
    done = run("audit", "-", stdin="item,annotator,label\n1,a,1\n")
    assert done.returncode == 2 and "--pair-column" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_saved_audit_drives_the_consensus(run, save, twin_rows, tmp_path):
    table = save(twin_rows({"@ana": 3, "ben": 0, "cy": 0}))
    for form in ("json", "csv"):
        assert run("audit", table, "--format", form, "-o", f"audit.{form}").returncode == 0
        done = run(
            "consensus", table, "--method", "mean", "--audit", f"audit.{form}", "--format", "csv"
        )
        assert {row["judgements"] for row in csv.DictReader(io.StringIO(done.stdout))} == {"2"}
    first = json.loads((tmp_path / "audit.json").read_text("utf-8"))["annotators"][0]
    assert (first["annotator"], first["pairs"], first["verdict"]) == ("@ana", 24, "biased")
    assert "\n'@ana," in (tmp_path / "audit.csv").read_text("utf-8")


def test_a_table_of_scores_audits_a_model(run, save, twin_rows):
    rows = [
        {"pair": r["pair"], "group": r["group"], "score": r["label"] / 10}
        for r in twin_rows({"m": 2})
    ]
    done = run("audit", save(rows), "--model-scores", "--cutoff", "0.5")
    assert "The model on 24 pairs: biased" in done.stdout and "pay" not in done.stdout


def test_power_prints_the_pairs(run):
    assert run("power", "--shift", "1", "--annotators", "50").stdout.startswith("44 pairs")


def test_a_wide_file_is_audited_like_a_long_one(save, twin_rows, tmp_path):
    rows, wide = twin_rows(PANEL), {}
    for row in rows:
        shared = {key: row[key] for key in ("item", "pair", "group")}
        wide.setdefault(row["item"], shared)[row["annotator"]] = row["label"]
    result = audit(read_judgements(str(tmp_path / save(list(wide.values())))))
    assert [one.shifts for one in result.annotators] == [
        one.shifts for one in audit(rows).annotators
    ]


def test_the_report_plots_everybody_and_keeps_text_as_text(twin_rows):
    hostile = '"><script>x</script>'
    rows = twin_rows({hostile: 3, "ben": 0, "cy": 0}, groups=("women", hostile))
    rows.append({"item": "plain", "annotator": "no pairs", "label": 3})
    result = audit([{**row, "text": hostile} for row in rows], threshold=1.5)
    page = html.fromstring("".join(audit_page(result, source=hostile)))
    assert not page.xpath("//script") and hostile in page.text_content()
    places = [float(x.rstrip("%")) for x in page.xpath("//svg/circle/@cx")]
    assert len(places) == 3 and places[0] < 25 < min(places[1:])
    assert len(page.xpath("//svg[@class='biased']")) == 1


def test_terminal_views_hold_the_results_and_no_control_codes(twin_rows):
    rows = twin_rows(
        {"\x1b[31mana": 3, "ben": 0, "cy": 0}, groups=("women", "men", "children", "elders")
    )
    views = {
        "Rates women higher than": audit_text(audit(rows)),
        "Krippendorff's alpha, ordinal": agreement_text(agree(rows, level="ordinal"), pairs=3),
        "labels changed": consensus_text(consensus(rows, flagged=audit(rows))),
    }
    for expected, view in views.items():
        text = "".join(view)
        assert expected in text and "\x1b" not in text


def test_twins_that_nobody_has_rated_are_not_taken_for_a_wide_table():
    rows = [
        {"item": group, "pair": 1, "group": group, "attribute": "gender"}
        | {"original": group == "men", "needs_review": False}
        for group in ("men", "women")
    ]
    with pytest.raises(InputError, match="no 'annotator' column"):
        audit(rows)
