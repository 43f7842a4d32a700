"""Twins: texts in which one identity is swapped and nothing else."""
