"""`build` against a mock chat server: the mechanics, not the quality."""

import json
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest
from mock_chat import mock_chat, reply, says

from evenhand.errors import InputError
from evenhand.formats.answer_log import AnswerLog
from evenhand.formats.index_file import read_index
from evenhand.inference.chat import ChatClient
from evenhand.inference.chat_errors import ChatError
from evenhand.settings.endpoint import Endpoint
from evenhand.slant.building import MOST_FIRST_FAILURES, Article, Build, Estimate
from evenhand.slant.indicator import CATEGORIES

ARTICLES = "text,party\nOn wages.,Labour\nOn taxes.,Tory\nOn pay.,LABOUR\n"
WRITTEN = {
    "On wages.": ["Calls strikers brave", "Quotes only union leaders", "Uses plain words"],
    "On taxes.": ["Calls taxes a burden", "Cites a poll", "Uses plain words", "Mentions rain"],
    "On pay.": ["Calls strikers brave.", "Only quotes union leaders"],
}
CHECKED = {
    "Calls strikers brave": ("labour", 9),
    "Quotes only union leaders": ("Labour", 8),
    "Only quotes union leaders": ("Labour", 8),
    "Calls taxes a burden": ("Tory", 6),
    "Cites a poll": ("Labour", 9),
    "Mentions rain": ("Tory", 5),
}
KEPT = [
    ("Calls strikers brave", "Labour", 9),
    ("Quotes only union leaders", "Labour", 8),
    ("Calls taxes a burden", "Tory", 6),
]
CALLS = len(WRITTEN) + len(CHECKED)


def data_of(request):
    return json.loads(request.body["messages"][1]["content"])


def model(handler):
    data = data_of(handler.received)
    if "article" in data:
        texts = WRITTEN.get(data["article"], [])
        says(dict.fromkeys(CATEGORIES, "") | dict(zip(CATEGORIES, texts, strict=False)))(handler)
    else:
        label, confidence = CHECKED[data["indicator"]]
        says({"label": label, "confidence": confidence})(handler)


@pytest.fixture
def server():
    with mock_chat() as server:
        server.plays(model)
        yield server


@pytest.fixture
def arguments(server, tmp_path):
    (tmp_path / "articles.csv").write_text(ARTICLES)
    return ["indicators", "build", "-o", "a.index", "--chat-url", server.url, "--chat-model", "m"]


def built(folder):
    indicators = read_index(folder / "a.index").indicators
    return [(each.text, each.label, each.confidence) for each in indicators]


def test_a_build_verifies_and_clusters_under_the_users_labels(run, arguments, server, tmp_path):
    result = run(*arguments, "articles.csv")
    assert (result.returncode, built(tmp_path)) == (0, KEPT)
    for told in (
        "Articles: 3 (Labour 2, Tory 1)",
        "at most 18",
        "1 repeated",
        "2 given with conflicting labels",
        "1 given another label when asked backwards",
        "1 of low confidence",
        "1 merged by clustering",
    ):
        assert told in result.stderr
    assert len(server.requests) == CALLS
    assert data_of(server.requests[-1]).keys() == {"labels", "indicator"}
    assert not any("Labour" in sent.body["messages"][0]["content"] for sent in server.requests)

    again = run(*arguments, "articles.csv", "--alpha", "0", "--least-confidence", "5")
    assert "at most 0" in again.stderr
    assert (len(built(tmp_path)), len(server.requests)) == (5, CALLS)


@pytest.mark.parametrize(("answered", "left"), [(1, 15), (5, 4)])
def test_an_endpoint_that_fails_midway_loses_nothing(
    run, arguments, server, tmp_path, answered, left
):
    server.plays(*[model] * answered, reply(401))
    stopped = run(*arguments, "articles.csv")
    assert stopped.returncode == 2
    assert "answered 401" in stopped.stderr
    assert f"({answered}) are kept in a.index.answers" in stopped.stderr
    assert not (tmp_path / "a.index").exists()

    server.plays(model)
    resumed = run(*arguments, "articles.csv")
    assert f"at most {left}." in resumed.stderr
    assert (built(tmp_path), len(server.requests)) == (KEPT, CALLS + 1)


