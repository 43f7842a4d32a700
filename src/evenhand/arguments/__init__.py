"""Hateful messages: triage, the parts of their argument, and drafts that answer it."""
