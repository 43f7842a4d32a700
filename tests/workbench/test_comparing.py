import json

import pytest
from coverage_reports import articles
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from evenhand.formats.annotations.records import Dataset, Item, Judgement
from evenhand.formats.coding_study import LOADED
from evenhand.workbench.collections.models import Collection
from evenhand.workbench.comparing.models import Run
from evenhand.workbench.studies.importing import add_dataset

HEADLINES = """headline,outlet
Obi squanders the city budget,Post
Obi boasts about the stadium,Post
Lind presents the city budget,Herald
Lind opens a library,Herald
,Herald
"""


def saved_reports():
    reports = articles(12, 0.7, outlet="Post") + articles(12, 0.1, outlet="Herald")
    return "".join(f"{json.dumps(report)}\n" for report in reports).encode()


def start(client, name, content, **asked):
    return client.post("/compare/", {"files": SimpleUploadedFile(name, content), **asked})


def result_of(client, address):
    return json.loads(b"".join(client.get(f"{address}files/comparison.json").streaming_content))


@pytest.fixture
def without_charts(monkeypatch):
    """They take seconds to draw, and the test in the browser has them."""
    monkeypatch.setattr("evenhand.render.comparison.report.picture", lambda *_, **__: None)


def test_uploaded_texts_become_a_collection_and_a_wrong_column_can_be_put_right(
    client_for, run_jobs, without_charts, django_capture_on_commit_callbacks
):
    ada, bo = client_for("ada"), client_for("bo")
    address = start(ada, "news.csv", HEADLINES.encode(), by="paper").url
    run_jobs()
    assert "“Column”: there is no column &#x27;paper&#x27;" in ada.get(address).text
    ada.post(address, {"by": "outlet"})
    run_jobs()
    result = result_of(ada, address)
    assert [(g["name"], g["documents"]) for g in result["groups"]] == [("Herald", 2), ("Post", 2)]
    assert result["left_out"] == [{"what": "documents", "reason": "unreadable", "count": 1}]

    collection, folder = Collection.objects.get(), Run.objects.get().folder
    assert bo.get(address).status_code == bo.get(f"{address}files/report.html").status_code == 404
    assert bo.post("/compare/", {"collection": collection.pk, "by": "outlet"}).status_code == 404
    assert ada.get(f"{address}files/items.jsonl").status_code == 404
    with django_capture_on_commit_callbacks(execute=True):
        ada.post(f"/collections/{collection.pk}/delete/")
    assert not Run.objects.exists() and not folder.exists()


@pytest.mark.parametrize(
    ("asked", "content", "message"),
    [
        ({}, b"text\nA plan.", "Give either two or more subjects, or a column."),
        ({"subjects": "Ada"}, b"text\nA plan.", "or use a column with “Only about”"),
        ({"by": "outlet"}, b"a,b\n1,2", "Give “Text column” one of"),
    ],
)
def test_a_wrong_form_is_explained_and_starts_nothing(client, asked, content, message):
    answer = start(client, "news.csv", content, **asked)
    assert answer.status_code == 400 and message in answer.text
    assert not Run.objects.exists() and not Collection.objects.exists()


def test_the_text_column_and_the_order_of_dates_can_be_given(client, run_jobs, without_charts):
    rows = (f"The plan number {day} passed.,{day}/{1 + day % 2}/2024\n" for day in range(1, 5))
    table = f"lead,date\n{''.join(rows)}".encode()
    asked = {"by": "month", "text_column": "lead", "date_order": "day-first"}
    address = start(client, "news.csv", table, **asked).url
    run_jobs()
    assert [g["name"] for g in result_of(client, address)["groups"]] == ["2024-01", "2024-02"]


def test_a_collections_page_names_its_own_field(client, run_jobs):
    upload = SimpleUploadedFile("news.csv", b"id,lead\n1,Rain.\n")
    address = client.post(reverse("collections:create"), {"files": upload}).url
    run_jobs()
    assert "Give “Text column” one of" in client.get(address).text


def test_a_study_made_on_the_page_corrects_the_comparison(client, run_jobs, without_charts):
    address = start(client, "saved.jsonl", saved_reports(), by="outlet").url
    run_jobs()
    client.post(f"{address}validate/")
    study = Run.objects.get().study
    refused = client.post(f"{address}validate/", follow=True)
    assert "Nobody has coded" in refused.text and not result_of(client, address)["validated"]
    answers = {True: {"loaded": "yes"}, False: {"loaded": "no"}}
    coded = tuple(
        Item(item.key, item.text, judgements=(Judgement("ada", answers["awful" in item.text]),))
        for item in study.items.all()
    )
    add_dataset(study, Dataset((LOADED,), coded), source="answers")
    client.post(f"{address}validate/")
    run_jobs()
    assert result_of(client, address)["validation"]["coded"] == 120
    assert "Partly validated" in client.get(address).text


def test_from_an_upload_to_a_figures_sentences_in_a_browser(server, page, axe):
    from playwright.sync_api import expect

    page.goto(f"{server.url}/compare/")
    upload = {"name": "saved.jsonl", "mimeType": "application/json", "buffer": saved_reports()}
    page.locator("#files").set_input_files(upload)
    page.get_by_label("Or a column").fill("outlet")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("Loaded words: higher for Post than for Herald")).to_be_visible(
        timeout=300_000
    )
    expect(page.locator("img.chart").first).not_to_have_js_property("naturalWidth", 0)
    axe(page)
    page.get_by_role("link", name="Read the report").click()
    page.get_by_role("row", name="Loaded words per 100 words").get_by_role("link").nth(1).click()
    expect(page.locator(".behind:target mark").first).to_have_text("awful")
    page.get_by_role("link", name="Close").click()
    page.locator(".chart a").first.click()
    expect(page.locator(".behind:target h2")).to_have_text("Loaded words")
    page.get_by_role("link", name="Close").click()
    expect(page.locator(".behind:visible")).to_have_count(0)
