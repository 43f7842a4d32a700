"""Predictions for Label Studio, through its ML backend protocol."""
