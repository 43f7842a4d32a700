"""What a check is asked to do."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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
    return CheckOptions(
        style, analyses, suggestions, all_stereotypes, generate, endpoint, slant, fast
    )
