"""Writes docs/commands.md from the real commands, so that it says what `--help` says."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import get_args, get_type_hints

import typer

from evenhand.cli.main import make_app

# An option of so many commands is described once.
SHARED_FROM = 3
COMPLETION = {"install_completion", "show_completion"}

OPENING = """\
# Commands

<!-- Written by `python tests/refresh.py` from the commands' help. Edit that, not this. -->

Data goes to standard output, and progress, warnings and errors to standard error. `-` is standard
input. A LIST has commas between its names. `evenhand --version` prints the version, and
`evenhand --install-completion` sets up your shell's completion.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | Findings, under `--fail-on`. 2 and 3 outrank it. |
| 2 | Bad usage or unreadable input |
| 3 | Done, but some rows were rejected |
| 130, 143, 141 | Stopped by Ctrl-C, by SIGTERM, or because the reader closed the pipe |

Environment variables are described with [models](models.md), the [chat endpoint](chat.md),
[collecting](collect.md#sources) and [deployment](deployment.md#storage).
"""


@dataclass(frozen=True)
class Parameter:
    """An option, or with no `flags` an argument."""

    flags: tuple[str, ...]
    value: str
    choices: tuple[str, ...]
    default: str | None
    required: bool
    repeats: bool
    variable: str | None
    help: str


@cache
def root():
    return typer.main.get_command(make_app())


def commands(command=None, words=()):
    """Every command and group, with the words that name it."""
    command = command or root()
    yield words, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*words, name))


def _choices(hint):
    if isinstance(hint, type) and issubclass(hint, Enum):
        return tuple(str(member.value) for member in hint)
    return tuple(choice for inner in get_args(hint) for choice in _choices(inner))


def parameters(command):
    """Read from our own annotations where possible, since Typer's objects change with releases."""
    hints = get_type_hints(command.callback) if command.callback else {}
    for one in command.params:
        if one.name in COMPLETION:
            continue
        is_option = one.param_type_name == "option"
        is_switch = is_option and one.is_flag
        choices = _choices(hints[one.name])
        default = getattr(one.default, "value", one.default)
        yield Parameter(
            flags=(*one.opts, *one.secondary_opts) if is_option else (),
            value="" if is_switch else one.metavar or "|".join(choices) or one.name.upper(),
            choices=choices,
            default=None if is_switch or default is None else str(default),
            required=one.required,
            repeats=one.multiple or one.nargs == -1,
            variable=one.envvar,
            help=one.help or "",
        )


def _table(listed):
    rows = ["| Parameter | Meaning |", "|---|---|"]
    for one in listed:
        name = f"{', '.join(one.flags)} {one.value}".strip()
        notes = [
            one.help,
            "Required." if one.required and one.flags else "",
            f"Default: `{one.default}`." if one.default is not None else "",
            f"Also `{one.variable}`." if one.variable else "",
        ]
        cells = (f"`{name}`", " ".join(filter(None, notes)))
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(rows)


def _section(words, command, shared):
    listed = list(parameters(command))
    yield f"{'#' * (len(words) + 1)} evenhand {' '.join(words)}"
    for paragraph in command.help.split("\n\n"):
        prose, _, example = " ".join(paragraph.split()).partition("Example: ")
        yield f"Example: `{example}`" if example else prose
    if own := [one for one in listed if one not in shared]:
        yield _table(own)
    if common := [f"`{one.flags[0]}`" for one in listed if one in shared]:
        yield f"[Shared options](#shared-options): {', '.join(common)}."


def reference():
    named = [(words, command) for words, command in commands() if words]
    uses = Counter(one for _, command in named for one in parameters(command))
    # A command's views differ, so they are always shown with it.
    shared = [
        one
        for one, count in uses.items()
        if count >= SHARED_FROM and one.flags and one.flags[0] != "--format"
    ]
    contents = " · ".join(f"[{name}](#evenhand-{name})" for name in root().commands)
    parts = [OPENING.rstrip(), contents]
    for words, command in named:
        parts += _section(words, command, shared)
    return "\n\n".join([*parts, "## Shared options", _table(shared)]) + "\n"
