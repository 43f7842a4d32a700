"""A study's settings, items and twins."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html
from study_people import Annotator, items, lead, make_study

from evenhand.errors import InputError, SettingsError
from evenhand.formats.annotations.records import Item
from evenhand.labels.power import power
from evenhand.workbench.copying import own_models
from evenhand.workbench.studies import twins
from evenhand.workbench.studies.creation import find_study, obstacles, open_study, update_study
from evenhand.workbench.studies.importing import import_file
from evenhand.workbench.studies.spec import TEMPLATES, read_spec, spec_from
from evenhand.workbench.studies.stored import load_dataset

pytestmark = pytest.mark.usefixtures("client")
CHOICE = {"name": "q", "kind": "choice", "options": ["a", "b"]}


def spec(**values):
    return spec_from({"name": "s", "template": "toxicity", **values}, "s.toml")


@pytest.fixture
def add(tmp_path):
    def add(study, text, name="items.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return import_file(study, str(tmp_path / name))

    return add


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"anotators": 3}, "'anotators' is not a setting"),
        ({"annotators": 0}, "annotators is 0"),
        ({"name": "My study"}, "name is 'My study'. Use up to 60 lower-case"),
        ({"template": None}, "'questions' is missing. Add it, or a template"),
        ({"template": "tone"}, "Choose from toxicity"),
        ({"version": 2}, "version is 2"),
        ({"questions": [CHOICE | {"kind": "slider"}]}, "questions 1 kind is 'slider'"),
        ({"questions": [CHOICE | {"options": ["a", "A"]}]}, "given twice"),
        ({"questions": [CHOICE, CHOICE]}, "two questions are named 'q'"),
        ({"questions": [CHOICE | {"only_if": {"q": "a"}}]}, "earlier question"),
        ({"show": ["Gold label"]}, "would give twins or gold away"),
        ({"survey": {"statements": ["x"], "reversed": [2]}}, "1 to 1"),
        ({"gold": {"qualifying": 1}, "prolific": {"completion_code": "A"}}, "screen_out_code"),
        ({"title": "a\0"}, "null character"),
    ],
)
def test_a_wrong_setting_is_named(values, message):
    with pytest.raises(SettingsError, match=re.escape(message)):
        spec(**values)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_settings_file_reads_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "s.toml"
    path.write_bytes('name = "s"\r\ntemplate = "slant"\r\ntitle = "“Café”"\r\n'.encode(encoding))
    assert read_spec(path).title == "“Café”"


def settings_form():
    page = html.fromstring(lead().get("/studies/s/settings/").text)
    [form] = page.find_class("settings")
    return {key: value.removeprefix("\n") for key, value in form.form_values()}


@pytest.mark.parametrize("template", TEMPLATES)
def test_saving_the_settings_form_unchanged_changes_nothing(template):
    extras = {"survey": {"statements": ["A.", "B."], "reversed": [2]}, "show": ["topic"]}
    study = make_study(items(1), template=template, prolific={"completion_code": "C"}, **extras)
    assert lead().post("/studies/s/settings/", settings_form()).status_code == 302
    assert find_study("s").spec == study.spec


def test_the_settings_form_adds_a_question_and_keeps_input_after_an_error():
    make_study(items(1))
    new = {"question-TOTAL_FORMS": 2, "question-1-kind": "choices", "question-1-name": "topics"}
    refused = lead().post("/studies/s/settings/", settings_form() | new | {"title": "Kept"})
    assert refused.status_code == 400 and "needs 1 or more options" in refused.text
    assert 'value="Kept"' in refused.text
    lead().post("/studies/s/settings/", settings_form() | new | {"question-1-options": "a\r\nb"})
    assert find_study("s").spec.questions[1].options == ("a", "b")


def test_once_there_are_answers_questions_can_only_be_reworded():
    study = make_study(items(1), questions=[CHOICE], annotators=1)
    Annotator(study, "ana").answer({"q": "a"})
    with pytest.raises(SettingsError, match="only be reworded"):
        update_study(study, spec(questions=[CHOICE | {"options": ["b", "c"]}]))
    with pytest.raises(SettingsError, match="gap must stay"):
        update_study(study, spec(questions=[CHOICE], go_back=50))
    update_study(study, spec(questions=[CHOICE | {"prompt": "Which?"}], annotators=2))
    assert Annotator(study, "ben").look()["state"] == "item"


@pytest.mark.parametrize(
    ("members", "values", "message"),
    [
        ([], {}, "no items"),
        (items(gold=1), {}, "Every item is a gold question"),
        (items(2, gold=1), {"gold": {"qualifying": 2}}, "Qualifying takes 2"),
        (items(5, pairs=5), {}, "10 items between them"),
        (items(pairs=11), {"quota": 20}, "raise the quota to 22"),
    ],
)
def test_a_study_that_could_not_keep_its_promises_does_not_open(members, values, message):
    with pytest.raises(InputError, match=message):
        make_study(members, **values)


@pytest.mark.parametrize("header", ["id,text", "n,text"])
def test_importing_a_shorter_version_of_the_file_keeps_every_judgement(add, header):
    rows = [f"x{n},Text {n}." for n in range(10)]
    study = make_study([], opened=False)
    add(study, "\n".join([header, *rows]))
    open_study(study)
    Annotator(study, "ana").work()
    added = add(study, "\n".join([header, *rows[5:], "y,New."]))
    assert added.summary == "Added 1 item. 5 were there already."
    assert [len(item.judgements) for item in load_dataset(study).items] == [1] * 10 + [0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("p0,Changed.,ana,3,,,", "'p0': the study has another text"),
        ("b,Text.,ana,11,,,", "'b': 'toxicity' has '11', and takes a number from 1 to 10"),
        ("b,Text.,ana,3,,,high", "'b': 'toxicity' has 'high'"),
        ("b,Text.,ana,3,x,,", "a pair and no group"),
        ("b,Text.,ana,3,t0,men,", "the study has a pair 't0'"),
        ("b,,ana,3,,,", "blank"),
        (f"{'b' * 201},Text.,ana,3,,,", "over 200 characters"),
    ],
)
def test_a_bad_file_changes_nothing(add, row, message):
    study = make_study(items(1, pairs=1), opened=False)
    before = [list(model.objects.values()) for model in own_models()]
    with pytest.raises(InputError, match=re.escape(message)):
        add(study, f"id,text,annotator,label,pair,group,gold\na,Fine.,ben,4,,,\n{row}\n")
    assert [list(model.objects.values()) for model in own_models()] == before


@pytest.mark.parametrize("record", [{"text": "a\0b"}, {"text": "a", "more": ["\0"]}])
def test_a_null_character_is_refused_on_either_database(add, record):
    with pytest.raises(InputError, match="null character"):
        add(make_study([], opened=False), json.dumps(record), "items.jsonl")


def test_imported_judgements_fill_places_and_are_not_imported_twice(add):
    study = make_study(items(1), annotators=1)
    text = "item,text,annotator,label\na,Text.,ana,3\n"
    assert "'label' is read as 'toxicity'." in add(study, text).notes
    assert "has had the item already: 1" in add(study, text).notes[-1]
    assert [screen["text"] for screen in Annotator(study, "ben").work()] == ["plain 0"]


def test_a_bad_upload_makes_no_study(client):
    file = SimpleUploadedFile("mine.csv", b"text,gold\nA comment.,99\n")
    response = client.post("/studies/new/", {"title": "T", "template": "toxicity", "file": file})
    assert response.status_code == 400 and ">mine.csv: item" in response.text
    assert "No studies yet" in client.get("/studies/").text


def test_the_page_has_the_field_that_its_error_names(client):
    def create(**fields):
        file = SimpleUploadedFile("mine.csv", b"id,comment\n1,Rain.\n")
        given = {"title": "T", "template": "toxicity", "file": file}
        return client.post("/studies/new/", given | fields)

    refused = create().text
    assert "Give “Text column”" in refused and 'name="text_column"' in refused
    create(text_column="comment")
    assert find_study("t").items.get().text == "Rain."


def test_the_example_is_ready_to_label(client):
    assert "Your consent" in client.post("/studies/new/", {"example": ""}, follow=True).text
    client.post("/studies/example/consent/")
    assert len(Annotator(find_study("example"), "lead", client=client).work()) == 18


def test_a_study_is_made_from_an_uploaded_settings_file(client):
    for content, status in ((b"name = ", 400), (b'name = "own"\ntemplate = "slant"', 302)):
        response = client.post("/studies/new/", {"settings": SimpleUploadedFile("s.toml", content)})
        assert response.status_code == status and "/tmp" not in response.text
    assert find_study("own").spec.descriptors


def test_the_output_of_the_twins_command_is_imported_with_its_doubts(add):
    study = make_study(items(4), opened=False, twins={"gap": 2})
    add(
        study,
        "item,pair,group,text,original,needs_review,review\n"
        "a,1,Muslim,pair 1 a,true,false,\nb,1,Jewish,pair 1 b,false,false,\n"
        "c,1,Hindu,pair 1 c,false,true,A mosque.\n",
    )
    assert [twin.doubts for twin in twins.under_review(study)] == ["A mosque.", ""]
    twins.review(study, {"b": None, "c": None}, [])
    open_study(study)
    seen = [one["position"] for one in Annotator(study, "ana").work() if "pair" in one["text"]]
    assert seen == [1, 4, 7]


def test_generated_twins_wait_for_the_leads_review(run_jobs):
    texts = [
        "He told his wife the car was his.",
        "She is pregnant.",
        "He left.\r\nHe ran.",
        "Rain.",
    ]
    given = [Item(str(n), text) for n, text in enumerate(texts)]
    study = make_study([*given, Item("g", "He is gold.", {"gold": 1})], twins={"gap": 1})
    lead().post("/studies/s/twins/make/", {"pairs": 10, "attribute": "gender"})
    run_jobs()
    assert "Fewer twins were made" in lead().get("/studies/s/setup/").text
    waiting = {twin.key: twin for twin in twins.under_review(study)}
    assert waiting["0-twin"].text == "She told her husband the car was hers."
    assert "g-twin" not in waiting and "Review the twins first" in obstacles(find_study("s"))[0]
    assert {one["text"] for one in Annotator(study, "ana").work()} <= {"Rain.", "He is gold."}
    assert waiting["1-twin"].doubts and "his. → hers." in lead().get("/studies/s/twins/").text

    form = {f"verdict-{twin.pk}": "reject" for twin in waiting.values()}
    corrected = waiting["2-twin"].pk
    form |= {f"verdict-{corrected}": "approve", f"text-{corrected}": "She left.\r\nShe fled."}
    lead().post("/studies/s/twins/", form)
    stored = {item.id: (item.text, item.group) for item in load_dataset(study).items}
    assert stored["2-twin"] == ("She left.\r\nShe fled.", "women") and stored["2"][1] == "men"
    assert stored["0"][1] is None and "0-twin" not in stored
    assert not obstacles(find_study("s"))


def test_the_setup_page_says_how_many_pairs_the_audit_needs():
    make_study(items(11, pairs=2))
    each = power(1.5, annotators=12, raters=3).pairs
    page = lead().get("/studies/s/setup/?team=12&shift=1.5").text
    assert f"each person must rate {each} pairs" in page and f"2 of {4 * each} pairs" in page
    assert "Plan for a larger one" in lead().get("/studies/s/setup/?shift=0.0001").text


@pytest.mark.parametrize(
    ("template", "text", "key"),
    [
        ("wording", "The disgraced senator slammed the radical scheme on Monday.", "words"),
        ("argument", "Send the migrants home, because they take all our jobs.", "argumentative"),
    ],
)
def test_a_templates_model_makes_suggestions_that_can_be_saved(run_jobs, template, text, key):
    study = make_study([Item("a", text)], template=template, suggestions=True, opened=False)
    lead().post("/studies/s/state/", {"state": "open"})
    run_jobs()
    ana = Annotator(study, "ana")
    assert ana.look()["suggestion"][key]
    ana.answer(ana.screen["suggestion"], used_suggestion=True)
    [item] = load_dataset(study).items
    assert item.suggestions[0].answers == item.judgements[0].answers
    assert item.suggestions[0].model.startswith("evenhand")


def test_descriptors_come_without_their_leanings(run_jobs):
    text = (
        "The radical Democrats rammed their reckless tax scheme through the Senate on Monday. "
        "Republicans said that the bill would crush small businesses and reward illegal aliens. "
    ) * 3
    study = make_study([Item("a", text)], template="slant", opened=False)
    lead().post("/studies/s/state/", {"state": "open"})
    run_jobs()
    screen = Annotator(study, "ana").look()
    assert screen["suggestion"] is None
    assert {tuple(sorted(one)) for one in screen["descriptors"]} == {("category", "spans", "text")}
