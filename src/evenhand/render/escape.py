"""Keeps users' text as text in terminals and spreadsheets."""

import logging
import re

from evenhand.text.cells import for_spreadsheet as for_spreadsheet

# Control codes, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# These reorder less, and pasted text is full of them, so they go without a trace.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f]")
_BREAKS = re.compile("[\t\n\x0b\x0c\r\u2028\u2029]+")
_ODD_BREAKS = re.compile("[\x0b\x0c\u2028\u2029]|\r(?!\n)")


def for_terminal(text: str) -> str:
    """One line that cannot move the cursor or change the colours."""
    return text if text.isprintable() else lines_for_terminal(_BREAKS.sub(" ", text))


def lines_for_terminal(text: str) -> str:
    """As `for_terminal`, but tabs and the ends of lines stay."""
    return _CONTROLS.sub("\ufffd", _DIRECTION_MARKS.sub("", _ODD_BREAKS.sub(" ", text)))


class SafeFormatter(logging.Formatter):
    """A logged message or traceback may quote a user's text."""

    def format(self, record: logging.LogRecord) -> str:
        return lines_for_terminal(super().format(record))
