"""From a study in a real workspace to `--model`, with the real weights."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from itertools import product

import pytest
from typer.testing import CliRunner

import evenhand
from evenhand.arguments.records import PARTS
from evenhand.checker.models import LoadedModels
from evenhand.cli.main import make_app
from evenhand.corpus.job import Job, LoadedJob, Worker
from evenhand.errors import InputError, ModelError, OutputError, SettingsError
from evenhand.files import sha256_of
from evenhand.formats.annotations import exchange
from evenhand.formats.annotations.options import Format
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
)
from evenhand.inference.models import ENCODER
from evenhand.inference.own_model import read_own_model
from evenhand.inference.store import ModelStore
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document
from evenhand.training.study import trainer
from evenhand.training.study.summary import training_text

YES_NO = ("yes", "no")
WORDING = (Question("biased", Kind.CHOICE, YES_NO), Question("words", Kind.SPANS, ("loaded",)))
ARGUMENT = (
    Question("argumentative", Kind.CHOICE, YES_NO),
    Question("components", Kind.SPANS, PARTS),
)
THINGS = ("budget", "bridge", "library", "timetable", "contract", "survey", "clinic", "market")
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
FRESH = "The board reviewed the lease in June."


def mark(text, words, label):
    return MarkedSpan(((text.index(words), text.index(words) + len(words)),), label)


def item(text, answers, **more):
    return Item(text, text, judgements=(Judgement("a", answers), Judgement("b", answers)), **more)


def worded(text, word, **more):
    if word not in text:
        return item(text, {"biased": "no"}, **more)
    return item(text, {"biased": "yes", "words": (mark(text, word, "loaded"),)}, **more)


def house_items():
    """A team for which "reviewed" is loaded, as it is not for the shipped model."""
    verbs = ("reviewed", "discussed", "approved")
    texts = (f"Staff {v} the {t} on {d}." for v, t, d in product(verbs, THINGS, DAYS))
    return tuple(worded(text, "reviewed") for text in texts)


def own_job(folder):
    options = CheckOptions(analyses=frozenset({"wording"}), model=folder)
    return LoadedJob(Job(options), lambda message: None)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The folder and the printed record of a model that the commands made."""
    place = tmp_path_factory.mktemp("study")
    items = (*house_items(), Item("unlabelled", "Nobody has read this one."))
    exchange.write(Dataset(WORDING, items), place / "items.json", Format.LABEL_STUDIO)
    (place / "s.toml").write_text('name = "house"\ntemplate = "wording"\nitems = "items.json"\n')
    env = {**os.environ, "EVENHAND_WORKSPACE": str(place / "workspace"), "DATABASE_URL": ""}
    for line in ("study create s.toml", "train --study house --format json"):
        command = [sys.executable, "-X", "importtime", "-m", "evenhand", *line.split()]
        result = subprocess.run(command, cwd=place, env=env, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr[-2000:]
    assert "evenhand check --model house-model" in result.stderr
    # A user's install has no torch.
    assert " scipy.optimize\n" in result.stderr and " torch\n" not in result.stderr
    return place / "house-model", json.loads(result.stdout)


@pytest.fixture
def copied(trained, tmp_path):
    return shutil.copytree(trained[0], tmp_path / "copy")


def test_a_study_teaches_a_model_that_check_then_uses(trained):
    folder, record = trained
    assert record["verdict"] == "better"
    assert record["items"] == {"train": 72, "dev": 18, "held_out": 30}
    assert record["notes"] == ["Left out: 1 item with no consensus."]
    own, shipped = (evenhand.check(FRESH, only=["wording"], model=m) for m in (folder, None))
    assert [finding.text for finding in own.findings] == ["reviewed"] and not shipped.findings
    assert own.models["encoder"]["study"] == "house" and "study" not in shipped.models["encoder"]
    line = ["check", "--text", FRESH, "--only", "wording", "--format", "jsonl", "--model", folder]
    printed = json.loads(CliRunner().invoke(make_app(), list(map(str, line))).stdout)
    assert printed["findings"] == own.to_dict()["findings"]


def test_the_folder_holds_the_record_and_no_text(trained, models):
    folder, record = trained
    stored = json.loads((folder / "model.json").read_text())
    assert stored.items() >= {**record, "version": 1}.items()
    assert stored["adapter"] == models.weights.adapter_hash
    assert not any(b"timetable" in path.read_bytes() for path in folder.iterdir())


def test_the_model_needs_none_of_the_shipped_encoders_files(copied, tmp_path):
    store = ModelStore(weights=tmp_path / "other", own=read_own_model(copied, "wording"))
    weights = LoadedModels(store).weights
    assert all(weights.head(name).tensors for name in weights.manifest["heads"])
    assert store.folder(ENCODER) == ModelStore().folder(ENCODER)
    assert not store.has_fast


def test_workers_use_the_model_and_resuming_tells_it_from_another_at_its_path(copied):
    loaded = own_job(copied)
    order = pickle.loads(pickle.dumps(loaded.order))
    (report,) = Worker(order).check([Document(FRESH)])
    assert [finding.text for finding in report.findings] == ["reviewed"]

    (copied / "more").write_bytes(b"")
    record = json.loads((copied / "model.json").read_text())
    record["sha256"]["more"] = sha256_of(copied / "more")
    (copied / "model.json").write_text(json.dumps(record))
    assert own_job(copied).key != loaded.key


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", None, "is not a folder that holds model.json"),
        ("model.json", "{", "cannot be read"),
        ("model.json", "[]", "cannot be read"),
        ("model.json", '{"version": 2}', "Upgrade Evenhand"),
        ("word.safetensors", "cut", "has changed since training"),
        ("adapter.safetensors", None, "is missing"),
    ],
)
def test_a_damaged_folder_is_refused(copied, name, content, message):
    (copied / name).unlink()
    if content:
        (copied / name).write_text(content)
    with pytest.raises(ModelError, match=message):
        evenhand.check(FRESH, model=copied)


