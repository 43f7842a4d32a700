"""Evenhand finds, explains and measures bias in text.

The names in `__all__` are the public API. Everything else is internal, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from evenhand.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.api import check, check_many
    from evenhand.checker.report import Report

__version__ = "0.1.0"
__all__ = ["EvenhandError", "Report", "check", "check_many"]

# Loaded on first use, so that the command's help does not wait for NumPy.
_HOMES = {"check": "api", "check_many": "api", "Report": "checker.report"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'evenhand' has no attribute {name!r}")
        return getattr(import_module(f"evenhand.{_HOMES[name]}"), name)
