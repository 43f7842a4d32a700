import csv
import io
import json
import zipfile

import pytest

from evenhand.errors import InputError
from evenhand.formats.annotations.bundle import open_bundle
from evenhand.formats.annotations.detection import detect_in
from evenhand.formats.annotations.exchange import read, render
from evenhand.formats.annotations.options import Format, ReadOptions, Unit
from evenhand.formats.annotations.records import Kind, MarkedSpan, Question

ANGRY = "😡😡 They are parasites"


def answers(imported, question=None):
    return {
        (item.id, one.annotator): one.answers[question] if question else dict(one.answers)
        for item in imported.dataset.items
        for one in item.judgements
    }


def marked(imported):
    return [
        (span.words(item.text), span.label)
        for item in imported.dataset.items
        for one in item.judgements
        for question in imported.dataset.questions
        if question.kind is Kind.SPANS
        for span in one.answers[question.name]
    ]


def result(kind, name, **value):
    return {"id": name, "from_name": name, "to_name": "t", "type": kind, "value": value}


def task(text, *results, number=1, **more):
    annotation = {"id": 5, "completed_by": 2, "result": list(results), **more}
    return {"id": number, "data": {"body": text}, "annotations": [annotation]}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            lines = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
            archive.writestr(name, lines)
    return buffer.getvalue()


@pytest.mark.parametrize(("start", "end"), [(12, 21), (14, 23)])
def test_label_studio_offsets_are_tried_against_their_words(load, start, end):
    span = result("labels", "marks", start=start, end=end, text="parasites", labels=["x"])
    found = answers(load("e.json", [task(ANGRY, span)]), "marks")
    assert found == {("1", "2"): (MarkedSpan(((12, 21),), "x"),)}


def test_an_export_whose_text_was_edited_names_the_record(load, put):
    span = result("labels", "marks", start=2, end=8, text="regime", labels=["x"])
    tasks = [task("A regime fell.", span), task("The regime fell.", span, number=9)]
    with pytest.raises(InputError, match=r"e\.json: task 9, annotation 5: .*'regime'.*'e regi'"):
        load("e.json", tasks)
    problems = []
    kept = read(put("e.json", tasks), on_reject=problems.append)
    assert (len(problems), list(answers(kept))) == (1, [("1", "2")])


def test_label_studio_skips_predictions_and_old_completions(load):
    chosen = result("choices", "hateful", choices=["yes"])
    old = {
        "data": {"text": "Two."},
        "completions": [{"completed_by": {"email": "a@example.org"}, "result": [chosen]}],
        "predictions": [{"model_version": "v1", "score": 0.8, "result": [chosen]}],
    }
    box = result("rectanglelabels", "box", x=1)
    imported = load("e.json", [task("One.", box, was_cancelled=True), old])
    first, second = imported.dataset.items
    assert first.judgements[0].skipped and second.suggestions[0].answers == {"hateful": "yes"}
    assert answers(imported) == {("1", "2"): {}, ("2", "a@example.org"): {"hateful": "yes"}}
    assert imported.losses.lines() == ["results of the type 'rectanglelabels' left out: 1"]


def test_annotators_keep_their_names_through_label_studios_own_import(load):
    dataset = load("t.csv", "id,text,annotator,label\n7,One.,ana,1\n7,One.,ben,2\n").dataset
    files, _ = render(dataset, Format.LABEL_STUDIO)
    (sent,) = json.loads(files["tasks.json"])
    for one in sent["annotations"]:
        assert "completed_by" not in one and one["ground_truth"] is False
        one |= {"import_id": one["id"], "id": 3 - one["id"], "completed_by": 1}
    sent["annotations"].append({**one, "id": 1, "import_id": None})
    found = answers(load("back.json", [sent]), "label")
    assert found == {("7", "ana"): 1, ("7", "ben"): 2, ("7", "1"): 2}
    assert '<Rating name="label" toName="text" maxRating="2"' in files["label_config.xml"]


def test_doccanos_old_lines_import_with_no_options(load):
    imported = load("all.jsonl", '{"id":1,"data":"A regime fell.","label":[[2,8,"loaded"]]}')
    assert (imported.form, marked(imported)) == (Format.DOCCANO, [("regime", "loaded")])


