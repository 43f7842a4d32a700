"""Fits the last layers of a shipped model to a study. It needs no torch."""
