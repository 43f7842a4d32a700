import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from mock_chat import mock_chat, reply, says

import evenhand
from evenhand.formats.index_file import write_index
from evenhand.render.data import write_csv
from evenhand.render.html import write_html
from evenhand.render.summary import Summary
from evenhand.slant.index import IndicatorIndex
from evenhand.slant.indicator import Indicator

TEXTS = Path(__file__).with_name("texts")
RIGHT = (TEXTS / "right.txt").read_text("utf-8")


def check(text=RIGHT, **options):
    return evenhand.check(text, only=["slant"], **options)


def written(text, *quotations):
    return {"text": text, "category": "tone-and-language", "quotations": quotations}


@pytest.fixture
def chat(tmp_path):
    """The model's name is new each time, so that no kept reply answers for the server."""
    with mock_chat() as server:
        server.options = {"chat_url": server.url, "chat_model": str(tmp_path)}
        yield server


@pytest.fixture
def parties(models, tmp_path):
    rows = [
        ("Labour", "Quotes union leaders who want the railways in public ownership"),
        ("Labour", "Warns that rail fares hurt commuters on low wages"),
        ("Green", "Describes rivers polluted by sewage"),
        ("Green", "Calls for more wild forests"),
    ]
    indicators = tuple(Indicator(text, "agenda-and-framing", label) for label, text in rows)
    vectors = [models.embedder.embed(indicator.text) for indicator in indicators]
    write_index(IndicatorIndex(indicators, np.array(vectors)), tmp_path / "parties.index")
    return tmp_path / "parties.index"


def test_only_slant_gives_the_promised_keys_and_runs_no_encoder(run):
    result = run("check", TEXTS / "right.txt", "--only", "slant", "--format", "jsonl")
    report = json.loads(result.stdout)
    assert report["slant"] == check().to_dict()["slant"]
    assert report["slant"].keys() >= {"label", "probabilities", "descriptors"}
    descriptor = report["slant"]["descriptors"][0]
    assert descriptor.keys() >= {"text", "category", "spans", "leaning", "indicators"}
    assert descriptor["indicators"][0].keys() >= {"text", "label", "similarity"}
    assert report["findings"] is report["subjects"] is report["sentences"][0]["bias"] is None
    assert "encoder" not in report["models"]


def test_the_terminal_gives_the_track_record_and_counts_the_unclear(run):
    files = (TEXTS / "right.txt", TEXTS / "recipe.txt")
    shown = run("check", *files, "--only", "slant", "--descriptor", "\x1b[2JOn tennis").stdout
    assert "slant: right;" in shown and "On unseen outlets, verdicts with" in shown
    assert "No sentence bears this out." in shown and "\x1b" not in shown
    assert "Slant: 1 right, 1 unclear (not about United States politics)." in shown


def test_csv_and_html_show_the_slant_and_keep_text_as_text():
    report = check(descriptors=["=1+1 <script>alert(1)</script>"])
    table, page = io.StringIO(), io.StringIO()
    write_csv([report], table)
    write_html([report], Summary(), page)
    rows = list(csv.DictReader(io.StringIO(table.getvalue())))
    assert {row["result"] for row in rows} == {"slant", "slant-evidence", "descriptor"}
    assert rows[0]["types"] == "right" and "were correct" in rows[0]["reason"]
    assert rows[-1]["reason"].startswith("'=")
    assert "Slant: right" in page.getvalue() and "<script>" not in page.getvalue()


def test_a_users_index_votes_with_its_own_labels_and_claims_no_track_record(parties):
    text = (TEXTS / "abroad.txt").read_text("utf-8")
    found = check(text, indicators=parties, top_indicators=2).slant
    assert (found.label, found.reliability) == ("Labour", None)
    assert set(found.probabilities) == {"Green", "Labour"}
    recipe = check((TEXTS / "recipe.txt").read_text("utf-8"), indicators=parties, top_indicators=2)
    assert recipe.slant.reason == "weak-evidence"
    assert check("?", indicators=parties).slant.reason == "too-short"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"descriptors": [" "]}, "has no words"),
        ({"descriptors": ["word " * 200]}, "Keep it to"),
        ({"top_indicators": 0}, "from 1 to"),
        ({"indicators": "absent.index"}, "absent.index"),
        ({"descriptors": ["Mocks the mayor"], "only": ["wording"]}, "Add slant"),
    ],
)
def test_bad_options_get_a_message(options, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.check(RIGHT, **options)


def test_a_quotation_that_is_not_in_the_article_is_discarded(chat):
    descriptors = [
        written("Mocks the left", "the RADICAL left calls this compassion", "They eat babies too"),
        written("Invents a scandal", "Schumer was arrested on Monday"),
        written("Quotes a scrap", "the"),
        written("Runs on", "on your dime. The mainstream media"),
    ]
    chat.plays(says({"descriptors": descriptors}))
    mocks, runs = check(f"Fox News\n\n{RIGHT}", **chat.options).slant.descriptors
    assert (mocks.text, mocks.source) == ("Mocks the left", "chat")
    assert [span.text for span in mocks.spans] == ["The radical left calls this compassion."]
    assert len(runs.spans) == 2
    assert "Fox News" not in json.dumps(chat.requests[0].body)


@pytest.mark.parametrize("answer", [reply(400, "no"), says("not JSON"), says({"descriptors": []})])
def test_a_failing_endpoint_leaves_the_local_result_and_a_warning(chat, answer):
    chat.plays(answer)
    report = check(**chat.options)
    assert report.slant == check().slant
    assert "chat endpoint" in report.warnings[0]


def test_a_long_article_goes_in_parts_and_a_recipe_is_not_sent(chat):
    chat.plays(says({"descriptors": [written("Ends on a dare", "and that is the very end")]}))
    check((TEXTS / "recipe.txt").read_text("utf-8"), **chat.options)
    assert chat.requests == []
    (descriptor,) = check(
        f"{RIGHT * 10}And that is the very end.", **chat.options
    ).slant.descriptors
    assert len(chat.requests) == 2
    assert descriptor.spans[0].text == "And that is the very end."


def test_the_chat_model_bears_out_a_readers_descriptor(chat):
    chat.plays(says({"quotations": ["The mayor fled the town", "The mayor lied again"]}))
    found = check("It rained. The mayor lied again.", descriptors=["Attacks"], **chat.options).slant
    assert [span.text for span in found.descriptors[0].spans] == ["The mayor lied again."]
