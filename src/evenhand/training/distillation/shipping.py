"""Writes the student as it ships: a ready graph, its heads, and thresholds chosen on dev."""

import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save, save_file
from tokenizers import Tokenizer

from evenhand.inference.backbones import MINILM, TOKENIZER_FILE, WEIGHTS_FILE
from evenhand.inference.checksums import crc32_of
from evenhand.inference.embedder import Embedder
from evenhand.inference.encoder import MOST_PIECES, Encoder
from evenhand.inference.encoder_graph import encoder_graph
from evenhand.inference.fast import FAST, FAST_PRECISION, FastWeights
from evenhand.inference.models import EMBEDDER, ENCODER, GRAPH_FILE
from evenhand.inference.pieces import PieceCutter
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import MANIFEST_FILE, MANIFEST_VERSION, Head
from evenhand.inference.store import BuiltModel, ModelStore
from evenhand.inference.workers import map_in_order
from evenhand.language.reading import Reader, Reading
from evenhand.text.span import span_of
from evenhand.text.tokens import tokenize
from evenhand.training.distillation.networks import HEADS, LABELS, STUDENT_SYNTAX_LAYER
from evenhand.training.distillation.teaching import Course, teach
from evenhand.training.distillation.texts import SOURCES, student_texts
from evenhand.training.example import Example
from evenhand.training.export import measure_encoder
from evenhand.training.own_data import labelled_news, written_wording
from evenhand.training.public_data import PublicData
from evenhand.training.thresholds import gate_dev, gate_settings, injustice_thresholds
from evenhand.training.word_head import FALSE_ALARMS
from evenhand.wording.lexicon import Lexicon
from evenhand.wording.tagger import Tagger


def _write_network(folder: Path, student: Mapping[str, Floats], backbone: Path) -> None:
    tokenizer = Tokenizer.from_file(str(backbone / TOKENIZER_FILE))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    cutter, places = PieceCutter(folder / TOKENIZER_FILE), "embeddings.position_embeddings.weight"
    sample = [example.text for example in written_wording("train")[::16]]
    with tempfile.TemporaryDirectory() as scratch:
        weights = Path(scratch, WEIGHTS_FILE)
        save_file({**student, places: student[places][:MOST_PIECES]}, weights)
        measured = measure_encoder(weights.parent, {}, lambda t: cutter.cut(tokenize(t))[0], sample)
        ranges = {name: tensor.astype(np.float32) for name, tensor in measured.items()}
        graph = encoder_graph(weights, ranges, FAST_PRECISION, middle=STUDENT_SYNTAX_LAYER)
    (folder / GRAPH_FILE).write_bytes(graph)


def _word_thresholds(tagger: Tagger, plain: Sequence[Reading]) -> dict[str, float]:
    tops = [max(tagger.word_scores(reading)) for reading in plain]
    return {
        name: round(float(np.quantile(tops, 1 - share)), 3) for name, share in FALSE_ALARMS.items()
    }


def _choose_settings(folder: Path, data: PublicData, embedder: Embedder) -> dict[str, Any]:
    """By the same rules as the large model's, on the same dev sentences."""
    weights = FastWeights(folder)
    reader = Reader(Encoder(BuiltModel(folder, FAST_PRECISION, weights)))
    tagger = Tagger(weights, Lexicon())

    def read(examples: Sequence[Example]) -> list[Reading]:
        return list(map_in_order(reader.read, (span_of(e.text, 0, len(e.text)) for e in examples)))

    news, written = labelled_news(data, "dev"), written_wording("dev")
    readings = read(news + written)
    pairs = list(zip(news, readings, strict=False))
    kinds = injustice_thresholds(weights.head("kind"), tagger, news + written, readings)
    gate = gate_settings(
        Head(weights.head("gate").tensors, {}),
        read([example for example, _ in gate_dev()]),
        [reading for example, reading in pairs if not example.labels["stereotype"]],
        embedder,
    )
    return {
        "word": {"thresholds": _word_thresholds(tagger, [r for e, r in pairs if not e.marks])},
        "kind": {"thresholds": kinds},
        "gate": gate,
    }


def ship(
    student: Mapping[str, Floats],
    facts: Mapping[str, Any],
    data: PublicData,
    store: ModelStore,
    weights: Path,
) -> None:
    """Replaces the folder `fast` among the weights, once the new one is whole."""
    teacher, folder = store.weights(ENCODER), weights / f"{FAST}.incoming"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    _write_network(folder, student, store.backbone(MINILM))
    checksums = {name: crc32_of(folder / name) for name in (GRAPH_FILE, TOKENIZER_FILE)}
    heads: dict[str, dict[str, Any]] = {head: {"adapter": checksums[GRAPH_FILE]} for head in HEADS}
    heads["syntax"] |= {name: teacher.head("syntax").settings[name] for name in LABELS}
    manifest = {
        "version": MANIFEST_VERSION,
        "backbone": MINILM.repository,
        "revision": MINILM.revision,
        "teacher": teacher.adapter_hash,
        "data": SOURCES,
        **facts,
        "crc32": checksums,
        "heads": heads,
    }
    for head in HEADS:
        own = {k.partition(".")[2]: t for k, t in student.items() if k.startswith(f"{head}.")}
        # `save_file` would make a file that only its owner can read.
        content = save({name: tensor.astype(np.float16) for name, tensor in own.items()})
        (folder / f"{head}.safetensors").write_bytes(content)
    (folder / MANIFEST_FILE).write_text(json.dumps(manifest), encoding="utf-8")
    for head, settings in _choose_settings(folder, data, Embedder(store.fetch(EMBEDDER))).items():
        heads[head] |= settings
    (folder / MANIFEST_FILE).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    shutil.rmtree(weights / FAST, ignore_errors=True)
    folder.rename(weights / FAST)


def distil(data: PublicData, store: ModelStore, weights: Path, work: Path) -> None:
    texts, course = student_texts(data), Course()
    student = teach(
        texts,
        encoder=Encoder(store.fetch(ENCODER)),
        backbone=store.backbone(MINILM),
        course=course,
        work=work,
        log=store.notify,
    )
    ship(student, {"sentences": len(texts), **asdict(course)}, data, store, weights)
