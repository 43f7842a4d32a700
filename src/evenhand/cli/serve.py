"""`evenhand serve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.output import tell
from evenhand.workbench.limits import REQUESTS_A_MINUTE

if TYPE_CHECKING:
    from evenhand.workbench.workspace import Workspace

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="FOLDER",
        envvar="EVENHAND_WORKSPACE",
        help="The folder that holds the data. By default, one in your user data folder.",
    ),
]


def use_workspace(folder: Path | None, *, create: bool = False) -> "Workspace":
    """A command calls this before it imports any module that has Django models."""
    from evenhand.workbench.startup import start

    return start(folder, create=create)


def serve(
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs accounts."),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one.")
    ] = 8000,
    workspace: WorkspaceOption = None,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address of an HTTPS proxy or tunnel in front."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let this plug-in call the API. Repeatable."),
    ] = None,
    rate_limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="Requests a minute an account; 0 for no limit.")
    ] = REQUESTS_A_MINUTE,
    config: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The house style. By default, the nearest evenhand.toml."
        ),
    ] = None,
    no_preload: Annotated[
        bool, typer.Option("--no-preload", help="Load the models at the first check, not at start.")
    ] = False,
) -> None:
    """Start the workbench and its API.

    Example: evenhand serve --port 8000 --workspace newsroom
    """
    from evenhand.settings.config import find_config, load_style
    from evenhand.workbench.exposure import exposure_from
    from evenhand.workbench.startup import start

    exposure = exposure_from(host, public_url, allow_origin or (), rate_limit)
    house_style = config or find_config(Path.cwd())
    load_style(house_style)
    opened = start(workspace, exposure=exposure, house_style=house_style)

    # Its models can be imported only now.
    from evenhand.workbench.server import run

    def announce(address: str) -> None:
        tell(f"Workspace: {opened.folder}")
        if exposure.public_url:
            tell(f"Point the proxy for {exposure.public_url} at the address below.")
        elif not exposure.private:
            tell("warning: passwords and texts travel unencrypted. See --public-url.")
        print(f"Evenhand is at {address}", flush=True)

    run(port, preload=not no_preload, on_ready=announce)
