"""Trains an argument model for one language, and writes it in the form that ships."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from evenhand.arguments.analysis import HEAD
from evenhand.arguments.records import Language
from evenhand.arguments.words import words_of
from evenhand.checker.arguments import MODEL_FOR
from evenhand.inference.backbones import TOKENIZER_FILE
from evenhand.inference.message_encoder import FormCutter
from evenhand.inference.store import ModelStore
from evenhand.training.arguments.corpus import training_messages
from evenhand.training.arguments.fitting import DEVICE, Recipe
from evenhand.training.arguments.folds import FOLDS, Fitted, fit_fold, train_on
from evenhand.training.arguments.scoring import MEASURES, score
from evenhand.training.arguments.tuning import HeldOut, choose_decoding, choose_thresholds, decoded
from evenhand.training.export import export_adapter, export_head, measure_encoder
from evenhand.training.public_data import PublicData

_ENGLISH = Recipe(
    1000,
    1e-3,
    first_adapted=3,
    dropout=0.1,
    masking=0.1,
    annotated_per_step=8,
    written_per_step=3,
    triage_per_step=32,
    contrasts_share=10,
    goodwill_share=2,
)
_SPANISH = replace(_ENGLISH, steps=750, triage_per_step=28, contrasts_share=14, goodwill_share=1)
# Settings are chosen after the first stage, on what it held out.
STAGES: dict[Language, tuple[Recipe, ...]] = {
    "en": (_ENGLISH, replace(_ENGLISH, steps=550, rate=6e-4, annotated_per_step=7, seed=8)),
    "es": (_SPANISH, replace(_SPANISH, steps=300, rate=6e-4, annotated_per_step=7, seed=8)),
}
# There is too little Spanish to learn from alone.
_TAUGHT_IN: dict[Language, tuple[Language, ...]] = {"en": ("en",), "es": ("en", "es")}
_SOURCES = ("asohmo train and dev", "implicit-hate", "sbic dev", "model-written examples")
_RANGE_SAMPLE = 64


def ship(
    language: Language, fitted: Fitted, held_out: Sequence[HeldOut], backbone: Path, weights: Path
) -> None:
    """`held_out` holds the folds' scores, from which the settings are chosen."""
    model, cutter = MODEL_FOR[language], FormCutter(backbone / TOKENIZER_FILE)
    annotated = [(message, scores) for message, scores in held_out if message.source == "asohmo"]
    decoding = choose_decoding(annotated)
    pairs = [pair for pair in decoded(annotated, decoding) if pair[0].language == language]
    own = [(message, scores) for message, scores in held_out if message.language == language]
    tensors = measure_encoder(
        backbone,
        fitted.adapter,
        lambda text: cutter.cut([word.form for word in words_of(text)])[0],
        [message.text for message, _ in own[:: max(1, len(own) // _RANGE_SAMPLE)]],
    )
    stages = [asdict(recipe) for recipe in STAGES[language]]
    export_adapter(weights, model, tensors, {"data": _SOURCES, "stages": stages})
    settings = {
        "decoding": asdict(decoding),
        "thresholds": choose_thresholds(own),
        "held_out": {measure: round(score(measure, pairs), 3) for measure in MEASURES},
    }
    export_head(weights / model.name, HEAD, fitted.heads, settings)


def train_arguments(
    language: Language,
    data: PublicData,
    store: ModelStore,
    weights: Path,
    work: Path,
    log: Callable[[str], None],
) -> None:
    backbone = store.backbone(MODEL_FOR[language].backbone)
    messages = training_messages(data, _TAUGHT_IN[language])

    first, *later = STAGES[language]
    # Each further fold costs another hour on a CPU.
    folds = [
        fit_fold(backbone, messages, first, fold, work / f"tagger-{language}-fold{fold}.pt", log)
        for fold in range(FOLDS if DEVICE == "cuda" else 1)
    ]
    fitted = folds[0]
    for stage, recipe in enumerate(later, 2):
        checkpoint = work / f"tagger-{language}-stage{stage}.pt"
        fitted = train_on(backbone, messages, recipe, fitted, checkpoint, log)
    ship(language, fitted, [each for fold in folds for each in fold.scores()], backbone, weights)
