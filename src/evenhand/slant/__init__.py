"""Which way an article leans, explained by indicators."""
