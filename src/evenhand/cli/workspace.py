"""`evenhand workspace`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.output import tell
from evenhand.cli.serve import WorkspaceOption, use_workspace

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Back up and restore a workspace."
)

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, a ZIP file.")]


@app.command()
def backup(file: FileArgument, workspace: WorkspaceOption = None) -> None:
    """Write everything in a workspace to one file. The server may keep running.

    Example: evenhand workspace backup monday.zip
    """
    from evenhand.workbench.backup import back_up

    back_up(use_workspace(workspace), file)
    tell(f"Wrote {file}. It holds every text and account, so keep it private.")


@app.command()
def restore(file: FileArgument, workspace: WorkspaceOption = None) -> None:
    """Make a new workspace from a backup, on SQLite or on the database in DATABASE_URL.

    Example: evenhand workspace restore monday.zip --workspace restored
    """
    from evenhand.workbench import backup

    tell(f"Restored {file} to {backup.restore(file, workspace).folder}.")
