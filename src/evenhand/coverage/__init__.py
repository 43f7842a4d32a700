"""Compares how subjects, or groups of documents, are covered over many reports."""
