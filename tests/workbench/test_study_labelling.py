"""Saves, their history, and the way in and out of a study."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from live_server import PASSWORD
from study_people import Annotator, items, lead, make_study

from evenhand.formats.annotations.records import Item, Judgement
from evenhand.workbench.accounts.models import User
from evenhand.workbench.studies import team
from evenhand.workbench.studies.creation import close_study
from evenhand.workbench.studies.models import Assignment, Invitation, Role, Save
from evenhand.workbench.studies.stored import load_dataset

pytestmark = pytest.mark.usefixtures("client")
MIX = [
    {"name": "one", "kind": "choice", "options": ["yes", "no"]},
    {"name": "many", "kind": "choices", "options": ["a", "b"]},
    {"name": "scale", "kind": "rating", "low": -2, "high": 2},
    {"name": "marks", "kind": "spans", "options": ["x"], "only_if": {"one": "yes"}},
    {"name": "why", "kind": "text", "required": False},
]
GOOD = {"one": "yes", "many": [], "scale": 0, "marks": [], "why": "because"}
PROLIFIC = {"completion_code": "DONE1", "screen_out_code": "OUT1"}
IDS = "?PROLIFIC_PID=abc123&STUDY_ID=s1&SESSION_ID=x1"


def test_a_save_that_is_sent_twice_is_kept_once():
    ana = Annotator(make_study(items(3)), "ana")
    sent = ana.submission()
    assert ana.post("save", sent).json() == ana.post("save", sent).json()
    assert Save.objects.count() == 1 and Assignment.objects.count() == 2


def test_a_repeated_save_is_acknowledged_even_after_the_study_closed():
    study = make_study(items(3))
    ana = Annotator(study, "ana")
    sent = ana.submission()
    ana.screen = ana.post("save", sent).json()
    close_study(study)
    assert ana.post("save", sent).json() == {"state": "over"}
    assert ana.post("save", ana.submission()).status_code == 409


def test_the_stale_tab_gets_a_conflict_and_every_save_is_kept():
    study = make_study(items(2))
    ana = Annotator(study, "ana")
    stale = ana.submission({"toxicity": 9})
    ana.answer({"toxicity": 1}, seconds=2)
    conflict = ana.post("save", stale)
    assert conflict.status_code == 409
    assert conflict.json()["stored"]["answers"] == {"toxicity": 1}
    assert ana.post("save", stale | {"revision": 1, "seconds": 3}).json()["done"] == 1
    assert [save.answers["toxicity"] for save in Save.objects.order_by("revision")] == [1, 9]
    [judgement] = [one for item in load_dataset(study).items for one in item.judgements]
    assert (judgement.answers, judgement.seconds) == ({"toxicity": 9}, 5)


def test_an_answer_left_in_a_browser_cannot_land_on_another_persons_item():
    study = make_study(items(2))
    ana, ben = Annotator(study, "ana"), Annotator(study, "ben")
    ben.look()
    assert ben.post("save", ana.submission()).status_code == 409
    assert not Save.objects.exists()


def test_bad_answers_are_refused_and_nothing_is_saved():
    ana = Annotator(make_study([Item("a", "😡 ten chars")], questions=MIX), "ana")
    spans = [[[0, 12]], [[3, 3]], [[-1, 2]], [[0.5, 2]], [], [[1]], "ab", [[True, 2]]]
    for wrong in [
        *({"one": "maybe"}, {"one": ["yes", "no"]}, {"one": None}, {"many": ["c"]}, {"other": 1}),
        *({"scale": 3}, {"scale": True}, {"scale": "high"}, {"why": 5}, {"why": "x" * 20_001}),
        *({"marks": [{"pieces": pieces, "label": "x"}]} for pieces in spans),
        *({"marks": [mark]} for mark in (5, {}, {"pieces": [[0, 1]], "label": "y"})),
    ]:
        response = ana.post("save", ana.submission(GOOD | wrong))
        assert response.status_code == 400 and response.json()["detail"], wrong
    for body in ("[]", "{", b"\xff", '{"position": "1"}', '{"position": 1e30}', "[" * 9999):
        assert ana.post("save", body).status_code == ana.post("next", body).status_code == 400
    assert not Save.objects.exists()


def test_answers_to_questions_that_were_not_asked_are_dropped():
    ana = Annotator(make_study(items(1), questions=MIX), "ana")
    marks = [{"pieces": [[0, 5]], "label": "x"}]
    ana.answer(GOOD | {"one": "no", "many": ["b", "a", "b"], "marks": marks, "why": " a\0b "})
    assert Save.objects.get().answers == {
        "one": "no",
        "many": ["a", "b"],
        "scale": 0,
        "why": "a\ufffdb",
    }


def test_only_the_columns_that_the_lead_chose_are_shown():
    study = make_study([Item("a", "Text.", {"Topic": "tax", "outlet": "x"})], show=["topic"])
    assert Annotator(study, "ana").look()["facts"] == [["topic", "tax"]]


def invitation(role="annotator"):
    page = lead().post("/studies/s/team/", {"role": role}).content.decode()
    return re.search(r"/studies/join/[\w-]+/", page)[0]


def joined(link, name):
    client = Client()
    response = client.post(link, {"username": name, "password": PASSWORD})
    return client, response


def test_an_invited_person_consents_before_they_get_an_item():
    study = make_study(items(1), guidelines="**Be** <script>x</script>", consent="Run by us.")
    client, _ = joined(invitation(), "Ana")
    ana = Annotator(study, "ana", client=client)
    assert ana.member.user.restricted
    page = client.get("/studies/s/", follow=True).content.decode()
    assert "Your answers are checked for consistency and fairness." in page
    assert all(
        part in page for part in ("<strong>Be</strong> &lt;script", "Run by us.", "insulting")
    )
    assert ana.look() == {"state": "over"}
    client.post("/studies/s/consent/")
    assert ana.look()["text"] == "plain 0"


def test_annotators_share_a_link_and_a_reviewers_serves_once():
    study = make_study(items(1))
    shared, single = invitation(), invitation("reviewer")
    ana, _ = joined(shared, "ana")
    assert joined(shared, "ben")[1].status_code == 302
    assert "is taken" in joined(shared, "ben")[1].content.decode()
    ana.post(single)
    assert joined(single, "cem")[1].status_code == 404
    ana.post(shared)
    roles = dict(study.members.values_list("name", "role"))
    assert roles == {"lead": "owner", "ana": "reviewer", "ben": "annotator"}


def test_a_revoked_or_expired_link_lets_nobody_in():
    make_study(items(1))
    revoked = invitation()
    lead().post(f"/studies/s/invitations/{Invitation.objects.get().pk}/revoke/")
    expired = invitation()
    Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert [joined(link, "ana")[1].status_code for link in (revoked, expired)] == [404, 404]
    assert not User.objects.filter(username="ana").exists()


def test_taking_an_imported_annotators_name_does_not_give_their_work():
    study = make_study([Item("a", "Text.", judgements=(Judgement("ana", {"toxicity": 3}),))])
    client, _ = joined(invitation(), "ana")
    client.post("/studies/s/consent/")
    assert Annotator(study, "ana (2)", client=client).look()["answers"] == {}


def participant(study, ids=IDS):
    client = Client()
    assert client.post(f"/studies/enter/{study.entry_key}/{ids}").status_code == 302
    client.post("/studies/s/consent/")
    return Annotator(study, "abc123", client=client)


def test_a_prolific_participant_leaves_with_the_code_only_after_the_items_and_survey():
    survey = {"statements": ["One.", "Two."], "reversed": [2], "points": 7}
    study = make_study(items(5), quota=2, prolific=PROLIFIC, survey=survey)
    one = participant(study)

    def finish():
        return one.client.post("/studies/s/finish/", follow=True).content.decode()

    assert "DONE1" not in finish()
    one.answer()
    assert "DONE1" not in finish() and "One." not in one.client.get("/studies/s/survey/").text
    one.answer()
    assert "One." in (page := finish()) and "DONE1" not in page
    assert one.look(1) == {"state": "over"}
    assert one.client.post("/studies/s/survey/", {"statement-1": 8}).status_code == 400
    page = one.client.post("/studies/s/survey/", {"statement-1": 6, "statement-2": 3}, follow=True)
    assert "https://app.prolific.com/submissions/complete?cc=DONE1" in page.text
    one.member.refresh_from_db()
    assert one.member.survey_score == 5.5


def test_a_participant_who_fails_the_gold_gets_the_screen_out_code():
    study = make_study(items(5, gold=1), prolific=PROLIFIC, gold={"qualifying": 1})
    one = participant(study)
    one.work(lambda text: {"toxicity": 10})
    page = participant(study).client.post("/studies/s/finish/", follow=True).text
    assert "cc=OUT1" in page and "DONE1" not in page


def test_prolifics_parameters_can_be_renamed_and_must_be_filled_in(client):
    study = make_study(items(2), prolific=PROLIFIC | {"participant_parameter": "prolific_id"})
    unfilled = team.entry_path(study)
    assert "prolific_id={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}" in unfilled
    address, ids = unfilled.partition("?")[0], IDS.replace("PROLIFIC_PID", "prolific_id")
    assert [client.post(path).status_code for path in (unfilled, address + IDS)] == [400, 400]
    assert client.get(address + ids).status_code == 200 and study.members.count() == 1
    first = participant(study, ids).look()
    assert participant(study, ids).look() == first
    assert client.post(address + ids.replace("x1", "x2")).status_code == 400


def test_an_opening_survey_comes_before_the_first_item():
    study = make_study(items(1), survey={"when": "opening", "statements": ["One."]})
    ana = Annotator(study, "ana")
    assert ana.look() == {"state": "over"}
    assert ana.client.get("/studies/s/label/").url == "/studies/s/survey/"
    for rating in (4, 1):
        ana.client.post("/studies/s/survey/", {"statement-1": rating})
    assert ana.look()["state"] == "item" and study.members.get(name="ana").survey_score == 4


def test_erasing_removes_a_person_and_returns_their_items():
    study = make_study(items(2), annotators=1, prolific=PROLIFIC)
    one = participant(study)
    one.work()
    lead().post(f"/studies/s/team/{one.member.pk}/", {"action": "erase"})
    assert not Save.objects.exists() and not Assignment.objects.exists()
    assert [user.username for user in User.objects.all()] == ["lead"]
    assert one.post("next", {}).status_code == 401
    assert len(Annotator(study, "ben").work()) == 2


def test_stopping_ends_access_and_the_last_owner_stays():
    study = make_study(items(3), annotators=1)
    rui = Annotator(study, "rui", Role.REVIEWER)
    rui.answer()
    lead().post(f"/studies/s/team/{rui.member.pk}/", {"action": "stop"})
    assert rui.look() == {"state": "over"}
    assert rui.client.get("/studies/s/agreement/").status_code == 403
    assert study.units.filter(state="open").count() == 2
    lead().post(f"/studies/s/team/{rui.member.pk}/", {"action": "readmit"})
    assert rui.look()["state"] == "item"
    own = f"/studies/s/team/{study.members.get(name='lead').pk}/"
    for action in ("stop", "erase"):
        assert "only owner" in lead().post(own, {"action": action}, follow=True).text
