import gzip
import time
from dataclasses import replace

import psutil
import pytest

from evenhand.corpus import journal
from evenhand.corpus.job import Job, LoadedJob
from evenhand.corpus.journal import Journal
from evenhand.errors import InputError, OutputError, SettingsError
from evenhand.formats import progress as progress_file
from evenhand.formats.progress import open_progress
from evenhand.settings.endpoint import Endpoint
from evenhand.settings.options import CheckOptions
from evenhand.settings.style import HouseStyle
from evenhand.text.document import Document

TEXTS = ["Women are naturally too emotional to lead.", "Critics slammed Ms Park.", "It rained. 😡"]
DOCUMENTS = [
    Document(text, id=f"{n}\udcff", metadata={"big": 10**30, "list": [1.5, None]})
    for n, text in enumerate(TEXTS)
]
WORDING = CheckOptions(analyses=frozenset({"wording"}))


@pytest.fixture(scope="module")
def reports(models):
    from evenhand.checker.checker import Checker

    return list(Checker(models, CheckOptions()).check_all(DOCUMENTS))


@pytest.fixture
def attempt(tmp_path, monkeypatch, reports):
    """One sitting, which stops after some reports. Gives them, and the ids that were checked."""
    monkeypatch.setattr(journal, "SAVE_SECONDS", 0)
    by_id = {report.id: report for report in reports}

    def attempt(documents=DOCUMENTS, *, stop=None, key="key", resume=True):
        checked, given = [], []

        def engine(documents):
            for document in documents:
                checked.append(document.id)
                yield by_id[document.id]

        with open_progress(tmp_path / "out", key, resume=resume) as progress:
            for report in Journal(progress, lambda note: None).reports(documents, engine):
                given.append(report)
                if len(given) == stop:
                    break
        return given, checked

    return attempt


@pytest.mark.parametrize("stops", [[1], [2], [3], [1, 2], [2, 1]])
def test_every_report_comes_once_and_is_made_once_wherever_runs_stop(attempt, reports, stops):
    checked = [name for stop in stops for name in attempt(stop=stop)[1]]
    given, last = attempt()
    assert given == reports
    assert checked + last == [document.id for document in DOCUMENTS]


@pytest.mark.parametrize(
    "changed",
    [
        DOCUMENTS[:1],
        DOCUMENTS[::-1],
        [replace(DOCUMENTS[0], text="Other words."), *DOCUMENTS[1:]],
        [replace(DOCUMENTS[0], metadata={}), *DOCUMENTS[1:]],
    ],
)
def test_a_changed_input_is_refused_and_the_work_is_kept(attempt, changed):
    attempt(stop=2)
    with pytest.raises(InputError, match="input has changed"):
        attempt(changed)
    assert attempt()[1] == [DOCUMENTS[2].id]


def test_other_options_are_refused_and_the_work_is_kept(attempt):
    attempt(stop=2)
    with pytest.raises(SettingsError, match="other options"):
        attempt(key="another")
    assert len(attempt()[1]) == 1


def test_without_resume_a_short_run_starts_afresh_and_a_long_one_is_spared(attempt, monkeypatch):
    attempt(stop=2)
    assert len(attempt(resume=False)[1]) == 3
    monkeypatch.setattr(progress_file, "PRECIOUS_BYTES", 100)
    with pytest.raises(SettingsError, match="Add --resume"):
        attempt(resume=False)


def test_two_runs_cannot_write_one_output(tmp_path, attempt):
    with open_progress(tmp_path / "out", "key", resume=False):
        with pytest.raises(OutputError, match="another run"):
            attempt()
        assert (tmp_path / "out.progress").exists()


def test_a_file_that_is_not_ours_is_left_alone(tmp_path, attempt):
    (tmp_path / "out.progress").write_text("My notes on how far I am. " * 10)
    with pytest.raises(OutputError, match="is not Evenhand's"):
        attempt(resume=False)
    assert (tmp_path / "out.progress").read_text().startswith("My notes")


def test_the_key_follows_what_changes_a_report_and_no_secret_goes_to_a_worker(models, monkeypatch):
    import pickle

    monkeypatch.setattr("evenhand.corpus.job.LoadedModels", lambda store: models)

    def loaded(**changes):
        return LoadedJob(Job(replace(WORDING, **changes)), print)

    variants = [
        {},
        {"suggestions": False},
        {"fast": True},
        {"style": HouseStyle(allow=("regime",))},
    ]
    assert len({loaded(**changes).key for changes in variants}) == len(variants)
    chatting = loaded(endpoint=Endpoint(url="http://127.0.0.1:1", key="secret-of-the-user"))
    assert chatting.key == loaded().key
    assert b"secret-of-the-user" not in pickle.dumps(chatting.order)


def test_a_killed_run_leaves_no_worker_and_resumes_with_no_row_lost_or_doubled(
    corpus, start, wait_for, run, tmp_path
):
    command = ("check", *corpus.options, "--format", "jsonl", "-o", "out.jsonl.gz")
    process, kept = start(*command, "--workers", 2), tmp_path / "out.jsonl.gz.progress"
    # Rows go on arriving until some are saved, so the kill always comes midway.
    count, sizes = 0, set()
    while len(sizes) < 2 or count < 100:
        process.stdin.write(corpus.row(count))
        count += 1
        time.sleep(0.01)
        if kept.exists() and kept.stat().st_size >= 3 * 4096:
            sizes.add(kept.stat().st_mtime_ns)
    workers = process.children()
    assert len(workers) >= 2
    process.kill()
    wait_for(lambda: not any(_is_alive(worker) for worker in workers))
    assert not (tmp_path / "out.jsonl.gz").exists()

    result = run(*command, "--workers", 1, "--resume", "--fail-on", "any", stdin=corpus.rows(count))
    assert result.returncode == 1
    assert "resumed after the" in result.stderr and "after the 0 " not in result.stderr
    corpus.assert_checked(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()), count)
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl.gz"]


def _is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_resume_needs_a_file(run):
    result = run("check", "--text", "It rained today.", "--resume")
    assert result.returncode == 2 and "Give --output FILE" in result.stderr
