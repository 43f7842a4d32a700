"""The distiller sees what the runtime sees, and holds out what is tested on."""

import gzip
import json

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from evenhand.inference.backbones import MINILM, ROBERTA, WEIGHTS_FILE  # noqa: E402
from evenhand.training.distillation import texts  # noqa: E402
from evenhand.training.distillation.corpus import Corpus, PieceTable  # noqa: E402
from evenhand.training.distillation.networks import Expert, load_teacher  # noqa: E402
from evenhand.training.distillation.teaching import Course, teach  # noqa: E402
from evenhand.training.public_data import PublicData  # noqa: E402

CPU = torch.device("cpu")
TEXTS = ["The senator's so-called plan was slammed by furious critics.", "Police arrested a man."]


def test_the_teacher_in_pytorch_answers_as_the_shipped_model_does(models, read):
    backbone, corpus = models.store.backbone(ROBERTA), Corpus(TEXTS, CPU)
    teacher = load_teacher(backbone / WEIGHTS_FILE, models.weights, CPU)
    words = corpus.rows[:, :12].long()
    pieces = PieceTable(backbone / "tokenizer.json", corpus.words, CPU).gather(words)
    answers = teacher.answers(pieces, words > 0)
    expert = Expert(teacher, corpus).logits(words, answers["pos"].argmax(-1))
    scores = (answers["word"] + expert).sigmoid() * corpus.is_word[words]
    for row, reading in enumerate(map(read, TEXTS)):
        ids, _ = models.reader.encoder.cutter.cut(reading.tokens)
        assert pieces.ids[row, pieces.real[row]].tolist() == ids
        shipped = models.wording.tagger.word_scores(reading)
        assert np.abs(scores[row, : len(shipped)].numpy() - shipped).mean() < 0.04
        assert abs(answers["bias"][row].sigmoid() - models.wording.tagger.bias(reading)) < 0.1


def test_teaching_moves_the_student(models):
    student, steps = teach(
        TEXTS,
        teacher_backbone=models.store.backbone(ROBERTA),
        teacher_weights=models.weights,
        student_backbone=models.store.backbone(MINILM),
        course=Course(steps=2),
        log=print,
    )
    assert steps == 2 and all(np.isfinite(tensor).all() for tensor in student.values())
    assert student["word.state.bias"][0] > -5


def test_a_test_sentence_is_held_out_even_when_it_is_cut_differently(tmp_path, monkeypatch):
    tested = "The harbour board voted on Monday to dredge the northern channel"
    for name in (*texts._TEST_SETS, "wnc/test", "wnc/dev"):
        (path := tmp_path / f"{name}.jsonl.gz").parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(json.dumps({"text": tested, "biased": "x"}).encode()))
    others = [tested.upper(), f"{tested}, it said.", f"In town, {tested}.", "Kept.", "kept"]
    monkeypatch.setattr(PublicData, "babe", lambda *_: [])
    monkeypatch.setattr(texts, "labelled_news", lambda *_: [])
    monkeypatch.setattr(texts, "_taught", lambda _: ["Taught."])
    monkeypatch.setattr(texts, "_others", lambda _: others)
    assert texts.student_texts(PublicData(tmp_path)) == ["Taught."] * 3 + ["Kept."]
