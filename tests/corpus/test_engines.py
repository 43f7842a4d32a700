import ipaddress
import socket
from dataclasses import replace

import psutil
import pytest

from evenhand.corpus.job import Job, LoadedJob, Worker, batches
from evenhand.corpus.ray_cluster import require_ray
from evenhand.corpus.ray_engine import _in_order
from evenhand.errors import ModelError, SettingsError
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document


def loaded_workers(process, sign=""):
    """Its descendants that have opened a model."""
    return [
        child
        for child in process.children(recursive=True)
        if sign in " ".join(child.cmdline())
        and any("onnxruntime" in mapped.path for mapped in child.memory_maps())
    ]


def test_processes_give_the_same_reports_though_a_worker_is_killed(
    corpus, start, wait_for, tmp_path
):
    process = start("check", *corpus.options, "--workers", 2, "--format", "jsonl", "-o", "out")
    process.stdin.write(corpus.rows(100))
    process.stdin.flush()
    wait_for(lambda: loaded_workers(process))[0].kill()
    _, errors = process.communicate("".join(map(corpus.row, range(100, 130))))
    assert process.returncode == 0 and "a worker died" in errors and "Traceback" not in errors
    corpus.assert_checked((tmp_path / "out").read_text(), 130)


def test_ray_stays_on_this_machine_and_gives_the_same_reports_though_a_worker_is_killed(
    corpus, start, wait_for, tmp_path, models, monkeypatch
):
    pytest.importorskip("ray")
    monkeypatch.setenv("EVENHAND_CACHE", str(models.store.cache))
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "in.jsonl").write_text(corpus.rows(120))
    ray = ("--engine", "ray", "--workers", 2)
    process = start("check", "in.jsonl", *corpus.options, *ray, "--format", "jsonl", "-o", "out")
    worker = wait_for(lambda: loaded_workers(process, "ray::MapBatches"))[0]
    worker.suspend()
    family = process.children(recursive=True)
    commands = wait_for(lambda: [" ".join(one.cmdline()) for one in process.children(True)])
    sockets = wait_for(lambda: [s for one in process.children(True) for s in one.net_connections()])
    assert "ray::MapBatches" in " ".join(worker.cmdline())
    worker.kill()
    _, errors = process.communicate()

    assert (process.returncode, errors) == (0, "")
    assert not (tmp_path / ".ray").exists()
    corpus.assert_checked((tmp_path / "out").read_text(), 120)
    # That process is the one that would ask cloud metadata addresses.
    assert not any("--modules-to-load" in command for command in commands)
    assert all(_is_loopback(end.ip) for one in sockets for end in (one.laddr, one.raddr) if end)
    wait_for(
        lambda: not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    )


def _is_loopback(address):
    return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback


def test_rays_results_are_put_back_in_order():
    import pickle

    rows = [{"number": n, "reports": pickle.dumps([n, n])} for n in (2, 0, 3, 1)]
    assert list(_in_order(rows)) == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_cluster_that_is_down_or_misnamed_is_refused_at_once():
    pytest.importorskip("ray")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        with pytest.raises(SettingsError, match="cannot be joined"):
            require_ray(f"127.0.0.1:{port}")
        with pytest.raises(SettingsError, match="HOST:PORT"):
            require_ray(f"ray://127.0.0.1:{port}")


def test_a_worker_with_other_models_is_refused(models, monkeypatch):
    monkeypatch.setattr("evenhand.corpus.job.LoadedModels", lambda store: models)
    order = LoadedJob(Job(CheckOptions(analyses=frozenset({"wording"}))), print).order
    assert Worker(order).check([Document("Critics slammed the plan.")])[0].findings
    with pytest.raises(ModelError, match="other models"):
        Worker(replace(order, versions={**order.versions, "evenhand": "0.0.0"}))


def test_a_long_document_ends_its_batch():
    documents = [Document("x" * size) for size in (10, 5000, 10, 10)]
    assert [len(batch) for batch in batches(documents, 1000)] == [2, 2]


def test_short_texts_with_huge_metadata_are_not_held_by_the_thousand():
    documents = [Document("It rained.", metadata={"page": "x" * 1_000_000})] * 5
    assert [len(batch) for batch in batches(documents, 4_000)] == [1] * 5