@pytest.mark.parametrize(
    ("unit", "start"), [(None, 12), (Unit.CODE_POINTS, 9), (Unit.GRAPHEMES, 5)]
)
def test_doccanos_unit_is_an_option_and_a_guess_is_told(load, unit, start):
    line = {"text": "👩🏽‍🚒\r\nIn: regime", "label": [[start + 1, start + 7, "x"]]}
    imported = load("ana.jsonl", [line], unit=unit)
    assert marked(imported) == [("regime", "x")]
    assert bool(imported.notes) == (unit is None)


def test_doccano_has_no_words_to_check_so_a_cut_word_is_named(load):
    (note,) = load(
        "all.jsonl", [{"id": 4, "text": "The regime fell.", "label": [[2, 8, "x"]]}]
    ).notes
    assert "'e regi' in item '4'" in note


def test_doccanos_empty_lines_are_not_taken_for_nothing_found(load):
    def lines(*labels):
        return [
            {"id": n, "text": f"Text {n}", "label": label, "Comments": [], "judged_by": "cy"}
            for n, label in enumerate(labels)
        ]

    archive = zipped({"ana.jsonl": lines(["hate"], []), "ben.jsonl": lines([], ["fine"])})
    imported = load("export.zip", archive)
    assert answers(imported, "label") == {("0", "ana"): "hate", ("1", "ben"): "fine"}
    assert [*imported.losses.counts.values()] == [2]
    assert answers(load("export.zip", archive, all_seen=True), "label")["0", "ben"] == ()


def test_brat_lines_come_in_any_order_and_crlf_may_count_one(put):
    put("c/a.txt", "Budget passed.\r\nCritics slammed it.")
    lines = [
        "#1\tAnnotatorNotes T2\tToo strong.",
        "R1\tby Arg1:T2 Arg2:T1\t",
        " T2\tloaded 23 30\tslammed",
        "T1\twho 0 6;16 23\tBudgetCritics",
        "A1\tSure T2",
        "E1\tSay:T2 Who:T1",
        "A2\tSure E1",
    ]
    imported = read(put("c/a.ann", "\r\n".join(lines)))
    (judgement,) = imported.dataset.items[0].judgements
    assert marked(imported) == [("Budget Critics", "who"), ("slammed", "loaded")]
    assert judgement.relations[0].source == MarkedSpan(
        ((24, 31),), "loaded", (("Sure", "true"),), "Too strong."
    )
    assert imported.losses.counts.total() == 2


def test_brat_folders_are_annotators_and_empty_files_unopened(load):
    files = {f"export/{name}/a.txt": "A regime." for name in ("ana", "ben")}
    files |= {"export/ana/a.ann": "T1\tx 2 8\tregime", "export/ben/a.ann": ""}
    files |= {"__MACOSX/export/ana/._a.ann": "\0\5"}
    assert list(answers(load("c.zip", zipped(files)))) == [("a", "ana")]
    assert answers(load("c.zip", zipped(files), all_seen=True), "spans")["a", "ben"] == ()


@pytest.mark.parametrize(
    "content",
    [
        "-DOCSTART- -X- O O\n\nA DT B-NP O\nbad JJ I-NP B-x\nlaw NN I-NP I-x\nno DT O B-x\n",
        "-DOCSTART- -X- O\nA -X- _ O\nbad -X- _ B-x\nlaw -X- _ I-x\nno -X- _ B-x\n",
        "A\tO\nbad\tI-x\nlaw\tI-x\nno\tB-x\n\n",
        "A\tO\nbad\tI-x\nlaw\tE-x\nno\tE-x\n\n",
        "A\tO\nbad\tB-x\nlaw\tE-x\nno\tS-x\n\n",
        "# id = 1\nA\tO\r\nbad\tB-x\r\nlaw\tL-x\r\nno\tU-x\r\n\r\n",
    ],
)
def test_conll_dialects_give_the_same_spans(load, content):
    imported = load("train.txt", content)
    assert (imported.form, marked(imported)) == (Format.CONLL, [("bad law", "x"), ("no", "x")])


