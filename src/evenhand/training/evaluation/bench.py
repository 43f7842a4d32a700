"""What every evaluation is given."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evenhand.arguments.analysis import ArgumentAnalysis
from evenhand.checker.arguments import load_arguments
from evenhand.checker.checker import Checker
from evenhand.checker.models import LoadedModels
from evenhand.checker.report import Report
from evenhand.inference.store import ModelStore
from evenhand.settings.endpoint import Endpoint
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document
from evenhand.training.public_data import PublicData

_BY_SENTENCE = frozenset({"wording", "stereotypes"})


@dataclass(frozen=True)
class Bench:
    data: PublicData
    store: ModelStore
    # For slant's comparisons: another set of indicators, and a chat model.
    indicators: Path | None = None
    endpoint: Endpoint | None = None

    @cached_property
    def models(self) -> LoadedModels:
        return LoadedModels(self.store)

    @cached_property
    def arguments(self) -> ArgumentAnalysis:
        return load_arguments(self.store)

    def check(self, texts: Iterable[str]) -> list[Report]:
        checker = Checker(self.models, CheckOptions(analyses=_BY_SENTENCE, suggestions=False))
        return list(checker.check_all(map(Document, texts)))
