"""Keeps users' text as text in terminals and spreadsheets."""

import re

# Control codes, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("[\t\n\x0b\x0c\r\u2028\u2029]+")


def for_terminal(text: str) -> str:
    """One line that cannot move the cursor or change the colours."""
    return _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def for_spreadsheet(cell: object) -> object:
    """A cell that a spreadsheet will not run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
