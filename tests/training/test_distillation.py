"""The distiller sees what the runtime sees, and holds out what is tested on."""

import gzip
import json

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from evenhand.inference.backbones import MINILM, TOKENIZER_FILE  # noqa: E402
from evenhand.inference.pieces import PieceCutter  # noqa: E402
from evenhand.training.distillation import texts  # noqa: E402
from evenhand.training.distillation.corpus import Corpus, PieceTable  # noqa: E402
from evenhand.training.distillation.teacher import Teacher  # noqa: E402
from evenhand.training.distillation.teaching import Course, teach  # noqa: E402
from evenhand.training.public_data import PublicData  # noqa: E402

TEXTS = ["The senator's so-called plan was slammed by furious critics.", "Police arrested a man."]


def test_the_teacher_answers_as_the_shipped_model_does(models, read, tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.training.distillation.corpus._SWAPPED_SENTENCES", 0)
    corpus, tagger = Corpus(TEXTS), models.wording.tagger
    answers = Teacher(models.reader.encoder, corpus, tmp_path, print).answers(torch.arange(2))
    tokenizer, words = models.store.backbone(MINILM) / TOKENIZER_FILE, corpus.rows[:, :11]
    pieces = PieceTable(tokenizer, corpus.words).gather(words)
    scores = answers["word"].sigmoid() * corpus.is_word[words]
    for row, reading in enumerate(map(read, TEXTS)):
        ids, _ = PieceCutter(tokenizer).cut(reading.tokens)
        assert pieces.ids[row, pieces.real[row]].tolist() == ids
        shipped = tagger.word_scores(reading)
        assert np.abs(scores[row, : len(shipped)].numpy() - shipped).max() < 0.01
        assert abs(answers["bias"][row].sigmoid() - tagger.bias(reading)) < 0.01


def test_teaching_moves_the_student_and_goes_on_from_its_checkpoint(models, tmp_path):
    def taught(log):
        given = {"encoder": models.reader.encoder, "backbone": models.store.backbone(MINILM)}
        return teach(TEXTS, course=Course(passes=2), work=tmp_path, log=log, **given)

    student, lines = taught(print), []
    assert all(np.isfinite(tensor).all() for tensor in student.values())
    assert student["word.state.bias"][0] > -5
    assert np.array_equal(taught(lines.append)["word.state.weight"], student["word.state.weight"])
    assert not any(line.startswith("step") for line in lines)


def test_a_test_sentence_is_held_out_even_when_it_is_cut_differently(tmp_path, monkeypatch):
    tested = "The harbour board voted on Monday to dredge the northern channel"
    for name in (*texts._TEST_SETS, "wnc/test", "wnc/dev"):
        (path := tmp_path / f"{name}.jsonl.gz").parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(json.dumps({"text": tested, "biased": "x"}).encode()))
    others = [tested.upper(), f"{tested}, it said.", f"In town, {tested}.", "Kept.", "kept"]
    monkeypatch.setattr(PublicData, "babe", lambda *_: [])
    monkeypatch.setattr(texts, "labelled_news", lambda *_: [])
    monkeypatch.setattr(texts, "_sources", lambda _: [(["Taught."], 9), ([*others, "taught"], 9)])
    assert sorted(texts.student_texts(PublicData(tmp_path))) == ["Taught.", "kept"]
