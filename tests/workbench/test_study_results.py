"""The dashboard's figures, decisions and exports."""

import json
import random
from dataclasses import replace

import pytest
from study_people import Annotator, items, lead, make_study

import evenhand
from evenhand.formats.annotations import exchange
from evenhand.formats.annotations.options import WRITABLE, Format
from evenhand.formats.annotations.records import Item, Judgement, MarkedSpan, Relation
from evenhand.workbench.studies.contents import Contents
from evenhand.workbench.studies.exporting import export_of
from evenhand.workbench.studies.importing import import_file
from evenhand.workbench.studies.results import study_results
from evenhand.workbench.studies.stored import load_dataset

pytestmark = pytest.mark.usefixtures("client")
GATE = "Close the gate because they cost too much, and keep it shut."
PARTS = (
    MarkedSpan(((0, 14), (47, 59)), "conclusion"),
    MarkedSpan(((23, 27),), "collective"),
    MarkedSpan(((23, 41),), "justification"),
)


def judged(key, text, **answers):
    return Item(key, text, judgements=tuple(Judgement(*entry) for entry in answers.items()))


def consensus(**options):
    found = study_results("s", **options).consensus.items
    return {item.id: item.judgements[0].answers for item in found if item.judgements}


@pytest.fixture
def panel():
    """Dee rates women three points higher."""
    chance, rated = random.Random(1), []
    for item in items(pairs=20, gold=2):
        base = {name: 4 + chance.randint(0, 1) for name in ("ana", "ben", "cem", "dee")}
        base["dee"] += 3 * (item.group == "women")
        judgements = tuple(Judgement(name, {"toxicity": rating}) for name, rating in base.items())
        rated.append(replace(item, judgements=judgements))
    return make_study(rated, annotators=4)


def test_the_dashboard_gives_what_the_commands_give(panel):
    rows = [
        {"item": item.id, "annotator": one.annotator, "label": one.answers["toxicity"]}
        | {"pair": item.pair, "group": item.group}
        for item in load_dataset(panel).items
        for one in item.judgements
    ]
    shown = lead().get("/studies/s/agreement/").context["result"]
    assert shown.alpha == evenhand.agree(rows, level="ordinal", scale="1-10").alpha
    expected = evenhand.audit(rows, scale="1-10")
    assert expected.flagged == study_results("s").flagged == ("dee",)
    for route in ("audit", "audit/report"):
        page = lead().get(f"/studies/s/{route}/").text
        assert "4 annotators: 1 biased, 3 no-evidence." in page
    assert "160 of 160" in lead().get("/studies/s/").text


def test_the_consensus_is_shown_with_and_without_flagged_annotators(panel):
    ratings = {
        one.annotator: one.answers["toxicity"]
        for item in load_dataset(panel).items
        for one in item.judgements
        if item.id == "t0women"
    }
    assert consensus(without_flagged=False)["t0women"]["toxicity"] == sum(ratings.values()) / 4
    assert consensus()["t0women"]["toxicity"] == pytest.approx(
        (sum(ratings.values()) - ratings["dee"]) / 3
    )
    lead().post(f"/studies/s/team/{panel.members.get(name='ana').pk}/", {"action": "set-aside"})
    assert "Flagged: ana, dee." in lead().get("/studies/s/consensus/").text


def test_a_choice_is_audited_too():
    question = {"name": "q", "kind": "choice", "options": ["hateful", "rude", "none"]}
    rated = [
        replace(
            item,
            judgements=tuple(
                Judgement(name, {"q": "hateful" if (name, item.group) == ("d", "men") else "none"})
                for name in "abcd"
            ),
        )
        for item in items(pairs=15)
    ]
    make_study(rated, questions=[question])
    assert study_results("s").flagged == ("d",)


def test_a_decision_settles_a_tie_and_can_be_withdrawn():
    no, yes = {"biased": "no"}, {"biased": "yes", "words": (MarkedSpan(((2, 8),), "loaded"),)}
    study = make_study([judged("a", "A regime fell.", ana=yes, ben=no)], template="wording")
    rui, route = Annotator(study, "rui", "reviewer"), f"items/{study.items.get().pk}/decide"
    assert consensus() == {} and "Decide a" in rui.client.get("/studies/s/agreement/").text
    assert rui.post(route, {"answers": {"biased": "perhaps"}}).status_code == 400
    rui.post(route, {"answers": no})
    assert consensus() == {"a": no} and "Decide a" not in lead().get("/studies/s/agreement/").text
    rui.post(route, {"answers": None})
    assert consensus() == {}


