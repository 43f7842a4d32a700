"""What a check is asked to do."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from evenhand.errors import SettingsError
from evenhand.settings.config import choose, load_style
from evenhand.settings.endpoint import Endpoint
from evenhand.settings.slant import SlantOptions
from evenhand.settings.style import SENSITIVITIES, HouseStyle

ANALYSES = ("wording", "stereotypes", "slant")
# What the small model does with no download. The others need the embedder.
FAST_ANALYSES = frozenset({"wording"})
NEEDS_SLANT = "Descriptors and indicators belong to slant. Add slant to --only."


@dataclass(frozen=True)
class CheckOptions:
    style: HouseStyle = field(default_factory=HouseStyle)
    analyses: frozenset[str] = frozenset(ANALYSES)
    suggestions: bool = True
    all_stereotypes: bool = False
    generate: bool = False
    endpoint: Endpoint | None = None
    slant: SlantOptions = field(default_factory=SlantOptions)
    fast: bool = False
    # The folder of a model fitted to a study. Whoever loads the models reads it.
    model: Path | None = None


def model_folder(given: str | PathLike[str]) -> Path:
    """In full, since a worker may start in another folder."""
    if not isinstance(given, str | PathLike) or not str(given):
        raise SettingsError(f"model: is {given!r}. Give a folder, or leave it out.")
    return Path(given).absolute()


def choose_several(
    names: str | Iterable[str], choices: Iterable[str], where: str
) -> frozenset[str]:
    """The choices that a list, or a text with commas, names."""
    given = [n for n in (names.split(",") if isinstance(names, str) else names) if str(n).strip()]
    if not given:
        raise SettingsError(f"{where}: is empty. Name some of: {', '.join(choices)}.")
    return frozenset(choose(name, list(choices), where) for name in given)


def check_options(
    *,
    config: Path | None,
    only: str | Iterable[str] | None,
    sensitivity: str | None,
    suggestions: bool,
    all_stereotypes: bool,
    generate: bool,
    endpoint: Endpoint | None,
    slant: SlantOptions | None = None,
    fast: bool = False,
    model: str | PathLike[str] | None = None,
) -> CheckOptions:
    """Checks what a user asked for. An argument overrides the settings file."""
    style = load_style(config)
    if sensitivity is not None:
        style = replace(style, sensitivity=choose(sensitivity, SENSITIVITIES, "sensitivity"))
    usual = FAST_ANALYSES if fast else ANALYSES
    analyses = choose_several(usual if only is None else only, ANALYSES, "only")
    if fast and only is None and (generate or all_stereotypes):
        raise SettingsError("--fast checks wording only. Name the other analyses in --only.")
    slant = slant or SlantOptions()
    if slant != SlantOptions() and "slant" not in analyses:
        raise SettingsError(NEEDS_SLANT)
    if model is not None and fast:
        raise SettingsError("--fast and --model each name a model. Leave one out.")
    if model is not None and analyses == {"slant"}:
        raise SettingsError("--model judges wording, not slant. Add wording to --only.")
    folder = None if model is None else model_folder(model)
    return CheckOptions(
        style, analyses, suggestions, all_stereotypes, generate, endpoint, slant, fast, folder
    )
