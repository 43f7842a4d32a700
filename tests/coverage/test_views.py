"""The page, the charts and the tables."""

import csv
import json
from xml.etree import ElementTree

import pytest
from coverage_reports import articles, compared, report
from lxml import html

from evenhand.render.comparison.behind import Behind
from evenhand.render.comparison.circles import circles_chart
from evenhand.render.comparison.export import export
from evenhand.render.comparison.report import CHARTS, Page
from evenhand.render.comparison.text import comparison_text

ODD = "=<script>$\\x$</script>\x1b"


@pytest.fixture(scope="module")
def result():
    reports = [report("<img src=x> is *awful* news.", id="=1+1", side="b", date="2024-01-09")]
    for month in (1, 2):
        reports += articles(6, 0.6, side=ODD, date=f"2024-0{month}-09", topic=month)
        reports += articles(6, 0.2, side="b", date=f"2024-0{month}-09", topic=month)
    return compared([*reports, reports[1] | {"id": "twice"}], by="side", pair_by="topic")


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    export(result, folder := tmp_path_factory.mktemp("export"))
    return folder


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_figure_on_the_page_leads_to_its_sentences(result, folder):
    page = html.parse(folder / "report.html").getroot()
    targets = {link[1:] for link in page.xpath("//a/@href")} - {"closed"}
    assert targets == set(page.xpath("//section/@id"))
    assert all(chart.xpath(".//a") for chart in page.find_class("chart"))
    assert len(page.find_class("chart")) == 3
    link = page.xpath("//tr[th[starts-with(., 'Loaded words')]]//a/@href")[1]
    marks = page.get_element_by_id(link[1:]).xpath(".//mark/text()")
    assert marks == ["awful"] * result.groups[1].rates["loaded-words"].count


def test_users_text_stays_text(result, folder):
    page = html.parse(folder / "report.html").getroot()
    assert not page.xpath("//script | //img") and "<img src=x> is" in page.text_content()
    for name in CHARTS:
        assert "<script>$\\x$" in "".join(
            ElementTree.parse(folder / f"{name}.svg").getroot().itertext()
        )
        assert (folder / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    assert rows_of(folder / "documents.csv")[0]["id"] == "'=1+1"
    assert "\x1b" not in "".join(comparison_text(result))


def test_the_table_of_documents_gives_the_reported_rates(folder):
    rows = [row for row in rows_of(folder / "documents.csv") if row["group"] == "b"]
    loaded, words = (sum(int(row[name]) for row in rows) for name in ("loaded-words", "words"))
    group = json.loads((folder / "comparison.json").read_text("utf-8"))["groups"][1]
    assert group["documents"] == len(rows) == 13
    assert group["rates"]["loaded-words"]["value"] == pytest.approx(100 * loaded / words)
    logged = [(row["id"], row["reason"]) for row in rows_of(folder / "left-out.csv")]
    assert logged == [("twice", "copy"), ("'=1+1", "no-partner")]


def test_circles_have_areas_in_proportion_to_their_rates(result):
    patches = circles_chart(result, Behind(result)).axes[0].patches
    areas = sorted(patch.radius**2 for patch in patches if not patch.get_linewidth())
    assert areas == pytest.approx(sorted(circle.per_100_words for circle in result.circles))


def test_a_corpus_with_no_findings_or_dates_has_a_page_without_those_charts():
    result = compared(articles(2, 0, side="a") + articles(2, 0, side="b"), by="side")
    page = Page(result)
    assert [name for name, drawn in page.pictures.items() if drawn] == ["differences"]
    assert "sample is too small" in "".join(page.pieces())
