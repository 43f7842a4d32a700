"""Trains the models that triage a message and take its argument apart."""
