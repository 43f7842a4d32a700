"""Loaded words: finding, explaining and replacing them."""
