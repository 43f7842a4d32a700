"""Drafts of replies to a hateful message."""
