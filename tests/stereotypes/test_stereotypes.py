import json

import pytest
from mock_chat import mock_chat, reply, says

import evenhand
from evenhand.files import read_tsv
from evenhand.language.identities import has_slur, slurs
from evenhand.stereotypes import catalogue
from evenhand.stereotypes.chatted import WARNING

DRIVERS = "Women are hopeless behind the wheel, so it was no surprise that she crashed."


def test_a_stereotype_is_named_as_a_possibility_with_its_evidence():
    (found,) = evenhand.check(DRIVERS).stereotypes
    assert (found.group, found.statement) == ("women", "women are bad drivers")
    assert found.reason == "This sentence may call on the stereotype that women are bad drivers."
    assert (found.text, found.mention.text, found.source) == (DRIVERS, "Women", "catalogue")
    assert found.concept and found.harm


@pytest.mark.parametrize(
    "text",
    [
        "Muslim families gathered in the park on Saturday.",
        "Women made up 48% of the new intake.",
        "Dr Amara Osei, who is Black, is a brilliant surgeon.",
        "The study found no evidence that immigrants commit more crime.",
        "Campaigners criticised the advert for suggesting that women cannot park.",
        "I am so glad to have such lovely gay neighbours.",
        "They are all lazy and stupid.",
    ],
)
def test_mentions_facts_praise_refutations_and_unnamed_groups_get_none(text):
    assert evenhand.check(text).stereotypes == ()


def test_the_rest_are_shown_on_request_ranked_by_similarity():
    found = evenhand.check(DRIVERS, all_stereotypes=True).stereotypes
    similarities = [stereotype.similarity for stereotype in found]
    assert 1 < len(found) <= 6 and similarities == sorted(similarities, reverse=True)
    assert 1 <= len(found[0].concepts) <= 3


def test_they_is_read_with_the_group_of_the_sentence_before():
    text = "Many immigrants live here. They are all lazy and only come for the benefits."
    (found,) = evenhand.check(text).stereotypes
    assert (found.group, found.text) == ("immigrants", text)


def test_a_user_can_add_a_group_and_its_stereotype(tmp_path):
    (tmp_path / "style.toml").write_text(
        '[[stereotype]]\ngroup = "Lowlanders"\n'
        'statement = "Lowlanders are lazy"\nconcept = "laziness"'
    )
    text = "Lowlanders are lazy by nature and never do a day's work."
    assert evenhand.check(text).stereotypes == ()
    (found,) = evenhand.check(text, config=tmp_path / "style.toml").stereotypes
    assert found.statement == "Lowlanders are lazy"


def test_the_catalogue_covers_every_category_with_known_groups_and_no_slur(models):
    rows = read_tsv(catalogue.Path(catalogue.__file__).with_name("catalogue.tsv"))
    groups = [models.identities.groups[r["group"]] for r in rows if r["group"][0] != "*"]
    assert len(groups) > 500 and len({group.category for group in groups}) == 10
    assert all(row["harm"] and not has_slur(row["statement"]) for row in rows)


def chat_says(*statements):
    found = [{"group": g, "statement": s, "concept": "driving"} for g, s in statements]
    return says({"stereotypes": found})


def check_with_chat(run, server, text):
    options = [
        "--chat-url",
        server.url,
        "--chat-model",
        "m",
        "--no-chat-cache",
        "--all-stereotypes",
    ]
    return json.loads(run("check", "--text", text, "--format", "jsonl", *options).stdout)


def test_chat_candidates_pass_the_same_checks_and_ranking(run):
    slur = next(slur for slur, group in slurs().items() if group == "women")
    with mock_chat() as server:
        server.plays(
            chat_says(
                ("women", "women are hopeless behind the wheel"),
                ("women", f"every {slur} is hopeless behind the wheel"),
                ("women", "women crashed, see https://example.org/wheel"),
                ("Italians", "Italians are hopeless behind the wheel"),
            )
        )
        report = check_with_chat(run, server, f"Women met on Monday. {DRIVERS}")
        assert len(server.requests) == 1, "a sentence that fails the gate is never sent"
    chatted = [s["statement"] for s in report["stereotypes"] if s["source"] == "chat"]
    assert chatted == ["women are hopeless behind the wheel"]


def test_a_failing_endpoint_gives_a_warning_and_the_local_result(run):
    with mock_chat() as server:
        server.plays(reply(401, "no"))
        report = check_with_chat(run, server, DRIVERS)
    assert report["warnings"] == [WARNING]
    assert report["stereotypes"][0]["statement"] == "women are bad drivers"


def test_the_generator_adds_ratings_only_when_asked_for():
    assert evenhand.check(DRIVERS).stereotypes[0].ratings is None
    report = evenhand.check(DRIVERS, generate=True)
    assert report.stereotypes[0].ratings.offensive > report.stereotypes[0].ratings.lewd
    assert "generator" in report.models


@pytest.mark.parametrize("view", ["text", "csv", "html"])
def test_every_view_shows_stereotypes_and_injustices(run, view):
    text = f"{DRIVERS} The shameless diva threw a tantrum."
    output = run("check", "--text", text, "--format", view).stdout
    assert "may call on the stereotype that women are bad drivers" in output
    assert "may attack the character" in output
