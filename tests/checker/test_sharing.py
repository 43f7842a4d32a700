"""What checks share: one set of models, recent sentences, and the cores."""

from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from evenhand.checker.checker import Checker
from evenhand.checker.models import LoadedModels
from evenhand.inference.workers import in_groups, map_in_order
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document

WORDING = CheckOptions(analyses=frozenset({"wording"}))
TEXT = "The minister bragged about her reckless scheme. It opens in May."


def test_threads_that_ask_at_once_get_one_copy(models):
    fresh = LoadedModels(models.store)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: fresh.identities, range(8)))) == 1


def test_a_remembered_sentence_scores_as_a_fresh_one_wherever_it_stands(models, monkeypatch):
    checker, encoder = Checker(models, WORDING), models.reader.encoder
    encoder.forget()
    first = checker.check(Document(TEXT))
    monkeypatch.setattr(encoder, "_session", None)
    moved = checker.check(Document(f"\n\n{TEXT}"))
    assert first.findings
    assert [(f.start + 2, f.score) for f in first.findings] == [
        (f.start, f.score) for f in moved.findings
    ]


def test_a_job_pauses_before_every_sentence_and_keeps_empty_documents(models):
    pauses = []
    documents = [Document(""), Document(TEXT), Document("")]
    reports = Checker(models, WORDING).check_all(documents, pause=lambda: pauses.append(1))
    assert [len(report.sentences) for report in reports] == [0, 2, 0]
    assert len(pauses) == len(documents) + 2


def test_overlapping_streams_give_numpy_its_threads_back():
    def threads():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    with threadpool_limits(2, "blas"):
        before = threads()
        one, other = map_in_order(str, range(3)), map_in_order(str, range(3))
        next(one), next(other), list(one)
        assert 1 in threads()
        list(other)
        assert threads() == before


@given(st.integers(0, 300), st.integers(1, 12), st.integers(1, 8))
def test_groups_keep_the_order_and_give_every_worker_a_task(tasks, largest, workers):
    groups = list(in_groups(range(tasks), largest, workers))
    assert [task for group in groups for task in group] == list(range(tasks))
    assert len(groups) >= min(tasks, workers)
    assert all(0 < len(group) <= largest for group in groups)
