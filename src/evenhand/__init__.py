"""Evenhand finds, explains and measures bias in text."""

__version__ = "0.1.0"