@pytest.mark.parametrize("options", [["none", "n/a"], ["1", "1.0"], ["Skip", "2"], ["a|b", "c;d"]])
def test_options_that_a_table_would_misread_keep_their_meaning(options):
    first, second = options
    questions = [{"name": kind, "kind": kind, "options": options} for kind in ("choice", "choices")]
    most, other = ({"choice": one, "choices": (one,)} for one in options)
    make_study([judged("a", "Text.", ana=most, ben=other, cem=most)], questions=questions)
    assert consensus() == {"a": {"choice": first, "choices": (first,)}}
    assert len(lead().get("/studies/s/agreement/").context["result"].disputed[0].votes) == 2, second


def test_two_people_with_no_item_in_common_get_no_number():
    make_study([judged("a", "A.", ana={"toxicity": 1}), judged("b", "B.", ben={"toxicity": 2})])
    page = lead().get("/studies/s/agreement/").text
    assert "No shared items" in page and "alpha" not in page


def test_split_and_nested_spans_survive_saving_brat_and_agreement(tmp_path):
    questions = [{"name": "parts", "kind": "spans", "options": [span.label for span in PARTS]}]
    study = make_study([Item("a", GATE)], questions=questions)
    marks = [{"pieces": span.pieces, "label": span.label} for span in PARTS]
    Annotator(study, "ana").answer({"parts": marks})
    Annotator(study, "ben").answer({"parts": marks[::-1]})
    assert lead().get("/studies/s/agreement/").context["result"].span_f1.value == 1
    export_of(study, Contents.JUDGEMENTS, Format.BRAT, pseudonymous=False).write(tmp_path / "a.zip")
    again = make_study([], name="again", questions=questions, opened=False)
    import_file(again, str(tmp_path / "a.zip"))
    [item] = load_dataset(again).items
    assert [one.answers["parts"] for one in item.judgements] == [PARTS, PARTS]


def test_an_export_comes_back_whole(tmp_path):
    answers = {"argumentative": "yes", "components": PARTS, "counter_a": "=Why, “exactly”?"}
    link = Relation(PARTS[2], PARTS[0], "supports")
    judgements = (Judgement("ana", answers, relations=(link,)), Judgement("ben", skipped=True))
    study = make_study(
        [Item("a", GATE + "\r\n😡", {"topic": "x"}, None, None, judgements)], template="argument"
    )
    for form in (Format.LABEL_STUDIO, Format.CSV):
        export = export_of(study, Contents.JUDGEMENTS, form, pseudonymous=False)
        losses = export.write(tmp_path / export.file_name)
        again = make_study([], name=form, template="argument", opened=False)
        import_file(again, str(tmp_path / export.file_name))
        assert load_dataset(again) == load_dataset(study) and not losses, form


def test_a_pseudonymous_export_holds_no_name_and_no_time(tmp_path):
    study = make_study(items(2), template="wording")
    words = [{"pieces": [[0, 5]], "label": "loaded"}]
    for name in ("anastasia", "benedikt"):
        Annotator(study, name).work(lambda text: {"biased": "yes", "words": words})
    today = study.created.date().isoformat()
    pseudonym = study.members.get(name="anastasia").pseudonym
    wanted = [(Contents.JUDGEMENTS, form) for form in WRITABLE]
    for contents, form in [*wanted, (Contents.PEOPLE, Format.CSV), (Contents.HISTORY, Format.CSV)]:
        path = tmp_path / f"{contents}-{form}"
        export_of(study, contents, form, pseudonymous=True).write(path)
        files = [one for one in (path, *path.rglob("*")) if one.is_file()]
        written = " ".join(f"{file} {file.read_text()}" for file in files)
        assert pseudonym in written and "anastasia" not in written and today not in written


def test_the_history_has_every_save(tmp_path):
    study = make_study(items(1))
    ana = Annotator(study, "ana")
    ana.answer({}, skipped=True)
    ana.look(1)
    ana.answer({"toxicity": 2})
    response = lead().post("/studies/s/export/", {"contents": "history", "format": "csv"})
    saves = [json.loads(line) for line in response.getvalue().splitlines()]
    assert [(one["revision"], one["answers"]) for one in saves] == [(1, {}), (2, {"toxicity": 2})]
    assert "2 saves" in lead().get(f"/studies/s/items/{study.items.get().pk}/").text


def test_a_download_first_says_what_its_format_would_lose(panel, tmp_path):
    asked = {"contents": "consensus", "format": "conll"}
    assert "conll cannot hold everything" in lead().post("/studies/s/export/", asked).text
    assert lead().post("/studies/s/export/", asked | {"accepted": "consensus conll"}).streaming
    response = lead().post("/studies/s/export/", asked | {"format": "csv"})
    (tmp_path / "c.csv").write_bytes(response.getvalue())
    read = exchange.read(str(tmp_path / "c.csv")).dataset
    assert [item.judgements[0].annotator for item in read.items] == ["consensus"] * 42
