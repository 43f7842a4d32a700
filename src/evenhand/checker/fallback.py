"""Falls back to the small model in the package when the large ones cannot be downloaded."""

from dataclasses import replace

from evenhand.checker.models import LoadedModels
from evenhand.inference.download import DownloadError
from evenhand.settings.options import ANALYSES, FAST_ANALYSES, CheckOptions

# How the warning starts. It stands in every report, and a command need print it only once.
FELL_BACK = "The full models could not be downloaded, so the small --fast model was used."


def available(models: LoadedModels, options: CheckOptions) -> tuple[CheckOptions, tuple[str, ...]]:
    """The options that can be run, and a warning if they are not those that were asked for."""
    if "wording" not in options.analyses or (options.fast and options.analyses == FAST_ANALYSES):
        return options, ()
    try:
        _ = models.fast.embedder if options.fast else models.wording
    except DownloadError as error:
        if not models.store.has_fast:
            raise
        warning = FELL_BACK
        if left_out := [name for name in ANALYSES if name in options.analyses - FAST_ANALYSES]:
            warning += f" It checks wording only, and left out: {', '.join(left_out)}."
        models.store.notify(f"warning: {warning}\n{error}")
        return replace(options, fast=True, analyses=FAST_ANALYSES), (warning,)
    return options, ()
