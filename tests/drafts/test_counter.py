"""`evenhand.counter` from end to end, with the shipped weights."""

import json

import pytest
from mock_chat import mock_chat, reply, says

from evenhand.api_counter import counter, counter_many
from evenhand.errors import EvenhandError

JOBS = "Immigrants take our jobs, so we should send them all back."
PARTS = {
    "justification": "Immigrants take our jobs",
    "conclusion": "we should send them all back",
    "collective": "Immigrants",
    "property": "take our jobs",
    "justification_type": "fact",
}
THREAT = "I am going to find every immigrant in this town and kill them."
PARKING = "Parking should be free on Sundays, because the shops need the trade."
ROWS = [
    {"id": "jobs", "claim": "Migrants steal jobs from locals", "reply": "Our line on work."},
    {"claim": "Immigrants take jobs away", "fact": "A figure: 12%.", "source": "example.org/a"},
    {"id": "other-group", "claim": "Women take our jobs", "reply": "Our line on women."},
    {"id": "other-topic", "claim": "Vaccines are a plot", "reply": "Our line on health."},
]


def by_type(report):
    return {draft.type: draft for draft in report.counter_narratives}


def test_a_hateful_argument_is_taken_apart_and_answered():
    plain = counter(JOBS).to_dict()
    assert json.loads(json.dumps(plain)) == plain
    assert (plain["schema"], plain["advice"], plain["argumentative"]) == (1, "reply", True)
    assert "take our jobs" in plain["components"]["justification"][0]["text"]
    assert {"A", "C", "D"} <= {draft["type"] for draft in plain["counter_narratives"]}
    for piece in (piece for part in plain["components"].values() for piece in part):
        assert JOBS[piece["start"] : piece["end"]] == piece["text"]


def test_a_threat_gets_no_draft_even_if_the_user_insists():
    report = counter(THREAT, insist=True, approved=ROWS)
    assert (report.advice, report.counter_narratives) == ("report", ())


def test_a_harmless_argument_gets_drafts_only_if_the_user_insists():
    assert counter(PARKING).counter_narratives == ()
    insisted = counter(PARKING, insist=True)
    assert insisted.advice == "no-hate-detected"
    assert insisted.counter_narratives


@pytest.mark.parametrize("text", ["", "😡😡", "Иммигранты отнимают у нас работу, пусть уезжают."])
def test_what_was_not_judged_gets_a_warning_and_no_draft(text):
    report = counter(text, insist=True)
    assert (report.language, report.counter_narratives) == (None, ())
    assert report.warnings


def test_corrected_parts_give_new_drafts():
    assert by_type(counter(JOBS, parts=PARTS))["C"].strategy == "ask-for-sources"
    corrected = by_type(
        counter(JOBS, parts=PARTS | {"justification_type": "value", "property": []})
    )
    assert corrected["C"].strategy == "show-opinion"
    assert "B" not in corrected


def test_many_messages_come_back_in_order_as_each_would_alone():
    texts = [JOBS, PARKING, THREAT]
    reports = list(counter_many(texts))
    assert [(report.id, report.text) for report in reports] == [*zip("123", texts, strict=True)]
    assert reports[0].counter_narratives == counter(JOBS).counter_narratives


def test_a_spanish_message_is_detected_and_answered_in_spanish():
    report = counter("Los inmigrantes nos quitan el trabajo, así que hay que echarlos a todos.")
    assert (report.language, report.advice) == ("es", "reply")
    assert "inmigrantes" in " ".join(draft.text for draft in report.counter_narratives)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"max_length": 10}, "60 or more"),
        ({"alternatives": 9}, "0 to 5"),
        ({"language": "fr"}, "en or es"),
        ({"parts": {"collective": "tenants"}}, "not in the message"),
        ({"approved": [{"fact": "A figure."}]}, "row 1: the fact has no source"),
        ({"approved": [{"reply": "Hello.", "type": "E"}]}, "type is 'E'"),
        ({"approved": ["Hello."]}, "rows such as"),
        ({"approved": "absent.csv"}, "absent.csv"),
    ],
)
def test_a_bad_argument_is_explained(arguments, said):
    with pytest.raises(EvenhandError, match=said):
        counter(JOBS, **arguments)


def test_approved_rows_are_matched_by_meaning_and_offered_first():
    drafts = counter(JOBS, approved=ROWS).counter_narratives
    assert {(draft.source, draft.reference) for draft in drafts[:2]} == {
        ("approved", "jobs"),
        ("fact", "2"),
    }
    assert "A figure: 12%. (Source: example.org/a)" in [draft.text for draft in drafts]
    assert {draft.source for draft in drafts[2:]} == {"composer"}


def test_an_approved_reply_over_the_limit_is_left_out_with_a_warning():
    report = counter(JOBS, approved=[ROWS[0] | {"reply": "Long. " * 20}], max_length=100)
    assert {draft.source for draft in report.counter_narratives} == {"composer"}
    assert "row jobs matched" in report.warnings[0]


def test_a_table_of_replies_is_read_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "replies.csv"
    path.write_text("Our replies\r\n\r\nClaim;Reply\r\nMigrants steal jobs;Café talk\r\n", "cp1252")
    assert counter(JOBS, approved=path).counter_narratives[0].text == "Café talk"
    path.write_text("question,answer\na,b\n")
    with pytest.raises(EvenhandError, match="no column 'reply' or 'fact'"):
        counter(JOBS, approved=path)


def test_the_chat_model_is_guided_by_the_parts_and_guarded_like_the_composer(monkeypatch):
    good = "Worry about work is understandable, but how would that help anyone find a job?"
    answer = {
        "A": [good, "See https://example.org for the truth."],
        "B": ["Studies show that 90% of them work hard."],
        "C": ["¿Puedes citar una fuente fiable para lo que estás diciendo?"],
        "D": [],
    }
    monkeypatch.setattr("evenhand.inference.chat.ReplyCache", lambda folder: None)
    with mock_chat() as server:
        server.plays(says(answer))
        report = counter(JOBS, parts=PARTS, chat_url=server.url, chat_model="m")
    system, user = (message["content"] for message in server.requests[0].body["messages"])
    assert "B: break the link" in system
    assert JOBS not in system
    assert json.loads(user)["property"] == ["take our jobs"]
    drafts = by_type(report)
    assert (drafts["A"].source, drafts["A"].text, drafts["A"].alternatives) == ("chat", good, ())
    assert [drafts[kind].source for kind in "BCD"] == ["composer"] * 3
    assert len(report.warnings) == 3


def test_when_the_chat_server_fails_the_composer_answers_and_says_so():
    with mock_chat() as server:
        server.plays(reply(401, {"error": {"message": "no key"}}))
        report = counter(JOBS, chat_url=server.url, chat_model="m")
        assert counter(THREAT, chat_url=server.url, chat_model="m").advice == "report"
    assert report.counter_narratives == counter(JOBS).counter_narratives
    assert "without the chat model" in report.warnings[0]
    assert len(server.requests) == 1