def test_conll_with_nine_columns_has_types_and_replies(put, tmp_path):
    rows = ["go O O Conclusion O O O O policy", "they O Reason O Collective O O fact O"]
    put("c/one.conll", "\n".join(row.replace(" ", "\t") for row in rows))
    put("c/one.cn", "\nWho are they?\n")
    imported = read(str(tmp_path / "c"))
    given = answers(imported)["one", "annotator"]
    assert marked(imported) == [("go", "Conclusion"), ("they", "Collective"), ("they", "Reason")]
    assert given["spans"][0].attributes == (("QuadrantType", "policy"),)
    assert given["counter_narrative_b"] == "Who are they?"


def test_only_the_marked_word_is_tagged_in_conll(load):
    line = {"text": "Costs  soared (staggering) today", "label": [[15, 25, "loaded"]]}
    files, losses = render(load("all.jsonl", [line]).dataset, Format.CONLL)
    assert [row for row in files["items.conll"].split("\n") if "-" in row] == [
        "staggering\tB-loaded"
    ]
    assert losses.counts["texts whose spacing is left out"] == 1


def test_prodigy_verdicts_choices_and_empty_tasks(load):
    def line(who, answer, **more):
        return {"text": "A regime.", "_input_hash": -5, "_session_id": who, "answer": answer} | more

    options = [{"id": 0, "text": "left"}, {"id": 1, "text": "right"}]
    lines = [
        line("ana", "accept", label="HATE"),
        line("ana", "reject", label="SPAM"),
        line("ben", "ignore", label="HATE"),
        line("cy", "accept", options=options, accept=[1]),
        line("di", "accept", _view_id="ner_manual"),
        line("ed", "accept", _view_id="ner", spans=[{"start": 2, "end": 8, "label": "x"}]),
    ]
    assert answers(load("db.jsonl", lines)) == {
        ("-5", "ana"): {"HATE": "yes", "SPAM": "no"},
        ("-5", "ben"): {},
        ("-5", "cy"): {"accept": "right"},
        ("-5", "di"): {"spans": ()},
    }


def test_prodigys_sentences_of_one_document_are_items_of_their_own(load):
    lines = [
        {"text": text, "meta": {"id": 7}, "_session_id": who, "answer": "accept", "label": "X"}
        for who in ("ana", "ben")
        for text in ("One.", "Two.")
    ]
    items = load("db.jsonl", lines).dataset.items
    assert [(item.id, len(item.judgements)) for item in items] == [("7", 2), ("7#2", 2)]


def batch(*rows):
    text = io.StringIO()
    fixed = {"HITId": "H1", "WorkerId": "W1", "AssignmentStatus": "Approved"}
    writer = csv.DictWriter(text, [*fixed | rows[0], "Approve", "Reject"])
    writer.writeheader()
    writer.writerows(fixed | row for row in rows)
    return text.getvalue()


def test_mturk_numbered_items_radio_buttons_and_rejected_work(load):
    row = {"Input.prompt1": "One.", "Input.prompt2": "Two.", "Input.pair2": "9"}
    row |= {"Answer.score1": "3", "Answer.score2": "7", "Answer.tone2.label": "calm"}
    row |= {"Answer.hate1.yes": "false", "Answer.hate1.no": "true"}
    content = batch(row, row | {"WorkerId": "W2", "AssignmentStatus": "Rejected"})
    imported = load("Batch_1_batch_results.csv", content, text_column="prompt")
    assert answers(imported) == {
        ("H1-1", "W1"): {"score": 3, "hate": "no"},
        ("H1-2", "W1"): {"score": 7, "tone": "calm"},
    }
    assert [item.pair for item in imported.dataset.items] == [None, "9"]
    assert imported.losses.lines() == ["rejected assignments left out: 1"]
    with pytest.raises(InputError, match="--text-column one of 'pair', 'prompt'"):
        load("b.csv", content)


