"""Keeps a spreadsheet from running a text as a formula, in a way that can be undone."""

import re

# A text that looks guarded already is guarded again, so that no two texts give the same cell.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[=+@-])")


def for_spreadsheet(cell: object) -> object:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
