"""What the analyses share: the encoder pass, syntax, subjects and sentiment."""