def test_mturk_saved_by_a_spreadsheet_keeps_its_ratings(load):
    row = {"Input.text": "One.", "WorkTimeInSeconds": "1 400", "ANSWER.TOX.LABEL": "3,5"}
    imported = load("b.csv", batch(row))
    assert answers(imported) == {("H1", "W1"): {"TOX": 3.5}}
    assert imported.losses.lines() == ["durations that are no number left out: 1"]


def test_metadata_that_differs_within_an_item_is_counted(load):
    table = "item,text,annotator,label,city\n1,One.,ana,x,Lima\n1,One.,ben,y,Oslo\n"
    assert load("t.csv", table).losses.counts.total() == 1


def test_mturk_answers_packed_as_json(load):
    entities = [{"startOffset": 2, "endOffset": 8, "label": "x"}]
    packed = [{"harm": {"insult": True, "threat": True}, "marks": {"entities": entities}}]
    row = {"Input.text": "A regime.", "Answer.taskAnswers": json.dumps(packed)}
    imported = load("b.csv", batch(row))
    assert marked(imported) == [("regime", "x")]
    assert answers(imported, "harm") == {("H1", "W1"): ("insult", "threat")}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_table_of_texts_gives_items_however_it_was_saved(load, encoding):
    table = "Pilot\r\n\r\nID;Text;Pair;Outlet;Label\r\na;“Café” costs £5;1;Post;x\r\n"
    (item,) = load("t.csv", table.encode(encoding)).dataset.items
    assert (item.id, item.text, item.pair, item.judgements) == ("a", "“Café” costs £5", "1", ())
    assert item.metadata == {"Outlet": "Post", "Label": "x"}


def test_tables_without_ids_share_the_items_that_have_one_text(load):
    files = {f"{name}.csv": f"text,annotator,label\nOne.,{name},x\n" for name in ("ana", "ben")}
    assert list(answers(load("t.zip", zipped(files)))) == [("1", "ana"), ("1", "ben")]


def test_a_long_table_in_json_lines_is_not_taken_for_an_export(put):
    row = {"item": 1, "annotator": "ana", "text": "One.", "label": ["x"], "answer": "accept"}
    assert detect_in(open_bundle(put("t.jsonl", [row])), ReadOptions()) is None


def test_known_questions_settle_the_kinds(put):
    path = put("ana.jsonl", [{"text": "One.", "label": ["7"]}])
    for kind, answer in {Kind.RATING: 7, Kind.CHOICES: ("7",), Kind.CHOICE: "7"}.items():
        found = answers(read(path, questions=[Question("label", kind)]), "label")
        assert found == {("1", "ana"): answer}
    with pytest.raises(InputError, match="holds choices, not spans"):
        read(path, questions=[Question("label", Kind.SPANS)])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("e.json", '[{"data": {"text": "One."}}, {"data": {"te', "not valid JSON"),
        ("e.json", [task("One.", result("labels", "m", start="/p", startOffset=0))], "HTML"),
        ("e.json", [task("One.", result("rating", "m", rating="high"))], "'high', not a number"),
        ("a.jsonl", [{"text": "😡 no", "label": [[1, 4, "x"]]}], "line 1: .*inside a character"),
        ("a.jsonl", [{"text": "No.", "label": [[2, 1, "x"]]}], "'2' to '1' is not a span"),
        ("a.zip", zipped({"a.ann": ""}), r"a\.ann: has no a\.txt"),
        ("a.zip", zipped({"a.txt": "No.", "a.ann": "\nA1\tSure T4"}), "line 2: .*no span 'T4'"),
        ("a.zip", zipped({"photo.png": "x"}), "holds no annotations"),
        ("a.zip", zipped({"a.txt": "No."})[:-9], "damaged"),
        ("a.conll", "A\tO\nlaw\n", "'law' has 1 columns"),
        ("t.csv", "id,text\n1,One.\n1,Two.\n", "row 3: item '1' has another text"),
        ("t.csv", "id,words\n1,One.\n", "--text-column one of 'id', 'words'"),
        ("t.csv", "", "is empty"),
    ],
)
def test_a_bad_file_is_refused_whole_under_its_own_name(put, tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(put(name, content), name=name, options=ReadOptions())
    assert str(caught.value).startswith(name) and str(tmp_path) not in str(caught.value)
