"""The cache, with the real embedder and a hub of our own on loopback."""

import errno
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from evenhand.errors import ModelError
from evenhand.inference.embedder import Embedder
from evenhand.inference.models import EMBEDDER, GRAPH_FILE
from evenhand.inference.shipped import ShippedWeights
from evenhand.inference.store import ModelStore


@pytest.fixture(scope="module")
def backbone():
    return ModelStore().backbone(EMBEDDER.backbone)


@pytest.fixture
def store(tmp_path, backbone):
    shutil.copytree(backbone, tmp_path / "source" / EMBEDDER.backbone.name)
    return ModelStore(cache=tmp_path / "cache", source=tmp_path / "source", notify=print)


@pytest.fixture
def hub(backbone, tmp_path):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = (backbone / self.path.rpartition("/")[2]).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", EMBEDDER.backbone.revision)
            self.send_header("ETag", f'"{len(content)}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            if "/resolve/" not in self.path:
                return self.send_error(404)
            server.downloads.append(self.path)
            return self.wfile.write(server.spoil(self.do_HEAD()))

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.downloads, server.spoil = [], lambda content: content
    server.env = {
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HOME": str(tmp_path / "hub-home"),
        "HF_HUB_CACHE": str(tmp_path / "hub-home"),
        "HF_HUB_OFFLINE": "0",
        "EVENHAND_CACHE": str(tmp_path / "cache"),
    }
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_two_first_runs_at_once_download_once_and_then_work_offline(run, hub):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run("models", "fetch", "embedder", env=hub.env), (1, 2)))
    assert [result.returncode for result in results] == [0, 0]
    assert "".join(result.stderr for result in results).count("all-MiniLM-L6-v2 (91 MB)") == 1
    assert len(hub.downloads) == len(EMBEDDER.backbone.files)

    offline = {**hub.env, "HF_HUB_OFFLINE": "1"}
    assert run("models", "fetch", "embedder", env=offline).returncode == 0
    assert run("models", "verify", "embedder", env=offline).returncode == 0
    assert run("models", "remove", "embedder", env=offline).returncode == 0
    listed = json.loads(run("models", "list", "--format", "json", env=offline).stdout)["models"]
    assert {(model["state"], model["cached_mb"]) for model in listed} == {("absent", 0)}
    assert run("models", "verify", "embedder", env=offline).returncode == 2


@pytest.mark.parametrize(
    "spoil", [lambda c: c[:1000], lambda c: b"x" + c[1:]], ids=["cut", "changed"]
)
def test_a_spoilt_download_is_discarded_and_the_next_run_succeeds(run, hub, tmp_path, spoil):
    hub.spoil = spoil
    failed = run("models", "fetch", "embedder", env=hub.env)
    assert failed.returncode == 2
    assert "model.safetensors" in failed.stderr and "Traceback" not in failed.stderr
    assert [p.name for p in (tmp_path / "cache").rglob("*") if p.is_file()] in ([], ["lock"])
    hub.spoil = lambda content: content
    assert run("models", "fetch", "embedder", env=hub.env).returncode == 0


def test_a_first_run_without_a_network_says_what_to_do(run, hub):
    offline = {**hub.env, "HF_HUB_OFFLINE": "1"}
    result = run("check", "--only", "slant", "--text", "The mayor spoke.", env=offline)
    assert result.returncode == 2
    assert "models fetch --from" in result.stderr


def test_a_full_disk_leaves_nothing_behind(store):
    def fill_disk(folder, *_):
        (folder / GRAPH_FILE).write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(ModelError, match="No space left"):
        store.fetch(replace(EMBEDDER, write_graphs=fill_disk))
    assert list((store.cache / "graphs").iterdir()) == []


def test_a_damaged_graph_or_vector_list_is_built_again(store):
    built = store.fetch(EMBEDDER)
    vectors = Embedder(built).embed_list(["harbour", "port"])
    for path in (built.folder / GRAPH_FILE, *built.folder.glob("list-*")):
        with path.open("r+b") as file:
            file.seek(600)
            file.write(b"damage")
    assert store.state(EMBEDDER) == "damaged"
    spoilt = {path.name: path.read_bytes() for path in built.folder.glob("list-*")}
    rebuilt = store.fetch(EMBEDDER)
    for name, content in spoilt.items():
        (rebuilt.folder / name).write_bytes(content)
    assert store.state(EMBEDDER) == "ready"
    assert (Embedder(rebuilt).embed_list(["harbour", "port"]) == vectors).all()


def test_a_graph_that_misses_its_probe_gives_way_to_a_safer_one(store):
    def overflow(folder, backbone, adapter, precision):
        if precision == "int8":
            adapter = {**adapter, "probe.states": adapter["probe.states"][:, ::-1]}
        return EMBEDDER.write_graphs(folder, backbone, adapter, precision)

    assert store.fetch(replace(EMBEDDER, write_graphs=overflow)).precision == "int7"


def test_a_folder_without_the_pinned_files_is_refused(tmp_path):
    with pytest.raises(ModelError, match=EMBEDDER.backbone.revision):
        ModelStore(cache=tmp_path, source=tmp_path).fetch(EMBEDDER)


def test_a_head_fitted_on_another_adapter_is_refused(models, tmp_path):
    folder = shutil.copytree(models.weights.folder, tmp_path / "encoder")
    (folder / "adapter.safetensors").write_bytes(b"another adapter")
    with pytest.raises(ModelError, match="not fitted on this adapter"):
        ShippedWeights(folder).head("word")
