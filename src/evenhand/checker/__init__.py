"""Runs the analyses and joins their results into a report."""
