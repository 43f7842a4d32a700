"""Rebuilds the shipped weights and figures. The only place that imports torch."""
