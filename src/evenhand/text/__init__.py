"""Documents, spans, tokens, sentences and quotations."""
