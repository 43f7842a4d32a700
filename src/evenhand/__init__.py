"""Evenhand finds, explains and measures bias in text, and in the people who label it.

The names in `__all__` are the public API. Everything else is internal, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from evenhand.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.api import check, check_many
    from evenhand.api_counter import counter, counter_many
    from evenhand.api_twins import twins, twins_many
    from evenhand.checker.counter_report import CounterReport
    from evenhand.checker.report import Report
    from evenhand.labels.agreement import agree
    from evenhand.labels.audit import audit
    from evenhand.labels.consensus import consensus
    from evenhand.labels.model_audit import audit_model
    from evenhand.labels.power import power

__version__ = "0.1.0"
__all__ = [
    "CounterReport",
    "EvenhandError",
    "Report",
    "agree",
    "audit",
    "audit_model",
    "check",
    "check_many",
    "consensus",
    "counter",
    "counter_many",
    "power",
    "twins",
    "twins_many",
]

# Loaded on first use, so that the command's help does not wait for NumPy.
_HOMES = {
    "CounterReport": "checker.counter_report",
    "Report": "checker.report",
    "agree": "labels.agreement",
    "audit": "labels.audit",
    "audit_model": "labels.model_audit",
    "check": "api",
    "check_many": "api",
    "consensus": "labels.consensus",
    "counter": "api_counter",
    "counter_many": "api_counter",
    "power": "labels.power",
    "twins": "api_twins",
    "twins_many": "api_twins",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'evenhand' has no attribute {name!r}")
        return getattr(import_module(f"evenhand.{_HOMES[name]}"), name)
