import gzip
import json
from pathlib import Path

import numpy as np
import pytest
import torch

from evenhand.files import read_tsv
from evenhand.inference.models import ENCODER
from evenhand.inference.shipped import Head
from evenhand.language.syntax import parse
from evenhand.training import adapter
from evenhand.training.evaluation.ablation import top_word_hits
from evenhand.training.evaluation.figures import calibration_error, macro_f1, share
from evenhand.training.example import Example
from evenhand.training.fitting import linear_head
from evenhand.training.own_data import CASES, parse_marked, stereotype_contrasts, written_wording
from evenhand.training.public_data import _TEST_SETS, PublicData
from evenhand.training.states import StateCache
from evenhand.training.syntax_head import fit_syntax
from evenhand.training.treebank import _tree
from evenhand.training.word_head import fit_word_head, prepare


def write_set(folder: Path, name, rows):
    path = folder / f"{name}.jsonl.gz"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("".join(f"{json.dumps(row)}\n" for row in rows).encode()))


def test_inline_marks_become_offsets():
    example = parse_marked("He {slammed|f} the {bold|o?} plan.")
    assert [example.text[m.start : m.end] for m in example.marks] == ["slammed", "bold"]
    assert example.shares()[1] > example.shares()[3] > example.shares()[0] == 0


def test_no_held_out_case_is_trained_on():
    trained = {e.text.lower() for e in written_wording("train") + stereotype_contrasts("train")}
    cases = {row["text"].lower() for path in CASES.glob("*.tsv") for row in read_tsv(path)}
    assert len(cases) > 1000 and not trained & cases


def test_a_public_test_sentence_is_dropped_from_training(tmp_path):
    for name in _TEST_SETS:
        write_set(tmp_path, name, [{"text": "The plan failed."}])
    kept = PublicData(tmp_path).unseen([Example("the plan  failed"), Example("The plan passed.")])
    assert [example.text for example in kept] == ["The plan passed."]


def test_a_stopped_run_goes_on_to_the_same_adapter(models, tmp_path, monkeypatch):
    monkeypatch.setattr(adapter, "CHECKPOINT_STEPS", 1)
    monkeypatch.setattr(adapter, "PIECES_PER_BATCH", 40)
    backbone = models.store.backbone(ENCODER.backbone)
    examples = written_wording("train")[-3:] + stereotype_contrasts("train")[:2]
    stages = [adapter.Stage("short", lambda: [examples], 1e-2, 1e-2)]

    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        adapter.train_adapter(backbone, stages, tmp_path / "stopped.pt", 0, stop)
    resumed = adapter.train_adapter(backbone, stages, tmp_path / "stopped.pt", 0, print)
    whole = adapter.train_adapter(backbone, stages, tmp_path / "whole.pt", 0, print)
    assert whole.encoder.layers[-1].mix.up.abs().sum() > 0
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())


def test_a_word_head_learns_from_cached_states(models, tmp_path):
    examples = [example for example in written_wording("train") if example.marks][:120]
    cache = StateCache(models.reader.encoder, tmp_path)
    readings = cache.readings(examples, models.weights.head("syntax"))
    sentences = prepare(examples, readings, models.wording.lexicon)
    assert np.mean(top_word_hits(fit_word_head(sentences[:80] * 4), sentences[80:])) > 0.7


def test_a_fitted_syntax_head_runs_in_numpy_and_keeps_compounds_whole(models, tmp_path):
    tokens = [
        [0, 4, "well", "ADV", "RB", 3, "advmod"],
        [4, 5, "-", "PUNCT", "HYPH", 3, "punct"],
        [5, 8, "feed", "ADJ", "JJ", 4, "amod"],
        [9, 13, "cat", "NOUN", "NNS", 5, "nsubj"],
        [14, 19, "sleep", "VERB", "VBP", 0, "root"],
    ]
    tree = _tree({"text": "Well-fed cats sleep", "tokens": tokens})
    tree.labels["person"] = ["O", "O", "O"]
    cache = StateCache(models.reader.encoder, tmp_path)
    head = Head(*fit_syntax([tree] * 64, cache))
    parsed = parse(head, tree.example.tokens, cache.of([tree.example])[0].middle)
    assert [(t.pos, t.governor) for t in parsed] == [("ADJ", 1), ("NOUN", 2), ("VERB", -1)]


def test_a_linear_head_is_calibrated_on_dev():
    x = torch.randn(8000, 3, generator=torch.Generator().manual_seed(0))
    chances = (2 * x[:, 0]).sigmoid()
    head = linear_head((x[:4000], chances[:4000].round()), (x[4000:], chances[4000:]), 1)
    assert (head(x)[:, 0].sigmoid() - chances).abs().max() < 0.05


def test_measures_match_worked_values():
    assert macro_f1(np.array([[1, 1], [1, 0], [0, 0], [0, 0]])) == pytest.approx((2 / 3 + 0.8) / 2)
    assert calibration_error(np.array([[1, 0.9], [0, 0.9]])) == pytest.approx(0.4)
    figure = share("half", [0, 1] * 50)
    assert (figure.low, figure.value, figure.high) == pytest.approx((0.4, 0.5, 0.6), abs=0.02)


def test_evaluate_measures_a_data_folder(run, tmp_path):
    text = "the brilliant painter moved to lyon in 1901."
    rows = [
        {"biased": text, "spans": [{"start": s, "end": e, "text": text[s:e]}]}
        for s, e in ((4, 13), (31, 35))
    ]
    write_set(tmp_path, "wnc/test", rows)
    result = run("evaluate", "--data", ".", "--only", "wnc", "--format", "json")
    assert json.loads(result.stdout)["figures"][0]["value"] == 0.5


def test_a_missing_set_is_named(run):
    result = run("evaluate", "--data", ".", "--only", "babe")
    assert result.returncode == 2 and "test.jsonl.gz" in result.stderr
