"""Teaches a small network the encoder's answers. It is what `--fast` runs."""
