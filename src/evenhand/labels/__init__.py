"""Plain statistics on a table of judgements: agreement, consensus and the audit."""
