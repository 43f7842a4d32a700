"""The small model in the package, and falling back on it."""

import json
import shutil

import pytest

import evenhand
from evenhand.checker.fallback import FELL_BACK
from evenhand.errors import ModelError
from evenhand.inference.fast import FAST, fast_weights
from evenhand.inference.models import ENCODER
from evenhand.inference.shipped import default_weights
from evenhand.inference.store import ModelStore

LOADED = "Critics slammed the minister's disastrous plan."
PLAIN = "The council will meet on Tuesday at the town hall."


@pytest.fixture
def cut_off(run, tmp_path):
    """The command on a machine with no network and no cache."""
    homes = {name: str(tmp_path / name) for name in ("EVENHAND_CACHE", "HF_HOME", "HF_HUB_CACHE")}
    return lambda *arguments: run(*arguments, env={**homes, "HF_HUB_OFFLINE": "1"})


def test_it_finds_loaded_words_and_leaves_plain_ones():
    report = evenhand.check(f"{LOADED} {PLAIN}", fast=True)
    assert [finding.text for finding in report.findings] == ["slammed", "disastrous"]
    assert report.findings[0].suggestions[0] == "criticized"
    assert report.sentences[0].bias > 0.5 > report.sentences[1].bias
    assert (report.stereotypes, report.slant) == (None, None)
    assert FAST in report.models and ENCODER.name not in report.models


def test_it_runs_the_other_analyses_when_they_are_named():
    text = "Women are naturally too emotional to lead."
    report = evenhand.check(text, fast=True, only=["stereotypes"])
    assert report.stereotypes[0].group == "women"


def test_it_was_taught_by_the_encoder_that_ships(models):
    assert models.fast.weights.manifest["teacher"] == models.weights.adapter_hash


def test_it_needs_no_download_and_writes_no_cache(cut_off, tmp_path):
    result = cut_off("check", "--fast", "--text", LOADED)
    assert (result.returncode, result.stderr) == (0, "")
    assert "[slammed]" in result.stdout
    assert not list(tmp_path.iterdir())


def test_with_no_network_check_uses_it_and_says_once_what_was_left_out(cut_off, tmp_path):
    (tmp_path / "a.txt").write_text(f"{LOADED}\n{PLAIN}\n")
    result = cut_off("check", "a.txt", "--lines", "--format", "jsonl")
    assert result.returncode == 0
    assert result.stderr.count(FELL_BACK) == 1 and "stereotypes, slant" in result.stderr
    assert "Downloading" not in result.stderr
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert [bool(report["findings"]) for report in reports] == [True, False]
    for report in reports:
        assert report["warnings"][0].startswith(FELL_BACK) and report["stereotypes"] is None


@pytest.mark.parametrize("asked", [("--only", "stereotypes"), ("--fail-on", "stereotypes")])
def test_it_does_not_pass_a_check_that_it_could_not_make(cut_off, asked):
    result = cut_off("check", "--text", PLAIN, *asked)
    assert result.returncode == 2 and "error:" in result.stderr


@pytest.mark.parametrize("name", ["graph.onnx", "tokenizer.json"])
def test_a_damaged_file_is_named(tmp_path, name):
    shutil.copytree(fast_weights(default_weights()).folder, tmp_path / FAST)
    with (tmp_path / FAST / name).open("ab") as file:
        file.write(b" ")
    with pytest.raises(ModelError, match=name):
        ModelStore(weights=tmp_path).fast()
