"""The only place that runs a network."""