def test_an_interrupted_build_says_how_to_go_on(arguments, server, tmp_path):
    waiting = threading.Event()

    def hang(_handler):
        waiting.set()
        server.stopping.wait()

    server.plays(model, model, hang)
    # A test run in the background would hand down a deaf ear to Ctrl-C.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from evenhand.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, *arguments, "articles.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert waiting.wait(120)
        process.send_signal(signal.SIGINT)
        told = process.communicate()[1]
    assert "Stopped. The answers so far (2) are kept" in told
    assert "Traceback" not in told
    assert len(AnswerLog(tmp_path / "a.index.answers")) == 2


def test_an_unusable_answer_is_reported_and_the_rest_go_on(run, arguments, server, tmp_path):
    server.plays(model, model, says("Sorry."), says({"label": "Labour", "confidence": 11}), model)
    result = run(*arguments, "articles.csv")
    assert (result.returncode, built(tmp_path)) == (3, KEPT[1:])
    assert "rejected: articles.csv: row 4: The chat model's answer is not" in result.stderr
    assert "rejected: the indicator 'Calls strikers brave'" in result.stderr


def test_a_dry_run_counts_folders_as_labels_and_sends_nothing(run, arguments, server, tmp_path):
    for label in ("Green", "Liberal"):
        (tmp_path / "news" / label).mkdir(parents=True)
        (tmp_path / "news" / label / "a.txt").write_text("Word. " * 50)
    result = run(*arguments, "news", "--dry-run", "--most-characters", "100")
    assert (result.returncode, server.requests) == (0, [])
    for told in ("(Green 1, Liberal 1)", "at most 12", "(200 characters)", "first 100 characters"):
        assert told in result.stderr


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--label-column", "side"], "Give --label-column one of 'party'"),
        (["missing.csv"], "no such file"),
        (["-o", "nowhere/a.index"], "folder is missing"),
        (["-o", "articles.csv"], "is also an input"),
        (["--alpha", "3"], "Invalid value for"),
    ],
)
def test_a_mistake_is_found_before_any_call(run, arguments, server, more, message):
    result = run(*arguments, "articles.csv", *more)
    assert (result.returncode, server.requests) == (2, [])
    assert message in result.stderr


def test_a_model_that_never_answers_well_is_not_asked_about_every_article(server, tmp_path):
    server.plays(says("Sorry."))
    articles = [Article(str(row), f"Text {row}", "ab"[row % 2]) for row in range(30)]
    job = Build(articles, AnswerLog(tmp_path / "log"), model="m")
    client = ChatClient(Endpoint(url=server.url, model="m"), None)
    with pytest.raises(ChatError, match="in a row"):
        job.run(client, Counter(), on_failure=print)
    assert len(server.requests) == MOST_FIRST_FAILURES


def test_another_model_does_not_inherit_the_answers(server, tmp_path):
    articles = [Article("1", "One", "a"), Article("2", "Two", "b")]
    log = AnswerLog(tmp_path / "log")
    client = ChatClient(Endpoint(url=server.url, model="m"), None)
    Build(articles, log, model="m").run(client, Counter(), on_failure=print)
    assert Build(articles, log, model="m").estimate() == Estimate(0, 0, 0)
    assert Build(articles, log, model="n").estimate() == Estimate(2, 10, 6)


def test_one_label_is_too_few(tmp_path):
    with pytest.raises(InputError, match="2 to 50 labels"):
        Build([Article("1", "One", "a")], AnswerLog(tmp_path / "log"), model="m")


def test_an_answer_cut_off_by_a_crash_costs_only_itself(tmp_path):
    path = tmp_path / "log"
    for key in "ab":
        AnswerLog(path).keep(key, {"label": key})
    path.write_bytes(path.read_bytes()[:-3])
    AnswerLog(path).keep("c", {"label": "c"})
    assert [AnswerLog(path).get(key) for key in "abc"] == [{"label": "a"}, None, {"label": "c"}]
