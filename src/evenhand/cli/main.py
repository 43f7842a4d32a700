"""The `evenhand` command. Command modules import the library late, so that help is instant."""

import gc
import sys
from typing import Annotated

import typer

from evenhand import __version__
from evenhand.cli import (
    accounts,
    agree,
    audit,
    check,
    consensus,
    indicators,
    models,
    power,
    serve,
    training,
    twins,
)
from evenhand.cli.output import Status, tell
from evenhand.errors import EvenhandError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(check.check)
app.command()(twins.twins)
app.command()(agree.agree)
app.command()(consensus.consensus)
app.command()(audit.audit)
app.command()(power.power)
app.command()(serve.serve)
app.command()(training.train)
app.command()(training.evaluate)
app.add_typer(accounts.app, name="accounts")
app.add_typer(indicators.app, name="indicators")
app.add_typer(models.app, name="models")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"evenhand {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find, explain and measure bias in text, on your own machine."""


def main() -> None:
    # Loading makes many small objects and no garbage, and the default pace spends a tenth of it.
    gc.set_threshold(200_000)
    try:
        app(prog_name="evenhand")
    except EvenhandError as error:
        tell(f"error: {error}")
        sys.exit(Status.BAD_INPUT)
