"""The `evenhand` command. Command modules import the library late, so that help is instant."""

import gc
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from evenhand import __version__
from evenhand.cli.ending import Commands, explained, prepare

# Each command's module, in the order of the help. It holds a function of that name, or an `app`.
COMMANDS = {
    "check": "check",
    "counter": "counter",
    "compare": "compare",
    "collect": "collect",
    "twins": "twins",
    "agree": "agree",
    "consensus": "consensus",
    "audit": "audit",
    "power": "power",
    "convert": "convert",
    "serve": "serve",
    "train": "training",
    "evaluate": "training",
    "study": "study",
    "workspace": "workspace",
    "accounts": "accounts",
    "indicators": "indicators",
    "models": "models",
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"evenhand {__version__}", flush=True)
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find, explain and measure bias in text, on your own machine."""


def make_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        cls=Commands, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(_options)
    for name in names:
        module = import_module(f"evenhand.cli.{COMMANDS[name]}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def main() -> None:
    # Loading makes many small objects and no garbage, and the default pace spends a tenth of it.
    gc.set_threshold(200_000)
    # Typer prepares every option that it is given, through pydantic, at each start.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        with explained():
            prepare()
            make_app(named or COMMANDS)(prog_name="evenhand")
    finally:
        # The process is ending, so the collector's last sweep would be wasted.
        gc.freeze()
