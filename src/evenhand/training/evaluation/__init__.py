"""Measures the shipped models, through the same path that users run."""