def test_a_model_is_never_silently_unused(trained):
    with pytest.raises(SettingsError, match="is a model for `evenhand check`"):
        evenhand.counter(FRESH, model=trained[0])
    with pytest.raises(SettingsError, match="--fast and --model"):
        evenhand.check(FRESH, model=trained[0], fast=True)
    with pytest.raises(SettingsError, match="not slant"):
        evenhand.check(FRESH, model=trained[0], only=["slant"])
    with pytest.raises(SettingsError, match="Give a folder"):
        evenhand.check(FRESH, model="")


def test_the_audit_catches_a_model_that_learnt_its_teams_bias(models, tmp_path):
    items = tuple(
        worded(f"{who} discussed the {thing} on {day}.", "She discussed", pair=thing + day, group=g)
        for thing, day in product(THINGS, DAYS)
        for who, g in (("She", "women"), ("He", "men"))
    )
    training = trainer.train_on_study("s", Dataset(WORDING, items), tmp_path / "m", models)
    audit = training.twins[0]
    assert (audit.pairs, audit.new.verdict, audit.changed.shipped.value) == (16, "biased", 0)
    text = " ".join("".join(training_text(training)).split())
    assert "too few items" in text and "changes its answer on 'biased or not' more often" in text
    assert "discussed" not in (tmp_path / "m/model.json").read_text()


def test_an_argument_model_changes_the_analysis_and_leaves_triage_alone(models, tmp_path):
    """This team calls the demand a justification, and its reason the conclusion."""
    items = []
    for thing, day in product(THINGS, DAYS):
        reason, demand = f"They ruined the {thing} on {day}", "we should send them away"
        text = f"{reason}, so {demand}."
        marks = (mark(text, demand, "justification"), mark(text, reason, "conclusion"))
        items.append(item(text, {"argumentative": "yes", "components": marks}))
    items.append(item("the " * 300, {"argumentative": "no"}))
    folder = tmp_path / "m"
    training = trainer.train_on_study("s", Dataset(ARGUMENT, tuple(items)), folder, models)
    assert training.figures[0].difference.low > 0 and "1 item longer" in training.notes[0]

    text = "They ruined the park on Sunday, so we should send them away."
    own, shipped = (evenhand.counter(text, model=model) for model in (folder, None))
    assert "send them away" in own.components.justification[0].text
    assert "ruined" in shipped.components.justification[0].text
    assert own.scores == shipped.scores and '"study": "s"' in json.dumps(own.models)


def test_a_study_that_cannot_teach_is_refused_and_leaves_nothing(models, tmp_path):
    def train(questions, items):
        trainer.train_on_study("s", Dataset(questions, items), tmp_path / "m", models)

    with pytest.raises(InputError, match=r"asks toxicity \(rating\), which no model answers"):
        train((Question("toxicity", Kind.RATING, low=1, high=10),), house_items())
    with pytest.raises(InputError, match="has 19 usable items"):
        train(WORDING, house_items()[:19])
    with pytest.raises(InputError, match="25 items too short"):
        train(WORDING, tuple(worded(f"Item {n}", "x") for n in range(25)))
    assert list(tmp_path.iterdir()) == []


def test_a_folder_is_never_replaced_nor_left_half_written(models, copied, monkeypatch):
    dataset = Dataset(WORDING, house_items()[::6])
    with pytest.raises(OutputError, match="exists already"):
        trainer.train_on_study("s", dataset, copied, models)

    def fail(folder, training):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(trainer, "write_record", fail)
    with pytest.raises(OutputError, match="No space left"):
        trainer.train_on_study("s", dataset, copied.with_name("new"), models)
    assert list(copied.parent.iterdir()) == [copied]
    read_own_model(copied, "wording").verify()


@pytest.mark.parametrize("line", ["train", "train --study s --only heads", "train --format json"])
def test_the_two_kinds_of_training_are_not_mixed(line):
    with pytest.raises(SettingsError, match="--"):
        CliRunner().invoke(make_app(), line.split(), catch_exceptions=False)
