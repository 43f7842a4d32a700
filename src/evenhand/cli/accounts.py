"""`evenhand accounts`. Each command opens the workspace before it imports what has models."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.output import FormatOption, OutputOption, TextOrJson, open_output, tell
from evenhand.cli.serve import WorkspaceOption, use_workspace
from evenhand.errors import InputError

if TYPE_CHECKING:
    from evenhand.workbench.accounts.models import User

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Manage the workbench's accounts and tokens."
)

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="The account's name.")]


def _account(name: str, workspace: Path | None) -> "User":
    use_workspace(workspace)
    from evenhand.workbench.accounts.people import find_account

    return find_account(name)


def _ask_password() -> str:
    """Never an argument, which other users of the machine could read."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


@app.command()
def add(name: NameArgument, workspace: WorkspaceOption = None) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    use_workspace(workspace, create=True)
    from evenhand.workbench.accounts.people import create_account, has_accounts

    first = not has_accounts()
    user = create_account(name, _ask_password())
    tell(f"Made the account {user.username}.")
    if first:
        tell("It owns the work done here so far, and from now on everyone must log in.")


@app.command()
def password(name: NameArgument, workspace: WorkspaceOption = None) -> None:
    """Set a new password, end the account's logins, and enable it if it was disabled."""
    user = _account(name, workspace)
    from evenhand.workbench.accounts.people import set_password

    set_password(user, _ask_password())
    user.is_active = True
    user.save()
    tell(f"Changed the password of {user.username}.")


@app.command()
def disable(name: NameArgument, workspace: WorkspaceOption = None) -> None:
    """End an account's logins and revoke its tokens. Its work is kept."""
    user = _account(name, workspace)
    user.is_active = False
    user.save()
    user.tokens.all().delete()
    tell(f"Disabled {user.username}. A new password enables the account again.")


@app.command()
def token(
    name: NameArgument,
    label: Annotated[str, typer.Option(metavar="TEXT", help="What will use it.")] = "command line",
    workspace: WorkspaceOption = None,
) -> None:
    """Make an API token and print it. It cannot be shown again."""
    user = _account(name, workspace)
    from evenhand.workbench.accounts.tokens import create_token

    with open_output(None) as stream:
        print(create_token(user, label), file=stream)


@app.command()
def revoke(
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="As `list` shows it.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Revoke an API token, at once."""
    use_workspace(workspace)
    from evenhand.workbench.accounts.models import Token

    if not Token.objects.filter(pk=number).delete()[0]:
        raise InputError(f"there is no token {number}. `evenhand accounts list` shows them.")
    tell(f"Revoked token {number}.")


@app.command("list")
def list_accounts(
    workspace: WorkspaceOption = None,
    format: FormatOption = TextOrJson.TEXT,
    output: OutputOption = None,
) -> None:
    """List the accounts and their tokens."""
    use_workspace(workspace)
    from evenhand.workbench.accounts.listing import accounts_json, accounts_text

    with open_output(output) as stream:
        stream.writelines(accounts_json() if format is TextOrJson.JSON else accounts_text())
