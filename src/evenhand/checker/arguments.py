"""Loads the models that take messages apart."""

from evenhand.arguments.analysis import ArgumentAnalysis
from evenhand.arguments.records import Language
from evenhand.inference.message_encoder import MessageEncoder
from evenhand.inference.models import ARGUMENTS, SPANISH, Model
from evenhand.inference.store import ModelStore

MODEL_FOR: dict[Language, Model] = {"en": ARGUMENTS, "es": SPANISH}


def load_arguments(store: ModelStore) -> ArgumentAnalysis:
    """A language's model is fetched when its first message comes."""
    return ArgumentAnalysis(lambda language: MessageEncoder(store.fetch(MODEL_FOR[language])))
