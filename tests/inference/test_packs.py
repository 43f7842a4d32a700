"""Packs: the real embedder once, and a tiny backbone for the faults."""

import hashlib
import json
import zipfile

import pytest

from evenhand.errors import InputError, OutputError
from evenhand.inference.backbones import Backbone, PinnedFile
from evenhand.inference.packs import Pack, write_pack
from evenhand.inference.store import ModelStore

CONTENT = b"weights" * 100
TINY = Backbone(
    "someone/tiny", "1", (PinnedFile("w", len(CONTENT), hashlib.sha256(CONTENT).hexdigest()),)
)
LABEL = json.dumps({"version": 1, "revisions": {"someone/tiny": "1"}})


def unpack(tmp_path, parts):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w", zipfile.ZIP_DEFLATED) as pack:
        for name, content in parts.items():
            pack.writestr(name, content)
    ModelStore(cache=tmp_path / "cache").unpack(Pack(tmp_path / "pack.zip", [TINY]))


def written(tmp_path):
    return sorted({path.name for path in tmp_path.rglob("*") if path.is_file()} - {"lock"})


def test_a_pack_brings_a_model_to_a_machine_with_no_network(run, tmp_path):
    assert run("models", "pack", "models.zip", "embedder").returncode == 0
    offline = {
        "EVENHAND_CACHE": str(tmp_path / "cache"),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
    }
    assert "The embedder is ready" in run("models", "unpack", "models.zip", env=offline).stderr


def test_only_the_pinned_files_are_taken_from_a_pack(tmp_path):
    unpack(tmp_path, {"evenhand-pack.json": LABEL, "tiny/w": CONTENT, "../stray": "x"})
    assert written(tmp_path) == ["pack.zip", "w"]
    assert (tmp_path / "cache/downloads/tiny/w").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"evenhand-pack.json": LABEL, "tiny/w": CONTENT[::-1]}, "tiny/w is damaged"),
        ({"evenhand-pack.json": LABEL, "tiny/w": CONTENT * 1000}, "tiny/w is damaged"),
        ({"evenhand-pack.json": LABEL}, "tiny/w is damaged"),
        ({"evenhand-pack.json": LABEL.replace('"1"', '"2"')}, "holds no model"),
        ({"evenhand-pack.json": LABEL.replace(": 1", ": 2")}, "holds no model"),
        ({"evenhand-pack.json": "[" * 10_000}, "not a whole pack"),
        ({"evenhand-pack.json": "[]"}, "not a whole pack"),
        ({"tiny/w": CONTENT}, "not a whole pack"),
    ],
)
def test_a_bad_pack_is_refused_and_leaves_nothing(tmp_path, parts, message):
    with pytest.raises(InputError, match=message):
        unpack(tmp_path, parts)
    assert written(tmp_path) == ["pack.zip"]


def test_a_cut_off_or_absent_pack_is_named(tmp_path):
    (tmp_path / "w").write_bytes(CONTENT)
    write_pack(path := tmp_path / "pack.zip", {TINY: tmp_path})
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="not a whole pack"):
        Pack(path, [TINY])
    with pytest.raises(InputError, match="absent: cannot be read"):
        Pack(tmp_path / "absent", [TINY])
    with pytest.raises(OutputError, match="cannot be written"):
        write_pack(tmp_path / "absent" / "pack.zip", {TINY: tmp_path})
