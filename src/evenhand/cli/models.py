"""`evenhand models`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.output import FormatOption, OutputOption, Status, TextOrJson, open_output, tell

if TYPE_CHECKING:
    from evenhand.inference.models import Model

app = typer.Typer(rich_markup_mode=None)


_ROW = (
    "{name} ({state}): {purpose}\n"
    "    {backbone}, a download of {download_mb} MB; {cached_mb} MB in the cache"
)
_FAST = "The small model of `check --fast` is in the package, and is always ready."

Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="As `list` shows.")]


def _named(names: list[str] | None) -> list["Model"]:
    from evenhand.inference.models import MODELS
    from evenhand.settings.config import choose

    return [MODELS[choose(name, MODELS, "model")] for name in names or MODELS]


def _show(models: list["Model"], view: TextOrJson, output: Path | None) -> list[str]:
    """Prints the models, and gives their states."""
    from evenhand.inference.store import ModelStore

    store = ModelStore()
    states = [store.state(model) for model in models]
    rows = [
        {
            "name": model.name,
            "state": state,
            "backbone": model.backbone.repository,
            "revision": model.backbone.revision,
            "download_mb": round(model.backbone.size / 1e6),
            "cached_mb": round(store.size(model) / 1e6),
            "purpose": model.purpose,
        }
        for model, state in zip(models, states, strict=True)
    ]
    with open_output(output) as stream:
        if view is TextOrJson.JSON:
            print(json.dumps({"cache": str(store.cache), "models": rows}, indent=2), file=stream)
        else:
            for row in rows:
                print(_ROW.format(**row), file=stream)
            print(_FAST, file=stream)
            print(f"Cache: {store.cache}", file=stream)
    return list(states)


@app.callback(invoke_without_command=True)
def _models(
    context: typer.Context, format: FormatOption = TextOrJson.TEXT, output: OutputOption = None
) -> None:
    """List, fetch, verify, pack and remove models."""
    if context.invoked_subcommand is None:
        list_models(format, output)


@app.command("list")
def list_models(format: FormatOption = TextOrJson.TEXT, output: OutputOption = None) -> None:
    """Show each model, its size and whether it is ready."""
    _show(_named(None), format, output)


@app.command()
def fetch(
    names: Names = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER", help="Take backbones from here, not the network."),
    ] = None,
) -> None:
    """Download and prepare models. By default, those that `check` always needs."""
    from evenhand.inference.store import ModelStore

    store = ModelStore(source=source, notify=tell)
    for model in _named(names):
        if names or model.by_default:
            tell(f"The {model.name} is ready ({store.fetch(model).precision}).")


@app.command()
def pack(
    file: Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False, help="The new pack.")],
    names: Names = None,
) -> None:
    """Put models in one file, for a machine with no network. By default, those of `fetch`.

    Example: evenhand models pack models.zip encoder embedder generator
    """
    from evenhand.errors import SettingsError
    from evenhand.inference.models import MODELS
    from evenhand.inference.packs import write_pack
    from evenhand.inference.store import ModelStore

    if str(file) in MODELS:
        raise SettingsError(f"'{file}' is a model. Name the file first: models pack FILE {file}")
    store = ModelStore(notify=tell)
    backbones = dict.fromkeys(m.backbone for m in _named(names) if names or m.by_default)
    write_pack(file, {backbone: store.backbone(backbone) for backbone in backbones})
    size = file.stat().st_size / 1e6
    tell(f"Wrote {file} ({size:.0f} MB). On the other machine: evenhand models unpack {file.name}")


@app.command()
def unpack(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="As `pack` wrote it.")],
) -> None:
    """Take models from a pack. They then work with no network."""
    from evenhand.inference.packs import Pack
    from evenhand.inference.store import ModelStore

    store, models = ModelStore(notify=tell), _named(None)
    found = Pack(file, dict.fromkeys(model.backbone for model in models))
    store.unpack(found)
    for model in models:
        if model.backbone in found.backbones and model.by_default:
            tell(f"The {model.name} is ready ({store.fetch(model).precision}).")
        elif model.backbone in found.backbones:
            tell(f"The {model.name} is unpacked, and will be prepared when it is first used.")


@app.command()
def verify(
    names: Names = None, format: FormatOption = TextOrJson.TEXT, output: OutputOption = None
) -> None:
    """Check the cached files. Exits with 2 if one is damaged, or a needed one is absent."""
    models = _named(names)
    unsound = [
        model.name
        for model, state in zip(models, _show(models, format, output), strict=True)
        if state == "damaged" or (state == "absent" and (names or model.by_default))
    ]
    if unsound:
        tell(f"error: not ready. Run `evenhand models fetch {' '.join(unsound)}`.")
        raise typer.Exit(Status.BAD_INPUT)


@app.command()
def remove(names: Names = None) -> None:
    """Delete models and their downloads from the cache. By default, all."""
    from evenhand.inference.store import ModelStore

    store = ModelStore(notify=tell)
    for model in _named(names):
        tell(f"Removed the {model.name} ({store.remove(model) / 1e6:.0f} MB).")
